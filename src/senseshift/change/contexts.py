"""How much the words around a use say about it."""

import numpy as np

from senseshift.runtime.arrays import Floats, Ints

SMOOTHING, FULL_CONTEXT = 0.001, 8


def rarity_weights(frequencies: Floats) -> Floats:
    """Smooth inverse frequency (Arora, Liang and Ma 2017): common words say little about a use."""
    return SMOOTHING / (SMOOTHING + frequencies)


def fullness(context_sizes: Ints) -> Floats:
    """Up to 1. A use with few words around it, such as a heading, is a poor example."""
    return np.minimum(context_sizes / FULL_CONTEXT, 1)
