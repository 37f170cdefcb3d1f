"""Groups a word's uses into senses, and says which senses came and went."""

from collections.abc import Iterator, Sequence

import numpy as np

from senseshift.runtime.arrays import Bools, Floats, Ints
from senseshift.spaces.algebra.nearest import unit_rows

MOST_SENSES, FEWEST_USES, REFINEMENTS = 5, 5, 10
ALIKE = 0.9
"""Two groups whose mean uses have a higher cosine are one sense, however cleanly they part."""


def find_senses(vectors: Floats) -> Ints:
    """For words × uses × dimensions, a sense for each use, a word's largest being 0.

    Each cut of Ward's tree is refined by k-means, and the clearest by its silhouette is kept.
    If none is clear, the word has one sense. A small sample must be clearer, as chance helps it.
    """
    best, size = np.zeros(vectors.shape[:2], np.int64), vectors.shape[1]
    if size < 2 * FEWEST_USES:
        return best
    whole = unit_rows(vectors.astype(float))
    units = unit_rows(whole - whole.mean(axis=1, keepdims=True))
    cosines, bars = units @ units.mT, np.full(len(best), 0.13 + 3 / size)
    for count, labels in _ward_cuts(units):
        members = np.eye(count)[labels]
        for _ in range(REFINEMENTS):
            sums = cosines @ members
            lengths = np.sqrt(np.maximum((members * sums).sum(axis=1, keepdims=True), 1e-18))
            members = np.eye(count)[(sums / lengths).argmax(axis=2)]
        centres = unit_rows(members.mT @ whole)
        apart = np.triu(centres @ centres.mT, 1).max(axis=(1, 2)) <= ALIKE
        clarity = _silhouette(cosines, members)
        better = apart & (members.sum(axis=1).min(axis=1) >= FEWEST_USES) & (clarity > bars)
        best[better], bars[better] = members.argmax(axis=2)[better], clarity[better]
    order = np.argsort(-np.eye(MOST_SENSES)[best].sum(axis=1), kind="stable")
    return np.take_along_axis(np.argsort(order), best, axis=1)


def without_forms(vectors: Floats, forms: Sequence[str]) -> Floats:
    """Less what each written form adds: an encoder would make tree and trees two senses."""
    _, kinds, sizes = np.unique([form.lower() for form in forms], False, True, True)
    offsets = np.eye(len(sizes))[kinds].T @ vectors / sizes[:, None] - vectors.mean(axis=0)
    return np.asarray(vectors - (offsets * (sizes >= FEWEST_USES)[:, None])[kinds])


def gained_or_lost(senses: Ints, later: Bools) -> list[str | None]:
    """For each sense, whether it is four times as common on one side, by more than chance.

    That is Fisher's exact test, one-sided at 1%.
    """
    from scipy.stats import hypergeom

    counts = np.array([np.bincount(senses[s], minlength=senses.max() + 1) for s in (~later, later)])
    totals = counts.sum(axis=1, keepdims=True)
    rare = 4 * counts * totals[::-1] <= counts[::-1] * totals
    gained, lost = rare & (hypergeom.cdf(counts, len(senses), counts.sum(axis=0), totals) <= 0.01)
    return [
        "gained" if up else "lost" if down else None for up, down in zip(gained, lost, strict=True)
    ]


def _ward_cuts(units: Floats) -> Iterator[tuple[int, Ints]]:
    """Every word's groups at each count. SciPy's `fcluster` takes longer to check than to cut."""
    from scipy.cluster.hierarchy import linkage

    merges, size = np.array([linkage(rows, "ward")[:, :2] for rows in units]), units.shape[1]
    nodes = np.tile(np.arange(size), (len(units), 1))
    for step in range(size - 2):
        nodes[(nodes == merges[:, step, :1]) | (nodes == merges[:, step, 1:])] = size + step
        if (count := size - step - 1) <= MOST_SENSES:
            yield count, np.array([np.unique(row, return_inverse=True)[1] for row in nodes])


def _silhouette(cosines: Floats, members: Floats) -> Floats:
    """Rousseeuw's, by cosine, for many words at once."""
    others = np.maximum(members.sum(axis=1, keepdims=True) - members, 1)
    distances = 1 - (cosines @ members - members) / others
    inside, outside = (distances * members).sum(2), np.where(members, np.inf, distances).min(2)
    return np.asarray(((outside - inside) / np.maximum(np.maximum(inside, outside), 1e-9)).mean(1))
