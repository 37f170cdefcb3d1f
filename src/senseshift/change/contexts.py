"""A vector for each use of a word, from the words around it in one pooled space."""

from typing import NamedTuple

import numpy as np

from senseshift.corpus.occurrences import windows
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.compiled import summing_kernel

SMOOTHING, FULL_CONTEXT = 0.001, 8


class Contexts(NamedTuple):
    tokens: Ints
    sentence_starts: Ints
    rows: Ints  # each corpus word's row in `vectors`, or −1
    vectors: Floats  # already weighted by rarity
    window: int


def rarity_weights(frequencies: Floats) -> Floats:
    """Smooth inverse frequency (Arora, Liang and Ma 2017): common words say little about a use."""
    return SMOOTHING / (SMOOTHING + frequencies)


def fullness(context_sizes: Ints) -> Floats:
    """Up to 1. A use with few words around it, such as a heading, is a poor example."""
    return np.minimum(context_sizes / FULL_CONTEXT, 1)


def use_vectors(contexts: Contexts, positions: Ints) -> Floats:
    """Unit vectors; zeros for a use with no known word near it."""
    vectors = np.zeros((len(positions), contexts.vectors.shape[1]), np.float32)
    _, firsts, ends = windows(contexts.sentence_starts, positions, contexts.window)
    _add_contexts(contexts, positions, firsts, ends, vectors)
    return vectors


@summing_kernel
def _add_contexts(
    contexts: Contexts, positions: Ints, firsts: Ints, ends: Ints, out: Floats
) -> None:
    tokens, _, rows, vectors, window = contexts
    for use, position in enumerate(positions):
        for near in range(firsts[use], ends[use]):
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
