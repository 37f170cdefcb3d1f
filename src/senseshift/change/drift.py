"""What moves all words at once: a period's spelling, genre or scanning errors."""

import numpy as np

from senseshift.arrays import Floats


def drift_sums(means: Floats, weights: Floats) -> Floats:
    """One word's part in the drift: for each period its weighted move, its place, and the weight.

    Measuring moves within words keeps a word that is missing from a period from passing for drift.
    """
    present = weights > 0
    if present.sum() < 2:
        return np.zeros((len(weights), 2 * means.shape[1] + 1))
    centre = np.broadcast_to(means[present].mean(axis=0), means.shape)
    share = present / (1 / weights[present]).sum()
    terms = np.column_stack([means - centre, centre, np.ones(len(weights))])
    return np.asarray(terms * share[:, None])


def drift_vectors(sums: Floats) -> Floats:
    """The typical word's mean use in each period, from many words' `drift_sums`."""
    (moves, places), weights = np.hsplit(sums[:, :-1], 2), np.maximum(sums[:, -1:], 1e-9)
    return np.asarray(moves / weights + places.sum(axis=0) / weights.sum(), np.float32)


def drift_steps(vectors: Floats) -> list[float | None]:
    """How far each period lies from the one before, on the scale of cosine distance."""
    return [None, *(np.square(np.diff(vectors, axis=0)).sum(axis=1) / 2).tolist()]
