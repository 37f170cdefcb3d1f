"""Lays chosen words out on a plane."""

from collections.abc import Sequence

import numpy as np

from senseshift.runtime.arrays import Floats
from senseshift.runtime.errors import InputError
from senseshift.spaces.algebra.matrices import is_dense
from senseshift.spaces.algebra.reduction import lsa
from senseshift.spaces.algebra.weighting import reweight

METHODS = ("pca", "tsne")
FEWEST_WORDS, MOST_WORDS, PERPLEXITY = 3, 1000, 30


def project(matrix: Floats, rows: Sequence[int], method: str, seed: int) -> Floats:
    """Two coordinates for each of the rows, scaled to length 1 so that frequency has no say."""
    from sklearn.decomposition import PCA
    from sklearn.manifold import TSNE

    if method not in METHODS:
        raise InputError(f"--method cannot be {method!r}. Choose pca or tsne.")
    if not FEWEST_WORDS <= len(rows) <= MOST_WORDS:
        raise InputError(
            f"A map takes {FEWEST_WORDS} to {MOST_WORDS:,} words that the space has, "
            f"not {len(rows):,}."
        )
    units = reweight(matrix[list(rows)], "l2")
    if not is_dense(units) or units.shape[1] < 2:
        units = lsa(units, len(rows), 1, seed)  # keeps all distances
    if np.ptp(units, axis=0).max() < 1e-6:
        return np.zeros((len(rows), 2))
    if method == "pca":
        return np.asarray(PCA(2, svd_solver="full").fit_transform(units))
    perplexity = min(PERPLEXITY, max((len(rows) - 1) / 3, 1))
    return np.asarray(TSNE(perplexity=perplexity, random_state=seed).fit_transform(units))
