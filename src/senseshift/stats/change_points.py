"""When a word changed, and whether all at once."""

import numpy as np
from scipy.special import softmax

from senseshift.runtime.arrays import Floats
from senseshift.stats.samples import Sample


def cut_range(sample: Sample, cut: int) -> tuple[int, int]:
    """The cuts between the 2.5% and 97.5% points of a step's posterior (Smith 1975).

    Each unit is placed along the direction of the change, as all the other units give it.
    """
    if len(present := np.flatnonzero(np.bincount(sample.periods))) == 2:
        return int(present[0]) + 1, cut
    (means, weights, periods, *_), later = sample.centred(), sample.periods >= cut
    shares = np.where(later, weights / weights[later].sum(), -weights / weights[~later].sum())
    places = means @ (shares @ means) - shares * np.einsum("ij,ij->i", means, means)
    sides = [(places[side], weights[side]) for side in (~later, later)]
    variance = max(w @ (x - np.average(x, weights=w)) ** 2 / max(len(x) - 1, 1) for x, w in sides)
    sums, sizes = (np.bincount(periods, x).cumsum()[present] for x in (weights * places, weights))
    before = sizes[:-1] / sizes[-1]
    fit = (sums[:-1] - before * sums[-1]) ** 2 / (sizes[-1] * before * (1 - before))
    posterior = softmax(fit / (2 * variance + 1e-12))
    low, high = np.searchsorted(posterior.cumsum(), [0.025, 0.975])
    # The change may lie anywhere in a gap before the earliest cut.
    earliest = min(present[low], present[present < cut].max()) + 1
    return int(earliest), int(max(present[high + 1], cut))


def is_gradual(means: Floats, weights: Floats, cut: int) -> float:
    """1 if a steady slope fits the periods' means better than a step at the cut, and 0 if not.

    NaN with fewer than three periods, where the two are the same.
    """
    if np.count_nonzero(weights) < 3:
        return np.nan

    def explained(shape: Floats) -> float:
        shape = shape - np.average(shape, weights=weights)
        return float(np.square((weights * shape) @ means).sum() / (weights @ shape**2))

    time = np.arange(len(weights), dtype=float)
    return float(explained(time) > explained(np.where(time >= cut, 1.0, 0.0)))
