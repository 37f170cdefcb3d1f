"""Static vectors pooled from BERT."""

import logging
import time

import numpy as np
from common import WIKIPEDIA, encoded, run_parts, table, timed
from judgements import PAIRS, quality

import senseshift
from senseshift.embed.encoders.encoder import Encoder
from senseshift.embed.static import pooled_vectors
from senseshift.evaluation.wordpairs import read_pairs
from senseshift.options.encoder import Pooling
from senseshift.runtime.checkpoints import Runtime
from senseshift.runtime.workers import local_workers
from senseshift.spaces.jobs import vocabulary

BERT = "google-bert/bert-base-uncased"


def pooled(data):
    """Static vectors from BERT, for those words of the Wikipedia sample that people have judged."""
    pairs = (pair for name in PAIRS.values() for pair in read_pairs(data / "relatedness" / name))
    judged, rows = {word.lower() for pair in pairs for word in pair[:2]}, []
    with encoded(data / WIKIPEDIA) as corpus, local_workers() as workers:
        part, runtime = corpus.whole(), Runtime(corpus.folder, workers)
        ids = np.array([word for word in vocabulary(part, 10) if corpus.words[word] in judged])
        for contexts, layer in ((0, 2), (0, 8), (10, 2), (10, 8)):
            options = Pooling(encoder=BERT, encoder_layer=layer, contexts=contexts)
            given = part, ids, Encoder(options), options, 1, runtime
            matrix, seconds = timed(pooled_vectors, *given, clock=time.process_time)
            space = senseshift.Space([corpus.words[word] for word in ids], matrix)
            rows.append([contexts, layer, *quality(space, data), len(ids) / seconds])
    table("Pooled BERT", ["Contexts", "Layer", *PAIRS, "Words/s"], rows)


if __name__ == "__main__":
    logging.disable()
    run_parts(__doc__, pooled)
