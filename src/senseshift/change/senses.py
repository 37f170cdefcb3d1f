"""Groups a word's uses into senses, and says which senses came and went."""

from math import comb

import numpy as np

from senseshift.arrays import Floats, Ints
from senseshift.spaces.nearest import unit_rows

MOST_SENSES, FEWEST_USES = 5, 5
ALIKE = 0.35


def find_senses(vectors: Floats) -> Ints:
    """A sense for each use, the largest being 0. The vectors are centred on language at large.

    Ward's tree is split from the top, for as long as the two halves point in clearly different
    directions. A word whose first split fails has one sense.
    """
    from scipy.cluster.hierarchy import linkage, to_tree

    labels = np.zeros(len(vectors), np.int64)
    if len(vectors) < 2 * FEWEST_USES:
        return labels
    units = unit_rows(vectors.astype(float))
    waiting = [to_tree(linkage(units, "ward"))]
    while waiting and labels.max() + 1 < MOST_SENSES:
        node = waiting.pop(0)
        halves = [half.pre_order() for half in (node.left, node.right)]
        if min(map(len, halves)) >= FEWEST_USES and _likeness(*(units[h] for h in halves)) < ALIKE:
            labels[halves[1]] = labels.max() + 1
            waiting += [node.left, node.right]
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]


def fate(before: tuple[int, int], after: tuple[int, int]) -> str | None:
    """`gained` or `lost`, from a sense's uses and all uses in two periods.

    The sense must be four times as common in one, and by more than chance (Fisher, one-sided 1%).
    """
    for name, (few, among), (many, of) in (("gained", before, after), ("lost", after, before)):
        if among and of and 4 * few / among <= many / of:
            tail = sum(comb(among, k) * comb(of, few + many - k) for k in range(few + 1))
            if tail <= 0.01 * comb(among + of, few + many):
                return name
    return None


def _likeness(one: Floats, other: Floats) -> float:
    """The mean cosine between two groups, as a share of that between different uses within them."""
    within = [
        (np.square(x.sum(0)).sum() - np.square(x).sum()) / (len(x) * (len(x) - 1))
        for x in (one, other)
    ]
    if min(within) <= 0:
        return 1.0
    return float(one.mean(0) @ other.mean(0) / np.sqrt(within[0] * within[1]))
