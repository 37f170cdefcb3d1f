"""Distances from one vector to every row of a matrix.

Each needs only the cells that both hold and a total for each row, so sparse rows stay sparse.
An empty row has nothing in common with any other.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.errors import InputError, listing
from senseshift.spaces.algebra.matrices import (
    Matrix,
    dense,
    has_negatives,
    inverse,
    row_sums,
    squared_lengths,
)


@dataclass(frozen=True, eq=False)
class Rows:
    """A matrix, and the totals that are worth keeping between queries."""

    matrix: Matrix

    @cached_property
    def squares(self) -> Floats:
        return squared_lengths(self.matrix)

    @cached_property
    def sums(self) -> Floats:
        return row_sums(self.matrix)

    @cached_property
    def has_negatives(self) -> bool:
        return has_negatives(self.matrix)

    def vector(self, row: int) -> Floats:
        return np.asarray(dense(self.matrix[[row]])[0], np.float64)

    def cosines(self, vector: Floats, precision: DTypeLike = np.float64) -> Floats:
        unit = (vector * inverse(np.sqrt(vector @ vector))).astype(precision)
        products = self.matrix @ unit * inverse(np.sqrt(self.squares))
        return np.asarray(np.clip(products, -1, 1))

    def shared(self, vector: Floats) -> tuple[Ints, Floats, Floats]:
        """The cells that a row and the vector both hold: the row, its value, the vector's value."""
        columns = np.flatnonzero(vector)
        cells = sparse.coo_array(self.matrix[:, columns])
        cells.eliminate_zeros()
        return cells.row, cells.data.astype(np.float64), vector[columns[cells.col]]

    def total(self, rows: Ints, values: Floats) -> Floats:
        return np.bincount(rows, values, self.matrix.shape[0]).astype(np.float64)


Distance = Callable[[Floats, Rows], Floats]


def cosine(vector: Floats, rows: Rows) -> Floats:
    # The matrix's own precision spares a copy of it; the metrics below need double near zero.
    return 1 - rows.cosines(vector, np.result_type(rows.matrix.dtype, np.float32))


def angular(vector: Floats, rows: Rows) -> Floats:
    """The angle as a share of π: ordered like the cosine distance, and a metric."""
    return np.asarray(np.arccos(rows.cosines(vector)) / np.pi)


def euclidean(vector: Floats, rows: Rows) -> Floats:
    return _root(rows.squares + vector @ vector - 2 * (rows.matrix @ vector))


def normalized_euclidean(vector: Floats, rows: Rows) -> Floats:
    return _root(np.sign(rows.squares) + vector.any() - 2 * rows.cosines(vector))


def matching(vector: Floats, rows: Rows) -> Floats:
    """The matching coefficient, Σ min, is a similarity: negated, so that nearer is smaller."""
    return 0 - _common(vector, rows)


def jaccard(vector: Floats, rows: Rows) -> Floats:
    common = _common(vector, rows)
    return _shortfall(common, vector.sum() + rows.sums - common)


def dice(vector: Floats, rows: Rows) -> Floats:
    return _shortfall(2 * _common(vector, rows), vector.sum() + rows.sums)


def overlap(vector: Floats, rows: Rows) -> Floats:
    return _shortfall(_common(vector, rows), np.minimum(vector.sum(), rows.sums))


def kl(vector: Floats, rows: Rows) -> Floats:
    """KL(vector ‖ row) in nats. Infinite where the row lacks a context that the vector has."""
    row, p, q = _probabilities(vector, rows)
    covers = rows.total(row, np.ones(len(row))) == max(np.count_nonzero(vector), 1)
    return np.where(covers, np.maximum(rows.total(row, p * np.log(p / q)), 0), np.inf)


def jensen_shannon(vector: Floats, rows: Rows) -> Floats:
    """The root of the divergence in nats, which is a metric (Endres and Schindelin 2003)."""
    row, p, q = _probabilities(vector, rows)
    terms = p * np.log(p / (p + q)) + q * np.log(q / (p + q))
    return _root(np.log(2) + rows.total(row, terms) / 2)


GEOMETRIC: dict[str, Distance] = {
    "cosine": cosine,
    "angular": angular,
    "euclidean": euclidean,
    "normalized-euclidean": normalized_euclidean,
}
NON_NEGATIVE: dict[str, Distance] = {
    "matching": matching,
    "jaccard": jaccard,
    "dice": dice,
    "overlap": overlap,
    "kl": kl,
    "jensen-shannon": jensen_shannon,
}


def choose_distance(name: str, rows: Rows) -> Distance:
    known = GEOMETRIC | NON_NEGATIVE
    if name not in known:
        raise InputError(f"--distance cannot be {name!r}. Choose from {listing(known)}.")
    if name in NON_NEGATIVE and rows.has_negatives:
        raise InputError(
            f"The {name} distance reads each cell as an amount, and this space has negative cells. "
            f"Use counts or PPMI without reduction, or one of {listing(GEOMETRIC)}."
        )
    return known[name]


def pair_distances(rows: Rows, pairs: Ints, name: str) -> Floats:
    """The distance from the first row of each pair to the second."""
    distance = choose_distance(name, rows)
    return np.array([distance(rows.vector(a), Rows(rows.matrix[[b]]))[0] for a, b in pairs])


def _common(vector: Floats, rows: Rows) -> Floats:
    row, theirs, ours = rows.shared(vector)
    return rows.total(row, np.minimum(ours, theirs))


def _probabilities(vector: Floats, rows: Rows) -> tuple[Ints, Floats, Floats]:
    row, theirs, ours = rows.shared(vector)
    return row, ours / vector.sum(), theirs / rows.sums[row]


def _shortfall(part: Floats, whole: Floats) -> Floats:
    return np.asarray(np.maximum(1 - part * inverse(whole), 0))


def _root(squares: Floats) -> Floats:
    return np.asarray(np.sqrt(np.maximum(squares, 0)))
