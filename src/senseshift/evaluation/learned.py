"""Relatedness learned from human scores, and predicted only for pairs held out from training."""

from typing import Any

import numpy as np
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor

from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.errors import InputError
from senseshift.spaces.algebra.matrices import check_size, is_dense
from senseshift.spaces.algebra.nearest import unit_rows
from senseshift.spaces.algebra.reduction import lsa
from senseshift.spaces.space import Space

FOLDS, NEIGHBORS, FEWEST_PAIRS = 5, 5, 10
_COSINE_SCALE = 10  # so large that the penalty hardly shrinks the best single feature


def concatenated(first: Floats, second: Floats) -> tuple[Floats, Any]:
    """The mean score of the nearest training pairs, a pair being its two vectors end to end."""
    return np.hstack([first, second]), KNeighborsRegressor(NEIGHBORS)


def symmetric(first: Floats, second: Floats) -> tuple[Floats, Any]:
    """Ridge regression on features that do not depend on the order of the two words."""
    first, second = unit_rows(first), unit_rows(second)
    products = first * second
    cosines = _COSINE_SCALE * products.sum(axis=1, keepdims=True)
    features = np.hstack([cosines, np.cbrt(cosines), products, abs(first - second), first + second])
    return features.astype(np.float64), RidgeCV(np.logspace(-2, 3, 11))


LEARNERS = {"knn": concatenated, "features": symmetric}


def held_out_scores(
    space: Space, pairs: Ints, scores: Floats, learner: str, dim: int | None, seed: int
) -> Floats:
    """Each pair's score as predicted by a model of the other folds. Higher is more related."""
    if len(pairs) < FEWEST_PAIRS:
        raise InputError(
            f"--learn needs {FEWEST_PAIRS} pairs whose words the space has, not {len(pairs)}."
        )
    rows, places = np.unique(pairs, return_inverse=True)
    vectors = space.matrix[rows]
    if dim or not is_dense(vectors):
        # With as many dimensions as words, this only turns the vectors: distances are kept.
        vectors = lsa(vectors, min(dim or len(rows), *vectors.shape), 1, seed)
    check_size(len(pairs), 12 * vectors.shape[1], "Reduce the vectors first, with --dim 100.")
    features, model = LEARNERS[learner](*vectors[places.reshape(-1, 2).T])
    folds = KFold(FOLDS, shuffle=True, random_state=seed)
    return np.asarray(cross_val_predict(model, features, scores, cv=folds))
