"""The three forms that a space's matrix takes, and what all of them can do."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.errors import InputError

Sparse: TypeAlias = Any
"""A `scipy.sparse.csr_array` with no repeated cell."""

Matrix: TypeAlias = Any
"""A NumPy array, a `Sparse` or a `Residuals`."""

DENSE_CELLS = 500_000_000


@dataclass(frozen=True, eq=False)
class Residuals:
    """`observed` less the outer product of `left` and `right`: a t-test matrix, never filled in."""

    observed: Sparse
    left: Floats
    right: Floats
    ndim = 2

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.left), len(self.right)

    @property
    def dtype(self) -> Any:
        return self.observed.dtype

    @property
    def T(self) -> "Residuals":
        return Residuals(self.observed.T.tocsr(), self.right, self.left)

    def __getitem__(self, rows: Any) -> "Residuals":
        return Residuals(self.observed[rows], self.left[rows], self.right)

    def __matmul__(self, other: Floats) -> Floats:
        return np.asarray(self.observed @ other - np.multiply.outer(self.left, self.right @ other))

    def toarray(self) -> Floats:
        cells: Floats = self.observed.toarray()
        for row, factor in zip(cells, self.left, strict=True):
            row -= factor * self.right
        return cells


def is_dense(matrix: Matrix) -> bool:
    return isinstance(matrix, np.ndarray)


def dense(matrix: Matrix) -> Floats:
    if not is_dense(matrix):
        rows, columns = matrix.shape
        check_size(rows, columns, "Reduce the space first, with --dim 300 or .reduce(300).")
    return np.asarray(matrix if is_dense(matrix) else matrix.toarray())


def check_size(rows: int, columns: int, remedy: str) -> None:
    if rows * columns > DENSE_CELLS:
        raise InputError(
            f"This needs a dense matrix of {rows:,} × {columns:,} cells, or "
            f"{4e-9 * rows * columns:,.1f} GB, and the limit is {4e-9 * DENSE_CELLS:g} GB. {remedy}"
        )


def tidy(matrix: Any) -> Sparse:
    """A matrix in any of SciPy's formats as a `Sparse` of floats."""
    matrix = sparse.csr_array(matrix, dtype=np.result_type(matrix.dtype, np.float32))
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    return matrix


def with_values(matrix: Sparse, values: Floats) -> Sparse:
    """The same cells with other values."""
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def by_cell(matrix: Sparse, row_values: Floats) -> Floats:
    """For each stored cell, the value of its row."""
    return np.repeat(row_values, np.diff(matrix.indptr))


def row_slices(starts: Ints, size: int) -> list[tuple[int, int]]:
    """Runs of rows with about `size` items each. `starts` ends with the total."""
    cuts = np.searchsorted(starts, np.arange(size, starts[-1], size))
    return list(pairwise(np.unique([0, *cuts, len(starts) - 1]).tolist()))


def row_sums(matrix: Matrix) -> Floats:
    """In double precision, since counts outgrow single."""
    if is_dense(matrix):
        return np.asarray(matrix.sum(axis=1, dtype=np.float64))
    return np.asarray(matrix @ np.ones(matrix.shape[1]))


def squared_lengths(matrix: Matrix) -> Floats:
    if isinstance(matrix, Residuals):
        observed, left, right = matrix.observed, matrix.left, matrix.right
        rest = left * (left * (right @ right) - 2 * (observed @ right))
        return np.asarray(np.maximum(squared_lengths(observed) + rest, 0))
    if is_dense(matrix):
        return np.asarray(np.einsum("ij,ij->i", matrix, matrix, dtype=np.float64))
    return row_sums(with_values(matrix, np.square(matrix.data, dtype=np.float64)))


def has_negatives(matrix: Matrix) -> bool:
    if isinstance(matrix, Residuals):
        return True
    return bool((matrix if is_dense(matrix) else matrix.data).min(initial=0) < 0)


def inverse(values: Floats) -> Floats:
    """1 / values, and 0 for 0: an empty row or column stays empty."""
    return np.asarray(np.divide(1, values, out=np.zeros(np.shape(values)), where=values != 0))


def save_matrix(matrix: Matrix, folder: Path) -> None:
    if isinstance(matrix, Residuals):
        np.savez(folder / "rank_one.npz", left=matrix.left, right=matrix.right)
        matrix = matrix.observed
    if is_dense(matrix):
        np.save(folder / "matrix.npy", matrix)
    else:
        sparse.save_npz(folder / "matrix.npz", matrix, compressed=False)


def load_matrix(folder: Path) -> Matrix:
    if not (folder / "matrix.npz").exists():
        return np.load(folder / "matrix.npy")
    matrix = sparse.load_npz(folder / "matrix.npz")
    matrix.check_format()
    if not (folder / "rank_one.npz").exists():
        return matrix
    with np.load(folder / "rank_one.npz") as term:
        return Residuals(matrix, term["left"], term["right"])
