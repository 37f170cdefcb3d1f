import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes

from senseshift.spaces.alignment import procrustes
from senseshift.spaces.signals import SIGNALS, Aligned, cosine_distance
from senseshift.stats.votes import soft_vote, vote

# The first word's two nearest are rows 1 and 2 before, and rows 3 and 2 after.
OLD = np.array([[1, 0], [4, 3], [3, 4], [-1, 0]], float)
NEW = np.array([[0, 1], [1, 0], [4, 3], [0, 2]], float)


@pytest.mark.parametrize(
    ("name", "first_word"),
    [
        ("cos", 1),
        ("map", 1 - 0.08 / (0.2**0.5 * 0.2)),  # distances (.2, .4) before and (0, .2) after
        ("centroid", 1 - 63 / (98 * 41) ** 0.5),  # sums (7, 7) and (4, 5)
        ("freq", 0.5),
    ],
)
def test_signal_by_hand(workers, name, first_word):
    pair = Aligned(list("abcd"), OLD, NEW, np.full(4, 0.1), np.full(4, 0.3), 2, workers)
    assert SIGNALS[name](pair)[0] == pytest.approx(first_word)


def test_zero_vectors_have_a_distance():
    assert cosine_distance(np.zeros((2, 2)), np.array([[0.0, 0], [1, 0]])).tolist() == [0, 1]


def test_procrustes_matches_scipy_on_the_landmarks():
    old, new = np.random.default_rng(0).normal(size=(2, 40, 5))
    rows = np.arange(3, 20)
    expected, _ = orthogonal_procrustes(old[rows], new[rows])
    np.testing.assert_allclose(procrustes(old, new, rows), expected, atol=1e-12)


def test_ties_get_equal_votes_and_nan_abstains():
    votes = vote(np.array([3, 1, 3, np.nan, 2]))
    np.testing.assert_array_equal(votes, [1, 0.25, 1, np.nan, 0.5])
    other = np.array([0, np.nan, 0.5, np.nan, 0.5])
    np.testing.assert_array_equal(soft_vote([votes, other]), [0.5, 0.25, 0.75, np.nan, 0.5])
