"""Each model on the first 1M, 3M and 10M tokens of the Wikipedia sample, against human scores."""

import time
import tracemalloc
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import WIKIPEDIA, arguments, encoded, table, timed
from judgements import PAIRS, quality, report
from threadpoolctl import threadpool_limits

import senseshift
from senseshift import Space
from senseshift.api.train import default_training
from senseshift.corpus.encoded import Part
from senseshift.options.reading import Reading
from senseshift.options.relatedness import DISTANCES
from senseshift.options.training import Training
from senseshift.runtime.workers import ignore
from senseshift.spaces.jobs import Job, vocabulary

DIM, MIN_COUNT, SIZES, QUERIES = 300, 10, (1_000_000, 3_000_000), 20
MODELS = {
    "random": None,
    "raw": Training(model="counts"),
    "ppmi": Training(model="counts", weighting="ppmi"),
    "ppmi+lsa": Training(model="counts", dim=DIM),
    "ttest": Training(model="counts", weighting="ttest"),
    "ttest+lsa": Training(model="counts", weighting="ttest", dim=DIM),
    "raw+lsa": Training(model="counts", weighting="none", dim=DIM, exponent=1),
    "glove": Training(model="glove", dim=DIM),
    "skipgram": Training(model="skipgram", dim=DIM),
    "cbow": Training(model="cbow", dim=DIM),
}
SEEDS = {
    "one seed each": ("excellent", "terrible"),
    # Turney and Littman's (2003).
    "seven each": (
        "good,nice,excellent,positive,fortunate,correct,superior",
        "bad,nasty,poor,negative,unfortunate,wrong,inferior",
    ),
}


def train(part, training):
    word_ids = vocabulary(part, MIN_COUNT)
    if training:
        training = default_training(replace(training, min_count=MIN_COUNT), part.token_count)
        return Job(part, word_ids, training, Reading()).run(1, ignore)
    vectors = np.random.default_rng(1).standard_normal((len(word_ids), DIM), np.float32)
    return Space([part.corpus.words[word] for word in word_ids], vectors)


def first_tokens(corpus, size):
    return Part(corpus, "a part", np.flatnonzero(corpus.document_starts[:-1] < size))


def costs(part, training):
    """The space; CPU seconds and peak megabytes to train it; its megabytes; a query's time."""
    tracemalloc.start()
    space, seconds = timed(train, part, training, clock=time.process_time)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    with TemporaryDirectory() as folder:
        space.save(folder)
        size = sum(path.stat().st_size for path in Path(folder).iterdir()) / 1e6
    words = space.words[:: len(space) // QUERIES]
    times = [timed(space.neighbors, word, clock=time.process_time)[1] for word in words]
    return space, [seconds, peak, size, 1000 * np.median(times)]


def axes(space, data):
    gold = {f"gold_{s}": data / "relatedness" / f"{s}-words.txt" for s in ("positive", "negative")}
    for name, seeds in SEEDS.items():
        (found,) = senseshift.axis(space, *seeds, **gold, encoding="latin-1").evaluation
        yield [name, *(found[k] for k in ("accuracy", "auc", "majority_accuracy", "scored"))]


def measure(corpus, data, model):
    parts = [*(first_tokens(corpus, size) for size in SIZES), corpus.whole()]
    spaces = [train(part, MODELS[model]) for part in parts[:-1]]  # these also compile
    space, cost = costs(parts[-1], MODELS[model])
    table(f"{model}: costs", ["Training, s", "Peak MB", "Space MB", "Query, ms"], [cost])

    reports = {name: report(space, data, name) for name in PAIRS}
    keys = ["spearman", "spearman_low", "spearman_high", "scored", "total"]
    table(f"{model}: sets", ["Set", *keys], [[n, *map(r.get, keys)] for n, r in reports.items()])

    curve, keys = report([*spaces, space], data, "MEN"), ["spearman", "scored", "shared_spearman"]
    rows = [[part.token_count, *map(r.get, keys)] for part, r in zip(parts, curve, strict=True)]
    table(f"{model}: MEN by size", ["Tokens", *keys], rows)
    table(f"{model}: axis", ["Seeds", "Accuracy", "AUC", "Majority", "Words"], axes(space, data))
    return space


def distances(space, data):
    rows = [[name, report(space, data, "MEN", distance=name)["spearman"]] for name in DISTANCES]
    table("Distances", ["Distance", "MEN"], rows)


def learning(space, data):
    ways = [{}, {"learn": "knn"}, {"learn": "knn", "dim": 20}, {"learn": "features"}]
    table("Learned distances", ["Options", *PAIRS], [[w, *quality(space, data, **w)] for w in ways])


def subwords(space, data):
    found = {name: report(space, data, name, subwords=True) for name in PAIRS}
    known = quality(space.with_subwords(), data)
    rows = [
        [n, k, r["spearman"], r["scored"]] for k, (n, r) in zip(known, found.items(), strict=True)
    ]
    table("Subwords", ["Set", "Known words", "With unseen words", "Pairs"], rows)


def reductions(space, data):
    """A column's length is the root of its singular value, so other choices need no new SVD."""
    roots, dims = np.linalg.norm(space.matrix, axis=0), (10, 30, 100, DIM)

    def men(exponent, dim):
        vectors = (space.matrix * roots ** (2 * exponent - 1))[:, :dim]
        return report(Space(space.words, vectors), data, "MEN")["spearman"]

    rows = [[exponent, *(men(exponent, dim) for dim in dims)] for exponent in (1, 0.5)]
    table("MEN by exponent and dimensions", ["Exponent", *map(str, dims)], rows)


FURTHER = {"ppmi": [distances], "ppmi+lsa": [reductions, learning, subwords]}

if __name__ == "__main__":
    options = arguments(__doc__, *MODELS)
    with encoded(options.data / WIKIPEDIA) as corpus, threadpool_limits(1):
        for model in options.only:
            space = measure(corpus, options.data, model)
            for study in FURTHER.get(model, ()):
                study(space, options.data)
