"""A vector for each use of a word, from the words around it in one pooled space."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from senseshift.arrays import Floats, Ints
from senseshift.compiled import kernel, summing_kernel
from senseshift.spaces.nearest import unit_rows

SMOOTHING = 0.001


class Contexts(NamedTuple):
    tokens: Ints
    sentence_starts: Ints
    rows: Ints  # each corpus word's row in `vectors`, or −1
    vectors: Floats  # already weighted by rarity
    window: int


def rarity_weights(frequencies: Floats) -> Floats:
    """Smooth inverse frequency (Arora, Liang and Ma 2017): common words say little about a use."""
    return SMOOTHING / (SMOOTHING + frequencies)


def use_vectors(contexts: Contexts, positions: Ints) -> Floats:
    """Unit vectors; zeros for a use with no known word near it."""
    vectors = np.zeros((len(positions), contexts.vectors.shape[1]), np.float32)
    _add_contexts(contexts, positions, vectors)
    return vectors


@kernel
def _window(sentence_starts: Ints, position: int, reach: int) -> tuple[int, int]:
    """The first and the end of the tokens within reach of a token, in its sentence."""
    low, high = 0, len(sentence_starts) - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if sentence_starts[middle] <= position else (low, middle)
    first, end = int(sentence_starts[low]), int(sentence_starts[high])
    return max(first, position - reach), min(end, position + reach + 1)


@summing_kernel
def _add_contexts(contexts: Contexts, positions: Ints, out: Floats) -> None:
    tokens, sentence_starts, rows, vectors, window = contexts
    for use, position in enumerate(positions):
        first, end = _window(sentence_starts, position, window)
        for near in range(first, end):
            row = rows[tokens[near]]
            if row >= 0 and tokens[near] != tokens[position]:
                nearness = np.float32(window + 1 - abs(near - position))
                for i in range(out.shape[1]):
                    out[use, i] += nearness * vectors[row, i]
        square = np.float32(0)
        for i in range(out.shape[1]):
            square += out[use, i] * out[use, i]
        if square > 0:
            for i in range(out.shape[1]):
                out[use, i] *= np.float32(1) / np.sqrt(square)


def bag_vectors(bags: Sequence[Sequence[int]], vectors: Floats) -> Floats:
    """Use vectors from stored contexts, which keep the words but not their order."""
    starts = np.cumsum([0, *map(len, bags)])
    rows = np.fromiter(chain.from_iterable(bags), np.int64)
    counts = csr_array((np.ones(len(rows), np.float32), rows, starts), (len(bags), len(vectors)))
    return unit_rows(counts @ vectors)
