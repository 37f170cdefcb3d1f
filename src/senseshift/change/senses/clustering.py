"""Groups a word's uses into senses.

Uses are compared only with those of other documents, so one text's subject makes no sense.
"""

from typing import NamedTuple

import numpy as np

from senseshift.options.method import USES_PER_GROUP
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.compiled import kernel

MOST_SENSES, FEWEST_USES, REFINEMENTS = 8, 4, 3
SHORTEST = 0.6
"""The least that two means' squared lengths count for: between short ones, any gap is wide.
An encoder's are longer, since they hold the word itself; means of contexts often are not.
"""


class Senses(NamedTuple):
    labels: Ints  # the largest sense is 0
    typicality: Floats  # how much more a use is like its own sense than like the nearest other


def find_senses(units: Floats, documents: Ints, distinct: float) -> Senses:
    """For uses at length 1. One that is all zeros joins the largest sense.

    Ward's tree is cut into small groups. These are refined by k-means, and the least distinct two
    are merged, until all that remain are `distinct`.
    """
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    labels, known = np.zeros(len(units), np.int64), np.flatnonzero(units.any(axis=1))
    if (count := min(MOST_SENSES, len(known) // USES_PER_GROUP)) > 1:
        cosines = (rows := units[known]) @ rows.T
        distances = np.sqrt(np.maximum(2 - 2 * squareform(cosines, checks=False), 0))
        merges = linkage(distances, "ward")[: len(known) - count, :2].astype(np.int64)
        groups = np.unique(_roots(merges, len(known)), return_inverse=True)[1]
        apart = documents[known, None] != documents[known]
        _merge(cosines, apart, groups, count, distinct)
        labels[known] = np.argsort(np.argsort(-np.bincount(groups), kind="stable"))[groups]
    return Senses(labels, typicality(units, labels))


def typicality(units: Floats, labels: Ints) -> Floats:
    members = labels[:, None] == np.arange(labels.max() + 1)
    sums = members.T.astype(np.float32) @ units
    likeness = (units @ sums.T - members) / np.maximum(members.sum(axis=0) - members, 1)
    others = np.where(members, -np.inf, likeness).max(axis=1) if labels.any() else 0
    return np.asarray(likeness[members] - others, np.float32)


@kernel
def _roots(merges: Ints, size: int) -> Ints:
    """Each use's group after these merges. SciPy's `fcluster` takes longer to check than to cut."""
    roots = np.arange(size + len(merges))
    for step in range(len(merges) - 1, -1, -1):
        roots[merges[step, 0]] = roots[merges[step, 1]] = roots[size + step]
    return roots[:size]


@kernel
def _merge(cosines: Floats, apart: Ints, groups: Ints, count: int, distinct: float) -> None:
    """`sums` has each use's cosines with each group's uses in other documents, and their number."""
    sums, wanted = np.zeros((len(groups), count, 2)), groups.copy()
    for use in range(len(groups)):
        _count(cosines, apart, sums, use, groups[use], 1.0)
    for _ in range(count):
        for _ in range(REFINEMENTS):
            products = _move(cosines, apart, sums, groups, wanted)
            for use in range(len(groups)):
                best = -np.inf
                for group in range(count):
                    fit = sums[use, group, 0] / sums[use, group, 1] - products[group, group] / 2
                    if sums[use, group, 1] > 0.5 and fit > best:
                        best, wanted[use] = fit, group
        products = _move(cosines, apart, sums, groups, wanted)
        one, other, gap = _least_distinct(products, groups)
        if gap > distinct:
            return
        for use in range(len(groups)):
            wanted[use] = other if groups[use] == one else groups[use]


@kernel
def _move(cosines: Floats, apart: Ints, sums: Floats, groups: Ints, wanted: Ints) -> Floats:
    """Move uses to the groups wanted, and give the products of the groups' means.

    A group that lies in one document has no product with itself.
    """
    for use in range(len(groups)):
        if wanted[use] != groups[use]:
            _count(cosines, apart, sums, use, groups[use], -1.0)
            _count(cosines, apart, sums, use, wanted[use], 1.0)
            groups[use] = wanted[use]
    count = sums.shape[1]
    products, pairs = np.zeros((count, count)), np.zeros((count, count))
    for use in range(len(groups)):
        for group in range(count):
            products[groups[use], group] += sums[use, group, 0]
            pairs[groups[use], group] += sums[use, group, 1]
    for one in range(count):
        for other in range(count):
            some = pairs[one, other] > 0.5
            products[one, other] = products[one, other] / pairs[one, other] if some else np.nan
    return products


@kernel
def _count(cosines: Floats, apart: Ints, sums: Floats, use: int, group: int, sign: float) -> None:
    for other in range(len(sums)):
        if apart[use, other]:
            sums[other, group, 0] += sign * cosines[use, other]
            sums[other, group, 1] += sign


@kernel
def _least_distinct(products: Floats, groups: Ints) -> tuple[int, int, float]:
    """Two groups and their gap: the cosine distance of their means, times 4p(1 − p).

    Here p is one's share of the two, so a few odd uses must lie far out to be a sense.
    """
    sizes = np.zeros(len(products))
    for group in groups:
        sizes[group] += 1
    pair, least = (0, 0), np.inf
    for one in range(len(sizes)):
        for other in range(one):
            if not (sizes[one] and sizes[other]):
                continue
            lengths = products[one, one] + products[other, other]
            balance = 4 * sizes[one] * sizes[other] / (sizes[one] + sizes[other]) ** 2
            gap = balance * (lengths - 2 * products[one, other]) / max(lengths, SHORTEST)
            gap = (
                -20.0 if np.isnan(gap) else gap - 10 * (min(sizes[one], sizes[other]) < FEWEST_USES)
            )
            if gap < least:
                pair, least = (one, other), gap
    return pair[0], pair[1], least
