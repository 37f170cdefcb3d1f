"""Latent semantic analysis (Deerwester et al. 1990): a truncated SVD of any form of matrix."""

import numpy as np

from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.compiled import kernel
from senseshift.runtime.simd import aligned_zeros
from senseshift.runtime.workers import Advance, ignore
from senseshift.spaces.algebra.matrices import (
    Matrix,
    Residuals,
    check_size,
    is_dense,
    row_slices,
    squared_lengths,
)

ITERATIONS = 5
_SLICE_PRODUCTS, _BLOCK, _TILE = 1 << 31, 8192, 2048
_NOISE = 1e-6  # a singular value below this share of the largest is rounding error


def lsa(matrix: Matrix, dim: int, exponent: float, seed: int, advance: Advance = ignore) -> Floats:
    """U Sᵉ in exactly `dim` columns; those past the rank are zero. Advances by 1 in all."""
    left, values = truncated_svd(matrix, dim, seed, advance)
    vectors = np.zeros((matrix.shape[0], dim), np.float32)
    vectors[:, : len(values)] = left * (values**exponent).astype(np.float32)
    vectors[squared_lengths(matrix) == 0] = 0
    return vectors


def truncated_svd(matrix: Matrix, dim: int, seed: int, advance: Advance) -> tuple[Floats, Floats]:
    """Left singular vectors and values by subspace iteration (Halko, Martinsson and Tropp 2011).

    scikit-learn's takes no `Residuals`, and cannot report progress or be interrupted.
    """
    from scipy import linalg

    rows, columns = matrix.shape
    width = min(dim + max(dim // 4, 40), rows, columns)
    check_size(max(rows, columns), max(width, dim), "Lower --dim, or raise --min-count.")
    flipped = matrix.T if is_dense(matrix) or isinstance(matrix, Residuals) else matrix.T.tocsr()
    iterations = 0 if width == rows else ITERATIONS

    def step(share: float) -> None:
        advance(share / (2 * iterations + 1))

    if iterations:
        basis: Floats = np.random.default_rng(seed).standard_normal((rows, width), np.float32)
    else:
        basis = np.eye(rows, dtype=np.float32)
    for left_to_do in reversed(range(iterations)):
        basis = _product(matrix, _product(flipped, basis, step), step)
        # LU keeps the columns apart at a quarter of the cost; only the last basis is orthonormal.
        if left_to_do:
            basis = linalg.lu(basis, permute_l=True, overwrite_a=True)[0]
        else:
            basis = linalg.qr(basis, mode="economic", overwrite_a=True)[0]

    gram = np.zeros((width, width))
    for block in np.split(_product(flipped, basis, step), range(_BLOCK, columns, _BLOCK)):
        block = block.astype(np.float64)
        gram += block.T @ block
    squares, turn = linalg.eigh(gram)
    values = np.sqrt(np.maximum(squares[::-1][:dim], 0))
    values = values[values > _NOISE * values.max(initial=0)]
    left = basis @ turn[:, ::-1][:, : len(values)].astype(np.float32)
    left *= np.where(left.max(axis=0) < -left.min(axis=0), -1, 1).astype(np.float32)
    return left, values


def _product(matrix: Matrix, block: Floats, advance: Advance) -> Floats:
    """`matrix @ block` in single precision, a slice of rows at a time. Advances by 1 in all."""
    rows, width = matrix.shape[0], block.shape[1]
    if isinstance(matrix, Residuals):
        out = _product(matrix.observed, block, advance)
        out -= np.outer(matrix.left.astype(np.float32), matrix.right.astype(np.float32) @ block)
        return out
    out, aligned = aligned_zeros(rows, width), aligned_zeros(*block.shape)
    aligned[:, :width] = block
    cells = np.arange(rows + 1) * matrix.shape[1] if is_dense(matrix) else matrix.indptr
    for first, last in row_slices(cells, _SLICE_PRODUCTS // max(width, 1)):
        if is_dense(matrix):
            out[first:last] = matrix[first:last] @ aligned
        else:
            _add_products(cells[first:], matrix.indices, matrix.data, aligned, out[first:last])
        advance((last - first) / rows)
    return out[:, :width]


@kernel
def _add_products(starts: Ints, columns: Ints, values: Floats, block: Floats, out: Floats) -> None:
    """Goes through `block` a tile of rows at a time, so that they are read from the cache."""
    reached = starts[: len(out)].copy()
    for tile_end in range(_TILE, len(block) + _TILE, _TILE):
        for row in range(len(out)):
            total, cell = out[row], reached[row]
            while cell + 4 <= starts[row + 1] and columns[cell + 1] < tile_end:
                a, b = block[columns[cell]], block[columns[cell + 1]]
                c, d = block[columns[cell + 2]], block[columns[cell + 3]]
                p, q, r, s = values[cell], values[cell + 1], values[cell + 2], values[cell + 3]
                for i in range(len(total)):
                    total[i] += (p * a[i] + q * b[i]) + (r * c[i] + s * d[i])
                cell += 4
            reached[row] = cell
    for row in range(len(out)):
        for cell in range(reached[row], starts[row + 1]):
            for i in range(out.shape[1]):
                out[row, i] += values[cell] * block[columns[cell], i]
