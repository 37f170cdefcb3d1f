"""A vector for each use of a word, from the words around it in one pooled space."""

from typing import NamedTuple

import numpy as np

from senseshift.corpus.occurrences import sentences_of
from senseshift.runtime import simd
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.compiled import summing_kernel
from senseshift.runtime.row_sums import sum_rows

_AHEAD = 4


class Contexts(NamedTuple):
    tokens: Ints
    sentence_starts: Ints
    rows: Ints  # each corpus word's row in `vectors`, or −1
    vectors: Floats  # already weighted by rarity, and `aligned`
    window: int


def use_vectors(contexts: Contexts, positions: Ints) -> Floats:
    """Unit vectors; zeros for a use with no known word near it."""
    vectors = np.empty((len(positions), contexts.vectors.shape[1]), np.float32)
    near, nearness = np.empty(size := 2 * contexts.window, np.int64), np.empty(size, np.float32)
    sentences = sentences_of(contexts.sentence_starts, positions)
    _add_contexts(*contexts, positions, sentences, near, nearness, vectors)
    return vectors


@summing_kernel
def _add_contexts(
    tokens: Ints, sentence_starts: Ints, rows: Ints, vectors: Floats, window: int, positions: Ints,
    sentences: Ints, near: Ints, nearness: Floats, out: Floats,
) -> None:  # fmt: skip
    for use in range(len(positions)):
        coming = np.int64(tokens.ctypes.data) + 4 * positions[min(use + _AHEAD, len(positions) - 1)]
        simd.prefetch(coming, (-32, 32))
        position, sentence, count = positions[use], sentences[use], 0
        first = max(position - window, sentence_starts[sentence])
        for at in range(first, min(position + window + 1, sentence_starts[sentence + 1])):
            if rows[tokens[at]] >= 0 and tokens[at] != tokens[position]:
                near[count], nearness[count] = rows[tokens[at]], window + 1 - abs(at - position)
                count += 1
        sum_rows(vectors, near, nearness, count, out, use)
        square = np.float32(0)
        for i in range(out.shape[1]):
            square += out[use, i] * out[use, i]
        scale = np.float32(1) / np.sqrt(square) if square > 0 else square
        for i in range(out.shape[1]):
            out[use, i] *= scale
