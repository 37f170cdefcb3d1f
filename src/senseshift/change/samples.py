"""One word's uses, averaged within each unit: what is tested and measured."""

from typing import NamedTuple

import numpy as np

from senseshift.arrays import Floats, Ints
from senseshift.compiled import summing_kernel

FEWEST_UNITS = 3
"""With fewer on one side, no arrangement of the units would be rare enough to count."""


class Sample(NamedTuple):
    """A row for each unit that uses the word. A stratum's rows are adjacent."""

    means: Floats  # the unit's mean use
    weights: Floats  # the square root of its number of uses, so that no single text decides
    periods: Ints
    strata: Ints

    def period_means(self, count: int) -> tuple[Floats, Floats]:
        """Each period's mean use and its weight. Zeros for a period without the word."""
        shares = (self.periods == np.arange(count)[:, None]) * self.weights.astype(np.float32)
        weights = shares.sum(axis=1)
        return shares @ self.means / np.maximum(weights, 1)[:, None], weights

    def without(self, drift: Floats) -> "Sample":
        """Less each period's drift, and less what sets one stratum apart from another."""
        means = self.means - drift[self.periods]
        if len(means) and self.strata[0] != self.strata[-1]:
            _, starts, sizes = np.unique(self.strata, return_index=True, return_counts=True)
            sums = np.add.reduceat(means * self.weights[:, None], starts)
            weights = np.add.reduceat(self.weights, starts)
            offsets = sums / weights[:, None] - sums.sum(axis=0) / weights.sum()
            means -= np.repeat(offsets, sizes, axis=0)
        return self._replace(means=means)

    def cuts(self, fewest: int) -> Ints:
        """The periods that have the word, with enough units both before and from there on."""
        sizes = np.bincount(self.periods)
        before = np.cumsum(sizes) - sizes
        return np.flatnonzero((sizes > 0) & (before >= fewest) & (sizes.sum() - before >= fewest))


def by_unit(vectors: Floats, units: Ints, periods: Ints, strata: Ints) -> Sample:
    """Average use vectors within units. Uses with no context are left out."""
    means, sizes = np.zeros_like(vectors), np.zeros(len(units))
    kept = np.zeros(len(units), np.int64)
    count = _average(vectors, units, means, sizes, kept)
    return Sample(
        means[:count], np.sqrt(sizes[:count]), periods[kept[:count]], strata[kept[:count]]
    )


@summing_kernel
def _average(vectors: Floats, units: Ints, means: Floats, sizes: Floats, kept: Ints) -> int:
    count = 0
    for use in range(len(units)):
        square = np.float32(0)
        for i in range(vectors.shape[1]):
            square += vectors[use, i] * vectors[use, i]
        if square == 0:
            continue
        if count == 0 or kept[count - 1] != units[use]:
            kept[count] = units[use]
            count += 1
        sizes[count - 1] += 1
        share = np.float32(1 / sizes[count - 1])
        for i in range(vectors.shape[1]):
            means[count - 1, i] += share * (vectors[use, i] - means[count - 1, i])
    return count
