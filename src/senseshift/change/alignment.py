"""Turns one space so that it lies as close as it can to another."""

import numpy as np

from senseshift.arrays import Floats, Ints
from senseshift.errors import InputError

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
    blocks = np.split(landmarks, range(_BLOCK, len(landmarks), _BLOCK))
    left, _, right = np.linalg.svd(sum(old[b].T.astype(np.float64) @ new[b] for b in blocks))
    return np.asarray(left @ right, old.dtype)
