"""The size of a change beyond noise, with its interval, and its trajectory over time.

For mean uses a and b the effect is |a − b|² / (|a|² + |b|²): their cosine distance, if they are
equally long. Sampling noise adds the same amount above and below the line, and is taken off both.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from senseshift.change.inference.samples import FEWEST_UNITS, Sample
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.compiled import summing_kernel

MOMENTS = 7
SHORTEST = 0.2
"""The least that |a|² + |b|² counts for, as a share of the median word's."""
BASE_UNITS = 10


class Effects(NamedTuple):
    excess: Floats
    """With the noise left in below the line: steadier, and smaller the less evidence there is."""
    effect: Floats
    low: Floats
    high: Floats


def moments(sample: Sample, sides: Ints) -> Floats:
    """What `effects` needs to set side 0 against side 1. Side 2 is left out."""
    centres, out = np.zeros((2, sample.means.shape[1]), np.float32), np.zeros(MOMENTS)
    means, weights, *_ = sample.balanced(sides)
    if weights.any():
        totals = np.maximum(np.bincount(sides, weights), 1e-9)
        _moments(means, weights / totals[sides], sides, centres, out)
    return out


def shortest(moments: Floats) -> float:
    """The floor for `lengthened`, from the moments of many words."""
    lengths = (moments[:, 1] - moments[:, 2])[~np.isnan(moments[:, 1])]
    return SHORTEST * max(float(np.median(lengths)), 0) if len(lengths) else 0


def lengthened(moments: Floats, floor: float) -> Floats:
    """A word that goes with everything has a mean use near zero, where any move is a wide angle."""
    moments = moments.copy()
    moments[..., 1] = np.maximum(moments[..., 1], moments[..., 2] + floor)
    return moments


def effects(moments: Floats) -> Effects:
    """The 95% interval is Fieller's, from jackknife variances over units."""
    distance, lengths, noise, var_distance, covariance, var_lengths, units = np.moveaxis(
        moments, -1, 0
    )
    top, bottom = distance - noise, lengths - noise
    t_square = stdtrit(np.maximum(units - 1, 1), 0.975) ** 2
    # The interval holds each θ with (top − θ bottom)² ≤ t² var(top − θ bottom).
    a, b = bottom**2 - t_square * var_lengths, top * bottom - t_square * covariance
    bounded = (a > 0) & (bottom > 0)
    root = np.sqrt(np.maximum(b**2 - a * (top**2 - t_square * var_distance), 0))
    a, unknown = np.where(bounded, a, 1), distance * 0
    return Effects(
        excess=top / np.maximum(lengths, 1e-6),
        effect=np.clip(top / np.maximum(bottom, 1e-6), 0, 2),
        low=np.clip(np.where(bounded, (b - root) / a, unknown), 0, 2),
        high=np.clip(np.where(bounded, (b + root) / a, unknown + 2), 0, 2),
    )


def noise_level(moments: Floats, deviation: Floats) -> Floats:
    """Two deviations of `excess` under no change, from the deviation of the test's statistic."""
    return np.asarray(2 * deviation * moments[:, 2] / np.maximum(moments[:, 1], 1e-6))


def trajectory(sample: Sample, period_count: int) -> Floats:
    """The moments of each period against a base. NaN marks a gap.

    The base is the first period with `BASE_UNITS`, or else the fullest: a thin one blurs them all.
    """
    out, sizes = np.full((period_count, MOMENTS), np.nan), np.bincount(sample.periods, minlength=1)
    base = np.minimum(sizes, BASE_UNITS).argmax()
    for period in np.flatnonzero(sizes >= FEWEST_UNITS):
        sides = np.where(sample.periods == period, 1, 2 * (sample.periods != base))
        out[period] = (0, 1, 0, 0, 0, 0, np.inf) if period == base else moments(sample, sides)
    return out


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


@summing_kernel
def _moments(means: Floats, shares: Floats, sides: Ints, centres: Floats, out: Floats) -> None:
    concentration = np.zeros(2)
    for unit in range(len(sides)):
        if sides[unit] < 2:
            concentration[sides[unit]] += shares[unit] ** 2
            for i in range(means.shape[1]):
                centres[sides[unit], i] += np.float32(shares[unit]) * means[unit, i]
    for i in range(means.shape[1]):
        out[0] += (centres[0, i] - centres[1, i]) ** 2
        out[1] += centres[0, i] ** 2 + centres[1, i] ** 2
    for unit in range(len(sides)):
        side, share = sides[unit], shares[unit]
        if side >= 2:
            continue
        spread = own = other = np.float32(0)
        for i in range(means.shape[1]):
            # A lone unit cannot be told from noise at all.
            residual = means[unit, i] - centres[side, i] if share < 0.999 else means[unit, i]
            spread += residual * residual
            own += residual * centres[side, i]
            other += residual * centres[1 - side, i]
        leverage = share / (1 - share) if share < 0.999 else 1.0
        out[2] += share * leverage * spread
        on_distance, on_lengths = 2 * leverage * (own - other), 2 * leverage * own
        out[3] += on_distance**2
        out[4] += on_distance * on_lengths
        out[5] += on_lengths**2
    out[6] = 1 / max(concentration[0], concentration[1])
