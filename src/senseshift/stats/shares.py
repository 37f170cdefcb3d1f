"""The share of each sense, and the shift in shares, with intervals that respect documents.

The samples' rows hold each unit's shares. A hundred uses from five documents may say as little as
five uses do, so every share has an effective number of uses (Korn and Graubard 1998).
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from senseshift.runtime.arrays import Floats, Ints
from senseshift.stats.effects import Effects, accepted, balanced
from senseshift.stats.samples import Sample

MOMENTS = 6
GROWTH = 4
"""A sense that is gained has this many times the share that it had."""


class Shares(NamedTuple):
    """A row for each group of units, and a column for each sense."""

    share: Floats
    uses: Floats  # effective
    units: Floats  # effective, and one column

    def interval(self) -> tuple[Floats, Floats]:
        """Wilson's, at 95%. It has a width also where a sense was never seen."""
        pull = stdtrit(np.maximum(self.units - 1, 1), 0.975) ** 2 / self.uses
        reach = np.sqrt(pull * self.share * (1 - self.share) + pull**2 / 4)
        low, high = ((self.share + pull / 2 + sign * reach) / (1 + pull) for sign in (-1, 1))
        return np.clip(low, 0, self.share), np.clip(high, self.share, 1)


def estimate(means: Floats, weights: Floats, uses: Floats, inflation: Floats | int = 1) -> Shares:
    """`weights` has a row for each group, with zeros for the units outside it.

    Here and in the next two functions, a first axis may stack many words.
    """
    parts = weights / np.maximum(weights.sum(axis=-1, keepdims=True), 1e-12)
    share = np.clip(parts @ means, 0, 1).round(12)
    leverage = inflation * parts**2 / np.maximum(1 - parts, 1e-3)
    total = leverage.sum(axis=-1, keepdims=True)
    variance = leverage @ means**2 - share * (2 * leverage @ means - share * total)
    fewest, most = (
        1 / np.maximum(parts**2 @ (1 / np.maximum(n, 1))[..., None], 1e-12)
        for n in (0 * uses, uses)
    )
    binomial = np.where(np.minimum(share, 1 - share) < 1e-6, 0, share * (1 - share))
    return Shares(share, np.clip(binomial / np.maximum(variance, 1e-12), fewest, most), fewest)


def period_shares(sample: Sample, period_count: int) -> Shares:
    members = sample.periods[..., None, :] == np.arange(period_count)[:, None]
    return estimate(sample.means, members * sample.weights[..., None, :], sample.weights**2)


def gains_and_losses(sample: Sample) -> tuple[Ints, Ints]:
    """For each sense, 1 if it was gained, −1 if lost and else 0; and the first period after that.

    Its share must grow or shrink fourfold, and the intervals before and after must not meet.
    """
    periods, weights = sample.periods[..., None, :], sample.weights[..., None, :]
    cuts = np.arange(1, max(periods.max(), 1) + 1)[:, None]
    before, after = (
        estimate(sample.means, side * weights, sample.weights**2)
        for side in (periods < cuts, periods >= cuts)
    )
    opens, follows = (
        (x * weights).any(-1, keepdims=True) for x in (periods == cuts, periods < cuts)
    )
    rise = after.share - before.share
    pooled = (before.share * before.uses + after.share * after.uses) / (before.uses + after.uses)
    clarity = rise**2 / (pooled * (1 - pooled) * (1 / before.uses + 1 / after.uses) + 1e-12)
    gained, lost = (
        (more.interval()[0] > less.interval()[1]) & (more.share >= GROWTH * less.share)
        for less, more in ((before, after), (after, before))
    )
    change = (1 * gained - lost) * (opens & follows)
    at = (clarity * abs(change)).argmax(axis=-2, keepdims=True)
    return np.take_along_axis(change, at, -2)[..., 0, :], at[..., 0, :] + 1


def moments(sample: Sample, sides: Ints) -> Floats:
    """The shift is the joint rise of the senses that rose: their total variation distance.

    The moments are those senses' share and effective uses on each side, the degrees of freedom,
    and the number of other sets of senses that chance could have put in their place.
    """
    sample = sample.across(sides)
    means, weights, inflation = balanced(sample)
    if not weights.any():
        return np.array([0, 0, 1, 1, 1, 1.0])
    by_side = (sample.periods == np.arange(2)[:, None]) * weights
    shares = by_side @ means / by_side.sum(axis=1, keepdims=True)
    rising = means[:, shares[1] > shares[0] + 1e-6].sum(axis=1, keepdims=True)
    found = estimate(rising, by_side, sample.weights**2, inflation)
    paired = len(sample.owners) - len(np.unique(sample.owners))
    freedom = max(found.units.sum() * (1 - paired / len(sample.owners)) - 2, 1)
    choices = 2 ** max(int(sample.means.any(axis=0).sum()) - 2, 0)
    return np.array([*found.share[:, 0], *found.uses[:, 0], freedom, choices])


def effects(moments: Floats) -> Effects:
    before, after, *_, freedom, choices = np.moveaxis(moments, -1, 0)
    shift = np.clip(after - before, 0, 1)
    low, high = (
        accepted(lambda x: _standard_score(moments, x), shift, end, stdtrit(freedom, 1 - tail))
        for end, tail in ((0, 0.025 / choices), (1, 0.025))
    )
    return Effects(shift, shift, low, high)


def _standard_score(moments: Floats, shift: Floats | np.float64) -> Floats:
    """The score test of a difference of proportions (Dunnett and Gent 1977)."""
    before, after, uses_before, uses_after = np.moveaxis(moments, -1, 0)[:4]
    first = (uses_before * before + uses_after * (after - shift)) / (uses_before + uses_after)
    first = np.clip(first, np.maximum(-shift, 0), np.minimum(1 - shift, 1))
    second = first + shift
    variance = first * (1 - first) / uses_before + second * (1 - second) / uses_after
    return np.asarray((after - before - shift) / np.sqrt(np.maximum(variance, 1e-12)))
