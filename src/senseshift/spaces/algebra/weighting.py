"""Reweightings of a count matrix. A zero cell stays zero, except under the t-test."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from senseshift.runtime.arrays import Floats
from senseshift.runtime.errors import InputError
from senseshift.spaces.algebra.matrices import (
    Matrix,
    Residuals,
    Sparse,
    by_cell,
    has_negatives,
    inverse,
    is_dense,
    row_sums,
    squared_lengths,
    tidy,
    with_values,
)


def reweight(matrix: Matrix, weighting: str, smoothing: float = 1, shift: float = 1) -> Matrix:
    """Dense for dense input; otherwise sparse, or for the t-test sparse less a rank-one term."""
    if weighting == "none":
        return matrix
    if weighting == "l2":
        return _scale_rows(matrix, inverse(np.sqrt(squared_lengths(matrix))))
    if has_negatives(matrix):
        raise InputError(
            f"{weighting} reads the cells as counts, and this space has negative ones. Reweight "
            "the raw counts of --model counts, before any reduction."
        )
    settings = (smoothing, shift) if weighting in ("pmi", "ppmi") else ()
    weighted = COUNT_WEIGHTINGS[weighting](tidy(matrix), *settings)
    return weighted.toarray() if is_dense(matrix) else weighted


def probability(counts: Sparse) -> Sparse:
    return _scale_rows(counts, inverse(row_sums(counts)))


def observed_over_expected(counts: Sparse, smoothing: float = 1) -> Sparse:
    """Expected is row sum × column sum / total. Smoothing is from Levy, Goldberg and Dagan 2015."""
    contexts = _column_sums(counts)
    contexts = np.where(contexts > 0, contexts**smoothing, 0)
    return _scale(counts, inverse(row_sums(counts)), contexts.sum() * inverse(contexts))


def pmi(counts: Sparse, smoothing: float, shift: float) -> Sparse:
    """Church and Hanks 1990, with log 0 taken as 0. The shift is from Levy and Goldberg 2014."""
    ratios = observed_over_expected(counts, smoothing)
    np.log(ratios.data / shift, out=ratios.data, where=ratios.data > 0)
    return ratios


def ppmi(counts: Sparse, smoothing: float, shift: float) -> Sparse:
    return _without_zeros(counts, np.maximum(pmi(counts, smoothing, shift).data, 0))


def ttest(counts: Sparse) -> Residuals:
    """(P(i, j) − P(i) P(j)) / √(P(i) P(j)), which is P(i, j) / √(P(i) P(j)) − √P(i) √P(j)."""
    rows, columns = np.sqrt(row_sums(counts)), np.sqrt(_column_sums(counts))
    scale = inverse(np.sqrt(rows @ rows))
    return Residuals(_scale(counts, inverse(rows), inverse(columns)), rows * scale, columns * scale)


def tfidf(counts: Sparse) -> Sparse:
    """A cell's share of its column, times log(columns / columns that hold the word)."""
    spread = row_sums(with_values(counts, counts.data > 0))
    rarity = np.log(max(counts.shape[1], 1) / np.maximum(spread, 1))
    return _without_zeros(counts, _scale(counts, rarity, inverse(_column_sums(counts))).data)


COUNT_WEIGHTINGS: dict[str, Callable[..., Matrix]] = {
    "probability": probability,
    "observed-expected": observed_over_expected,
    "pmi": pmi,
    "ppmi": ppmi,
    "ttest": ttest,
    "tfidf": tfidf,
}


def _column_sums(counts: Sparse) -> Floats:
    return row_sums(counts.T)


def _scale(matrix: Sparse, rows: Floats, columns: Floats) -> Sparse:
    values = by_cell(matrix, rows)
    values *= matrix.data
    values *= columns[matrix.indices]
    return with_values(matrix, values.astype(matrix.dtype))


def _scale_rows(matrix: Matrix, factors: Floats) -> Matrix:
    if isinstance(matrix, Residuals):
        return Residuals(_scale_rows(matrix.observed, factors), matrix.left * factors, matrix.right)
    if is_dense(matrix):
        return matrix * factors[:, None].astype(np.result_type(matrix, np.float32))
    return _scale(matrix, factors, np.ones(matrix.shape[1]))


def _without_zeros(matrix: Sparse, values: Floats) -> Sparse:
    kept = sparse.csr_array(with_values(matrix, values), copy=True)
    kept.eliminate_zeros()
    return kept
