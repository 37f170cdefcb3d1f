"""The peer: SChME on LatinISE as it is done with gensim, SciPy and scikit-learn."""

import json
import lzma
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from gensim.models import Word2Vec
from scipy.linalg import orthogonal_procrustes
from scipy.stats import rankdata
from sklearn.neighbors import NearestNeighbors


def distance(a, b):
    return 1 - (a * b).sum(-1) / np.linalg.norm(a, axis=-1) / np.linalg.norm(b, axis=-1)


def train(works, path):
    path.write_text("\n".join(work["text"] for work in works), encoding="utf-8")
    return Word2Vec(
        corpus_file=str(path), vector_size=300, window=10, min_count=10, sg=1, workers=2
    )


def main(corpus):
    with lzma.open(corpus, "rt", encoding="utf-8") as lines, TemporaryDirectory() as folder:
        works, path = [json.loads(line) for line in lines], Path(folder, "period.txt")
        models = [
            train([w for w in works if (w["year"] >= 0) == late], path) for late in (False, True)
        ]
    words = [word for word in models[0].wv.index_to_key if word in models[1].wv]
    old, new = (model.wv[words] for model in models)
    old = old @ orthogonal_procrustes(old, new)[0]
    near = NearestNeighbors(n_neighbors=10, metric="cosine").fit(old).kneighbors()[1]
    mapped = distance(distance(old[:, None], old[near]), distance(old[:, None], new[near]))
    before, after = (
        np.array([model.wv.get_vecattr(word, "count") for word in words]) / model.corpus_total_words
        for model in models
    )
    signals = distance(old, new), mapped, (after - before) / (after + before)
    votes = np.mean([rankdata(signal, "max") for signal in signals], axis=0)
    print(*(words[row] for row in np.argsort(-votes)[:20]))


if __name__ == "__main__":
    main(sys.argv[1])
