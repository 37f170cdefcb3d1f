"""Turns one space so that it lies as close as it can to another."""

from collections.abc import Iterable

import numpy as np

from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.errors import InputError
from senseshift.spaces.algebra.nearest import unit_rows
from senseshift.spaces.signals import cosine_distance

_BLOCK = 8192


def check_landmark_count(landmarks: int, dim: int) -> None:
    if landmarks < dim:
        raise InputError(
            f"There are {landmarks:,} landmarks for {dim:,} dimensions, and an alignment needs at "
            "least one for each. Give more --landmarks, lower --dim, or lower --min-count so that "
            "more words are shared."
        )


def procrustes(old: Floats, new: Floats, landmarks: Ints) -> Floats:
    """The orthogonal Q that minimises |old Q − new| over the landmark rows (Schönemann 1966)."""
    check_landmark_count(len(landmarks), old.shape[1])
    return _rotation(old, new, landmarks)


def _rotation(old: Floats, new: Floats, landmarks: Ints) -> Floats:
    blocks = np.split(landmarks, range(_BLOCK, len(landmarks), _BLOCK))
    left, _, right = np.linalg.svd(sum(old[b].T.astype(np.float64) @ new[b] for b in blocks))
    return np.asarray(left @ right, old.dtype)


def standardize(matrix: Floats) -> Floats:
    """Unit rows, centred, and unit again: what all words share says nothing about one of them."""
    units = unit_rows(matrix.astype(np.float32, copy=False))
    return unit_rows(units - units.mean(axis=0))


def consensus(matrices: Iterable[Floats]) -> Floats:
    """The mean of spaces with the same words, each turned onto those before it."""
    first, *others = map(standardize, matrices)
    for matrix in others:
        first += matrix @ _rotation(matrix, first, np.arange(len(matrix)))
    return unit_rows(first)


def stable_landmarks(old: Floats, new: Floats) -> Ints:
    """The half of the words that moves least. Changed words then have no say in the alignment."""
    rows = np.arange(len(old))
    for _ in range(3):
        distances = cosine_distance(old @ procrustes(old, new, rows), new)
        rows = np.sort(np.argsort(distances, kind="stable")[: max(len(old) // 2, 2 * old.shape[1])])
    return rows
