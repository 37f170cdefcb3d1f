"""One word's uses, averaged within each unit: what is tested and measured."""

from typing import NamedTuple

import numpy as np

from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.compiled import summing_kernel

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
        return self._replace(means=self.means - drift[self.periods])

    def by_stratum(self) -> list["Sample"]:
        cuts = np.flatnonzero(np.diff(self.strata)) + 1
        if not len(cuts):
            return [self]
        return [Sample(*arrays) for arrays in zip(*(np.split(a, cuts) for a in self), strict=True)]

    def centred(self) -> "Sample":
        """Less each stratum's mean, which no permutation within strata can alter."""
        rows = [s.means - s.weights @ s.means / s.weights.sum() for s in self.by_stratum()]
        return self._replace(means=np.concatenate(rows))

    def balanced(self, sides: Ints) -> "Sample":
        """Reweighted so that sides 0 and 1 have one mix of strata, and with the strata made level.

        A stratum counts by how much it has on both sides, so one with a single side drops out.
        """
        if self.strata[0] == self.strata[-1]:
            return self
        strata = np.unique(self.strata, return_inverse=True)[1]
        cells = np.zeros((strata[-1] + 1, 3))
        np.add.at(cells, (strata, sides), self.weights)
        shared = cells[:, 0] * cells[:, 1] / np.maximum(cells[:, 0] + cells[:, 1], 1)
        shares = self.weights / cells[strata, sides] * (sides < 2)
        levels = np.zeros((len(cells), self.means.shape[1]))
        np.add.at(levels, strata, self.means * shares[:, None] / 2)
        levels -= shared @ levels / max(shared.sum(), 1e-9)
        means = (self.means - levels[strata]).astype(np.float32)
        return self._replace(means=means, weights=shares * shared[strata])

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
