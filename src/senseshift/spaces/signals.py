"""The signals of SChME (Gruppi, Adalı and Chen 2020). For each, higher means more change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.workers import Workers
from senseshift.spaces.algebra.nearest import nearest_to_all, unit_rows

_BLOCK_ROWS = 16_384


@dataclass(frozen=True, eq=False)
class Aligned:
    """What a signal is given: the shared words, with a row for each in both periods.

    `old` is already turned onto `new`. Frequencies are relative, and None where unknown.
    """

    words: Sequence[str]
    old: Floats
    new: Floats
    old_frequency: Floats | None
    new_frequency: Floats | None
    _neighbor_count: int
    _workers: Workers

    @cached_property
    def old_neighbors(self) -> Ints:
        """For each word, the rows of its nearest shared words in the first period."""
        return nearest_to_all(unit_rows(self.old), self._neighbor_count, self._workers)

    @cached_property
    def new_neighbors(self) -> Ints:
        return nearest_to_all(unit_rows(self.new), self._neighbor_count, self._workers)


Signal = Callable[[Aligned], ArrayLike]


def cosine_distance(a: Floats, b: Floats) -> Floats:
    """Along the last axis. A zero vector is at 1 from any other, and at 0 from itself."""
    dot, aa, bb = (np.einsum("...i,...i", x, y).astype(float) for x, y in ((a, b), (a, a), (b, b)))
    cosine = np.where((aa == 0) & (bb == 0), 1, dot / np.sqrt(np.where(aa * bb > 0, aa * bb, 1)))
    return np.asarray(np.clip(1 - cosine, 0, 2))


def cos(pair: Aligned) -> Floats:
    """How far a word's aligned vectors lie apart."""
    return cosine_distance(pair.old, pair.new)


def mapped_neighborhood(pair: Aligned) -> Floats:
    """How the distances from a word's old vector to its old neighbours differ once they move."""

    def measure(rows: slice) -> Floats:
        word, neighbors = pair.old[rows, None], pair.old_neighbors[rows]
        before = cosine_distance(word, pair.old[neighbors])
        return cosine_distance(before, cosine_distance(word, pair.new[neighbors]))

    return _in_blocks(measure, pair)


def centroid(pair: Aligned) -> Floats:
    """How far the centre of a word's old neighbours lies from the centre of its new ones."""

    def measure(rows: slice) -> Floats:
        before = pair.old[pair.old_neighbors[rows]].sum(axis=1)
        return cosine_distance(before, pair.new[pair.new_neighbors[rows]].sum(axis=1))

    return _in_blocks(measure, pair)


def freq(pair: Aligned) -> Floats:
    """(f2 − f1) / (f1 + f2), so a rise is positive. NaN without counts."""
    before, after = pair.old_frequency, pair.new_frequency
    if before is None or after is None:
        return np.full(len(pair.words), np.nan)
    return (after - before) / (after + before)


SIGNALS: dict[str, Signal] = {
    "cos": cos,
    "map": mapped_neighborhood,
    "centroid": centroid,
    "freq": freq,
}


def _in_blocks(measure: Callable[[slice], Floats], pair: Aligned) -> Floats:
    size = _BLOCK_ROWS // pair._neighbor_count
    return np.concatenate([measure(slice(i, i + size)) for i in range(0, len(pair.words), size)])
