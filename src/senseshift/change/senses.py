"""Groups a word's uses into senses, and says which senses came and went."""

from collections.abc import Sequence
from math import comb

import numpy as np

from senseshift.arrays import Floats, Ints
from senseshift.spaces.nearest import unit_rows

MOST_SENSES, FEWEST_USES, REFINEMENTS = 5, 5, 10
ALIKE = 0.9
"""Two groups whose mean uses have a higher cosine are one sense, however cleanly they part."""


def find_senses(vectors: Floats) -> Ints:
    """A sense for each use, the largest being 0.

    Each cut of Ward's tree is refined by k-means, and the clearest by its silhouette is kept.
    If none is clear, the word has one sense. A small sample must be clearer, as chance helps it.
    """
    from scipy.cluster.hierarchy import fcluster, linkage

    best = np.zeros(len(vectors), np.int64)
    if len(vectors) < 2 * FEWEST_USES:
        return best
    whole = unit_rows(vectors.astype(float))
    units = unit_rows(whole - whole.mean(axis=0))
    tree, bar = linkage(units, "ward"), 0.13 + 3 / len(units)
    for count in range(2, MOST_SENSES + 1):
        labels = fcluster(tree, count, "maxclust") - 1
        for _ in range(REFINEMENTS):
            labels = (units @ unit_rows(np.eye(count)[labels].T @ units).T).argmax(axis=1)
        members = np.eye(count)[labels].T
        centres = unit_rows(members @ whole)
        if members.sum(axis=1).min() < FEWEST_USES or np.triu(centres @ centres.T, 1).max() > ALIKE:
            continue
        if (clarity := _silhouette(units, labels)) > bar:
            best, bar = labels, clarity
    return np.argsort(np.argsort(-np.bincount(best), kind="stable"))[best]


def without_forms(vectors: Floats, forms: Sequence[str]) -> Floats:
    """Less what each written form adds: an encoder would make tree and trees two senses."""
    _, kinds, sizes = np.unique([form.lower() for form in forms], False, True, True)
    offsets = np.eye(len(sizes))[kinds].T @ vectors / sizes[:, None] - vectors.mean(axis=0)
    return np.asarray(vectors - (offsets * (sizes >= FEWEST_USES)[:, None])[kinds])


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


def _silhouette(units: Floats, labels: Ints) -> float:
    """Rousseeuw's, by cosine. Sums of rows spare it the matrix of distances and scikit-learn."""
    own = np.eye(labels.max() + 1, dtype=bool)[labels]
    distances = 1 - (units @ (own.T @ units).T - own) / (own.sum(axis=0) - own)
    inside, outside = distances[own], np.where(own, np.inf, distances).min(axis=1)
    return float(((outside - inside) / np.maximum(np.maximum(inside, outside), 1e-9)).mean())
