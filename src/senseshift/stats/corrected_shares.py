"""Shares from a classifier's senses, corrected by its errors on uses that were tagged at random.

This is prediction-powered inference (Angelopoulos et al. 2023). If the classifier calls 60% of the
untagged uses one sense, and calls it too often on one random tag in ten, the share is about 50%.
The intervals allow for that correction's own error, so they hold however poor the classifier is.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from senseshift.runtime.arrays import Bools, Floats, Ints
from senseshift.stats.shares import Shares, estimate

Z = float(ndtri(0.975))
IMAGINED = 2
"""One error of each sign is added to those seen (Bonett and Price 2012): a few tags with no error
do not show that there is none."""

Interval = tuple[float, float, float]
"""A value, and the ends of its 95% interval."""


@dataclass(frozen=True)
class Tagged:
    """A row for each tagged use, and for each of a random sample of the others."""

    periods: Ints
    units: Ints
    predicted: Ints
    tags: Ints  # −1 for an untagged use
    random: Bools  # whether it was tagged because it was drawn
    sizes: Ints  # all the uses of each period
    meant: Bools  # for each sense, False if it is noise

    def share(self, senses: Bools, periods: Bools) -> Interval | None:
        """Of these senses among the uses that are not noise. None if there are no such uses."""
        totals = self.totals[periods].sum(axis=0)
        if (whole := totals @ self.meant) < 1e-9:
            return None
        share = min(float(totals @ senses / whole), 1)
        values, variance, unchecked = senses - share * self.meant, 0.0, 0.0
        for period in np.flatnonzero(periods & (self.untagged > 0)):
            rows, rest = self.random & (self.periods == period), self.untagged[period]
            errors = values[self.tags[rows]] - values[self.predicted[rows]]
            if size := len(errors) and len(errors) + IMAGINED:
                spread = (errors @ errors + IMAGINED) / size - (errors.sum() / size) ** 2
                variance += (rest / whole) ** 2 * spread / size * (1 + len(errors) / rest)
            else:
                unchecked += rest / whole
        below, above = (
            np.hypot(end - share, Z * variance**0.5) + unchecked
            for end in self._over_units(share, senses, periods)
        )
        return share, max(share - float(below), 0), min(share + float(above), 1)

    def shift(self, later: Bools) -> Interval | None:
        """The share of uses that would have to change sense for the two sides to be alike."""
        before, after = (self.totals[side].sum(axis=0) * self.meant for side in (~later, later))
        if min(before.sum(), after.sum()) < 1e-9:
            return None
        rises = after / after.sum() - before / before.sum()
        order = [sense for sense in np.argsort(-rises) if self.meant[sense]]
        # The data chose which senses rose, so the lower end is corrected for the other choices.
        doubt = -ndtri(0.025 / 2.0 ** max(len(order) - 2, 0)) / Z
        effect, low, high = float(rises[rises > 0].sum()), 0.0, 0.0
        for count in range(len(order) + 1):  # with none, it is a sense that no tag has shown yet
            senses = np.isin(np.arange(len(rises)), order[:count])
            then, now = self.share(senses, ~later), self.share(senses, later)
            assert then and now
            rise = now[0] - then[0]
            low = max(low, rise - doubt * np.hypot(now[0] - now[1], then[2] - then[0]))
            high = max(high, rise + np.hypot(now[2] - now[0], then[0] - then[1]))
        return min(effect, 1), float(low), min(float(high), 1)

    @property
    def noise(self) -> Floats:
        """Its share of each period's uses."""
        return np.asarray(_rates(self.totals) @ ~self.meant)

    @cached_property
    def untagged(self) -> Ints:
        return self.sizes - np.bincount(self.periods[self.tags >= 0], minlength=len(self.sizes))

    @cached_property
    def totals(self) -> Floats:
        """The estimated uses of each sense in each period."""
        tagged = self.tags >= 0
        guessed = self._counts(self.predicted, ~tagged)
        checks = self._counts(self.tags, self.random)
        errors = checks - self._counts(self.predicted, self.random)
        rest = np.maximum(_rates(guessed) + errors / (checks.sum(1, keepdims=True) + IMAGINED), 0)
        return np.asarray(self._counts(self.tags, tagged) + self.untagged[:, None] * _rates(rest))

    def _counts(self, senses: Ints, rows: Bools) -> Floats:
        counts = np.zeros((len(self.sizes), len(self.meant)))
        np.add.at(counts, (self.periods[rows], senses[rows]), 1)
        return counts

    def _over_units(self, share: float, senses: Bools, periods: Bools) -> tuple[float, float]:
        """The interval for the choice of documents alone, as the machine's shares have it."""
        tagged = self.tags >= 0
        best = np.where(tagged, self.tags, self.predicted)
        if not (rows := periods[self.periods] & self.meant[best]).any():
            return 0, 1
        sampled = np.maximum(self._counts(best, ~tagged).sum(axis=1), 1)
        stands_for = np.where(tagged, 1, (self.untagged / sampled)[self.periods])[rows]
        units = np.unique(self.units[rows], return_inverse=True)[1]
        weights, uses = np.bincount(units, stands_for), np.bincount(units).astype(float)
        means = np.bincount(units, stands_for * senses[best[rows]]) / weights
        found = estimate(means[:, None], weights[None].astype(float), uses)
        low, high = Shares(np.full((1, 1), share), *found[1:]).interval()
        return low.item(), high.item()


def _rates(counts: Floats) -> Floats:
    return np.asarray(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-12))
