import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse, stats
from scipy.spatial import distance as peer

from senseshift import InputError, Space
from senseshift.options.relatedness import DISTANCES
from senseshift.spaces.algebra.distances import GEOMETRIC, NON_NEGATIVE, Rows, choose_distance
from senseshift.spaces.algebra.matrices import dense
from senseshift.spaces.algebra.subwords import ngrams
from senseshift.spaces.algebra.weighting import reweight

METRICS = ("euclidean", "normalized-euclidean", "angular", "jaccard", "jensen-shannon")
counts = arrays(np.float32, (4, 5), elements=st.integers(0, 9), fill=st.nothing())


def table(matrix, name):
    rows = Rows(matrix)
    return np.array([choose_distance(name, rows)(rows.vector(i), rows) for i in range(4)])


def between(a, b, name):
    return Space(["a", "b"], sparse.csr_array([a, b])).distance("a", "b", distance=name)


def test_the_command_offers_every_distance():
    assert tuple(GEOMETRIC | NON_NEGATIVE) == DISTANCES


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("euclidean", 74**0.5),
        ("cosine", 1 - 16 / 45),
        ("angular", np.arccos(16 / 45) / np.pi),
        ("normalized-euclidean", (58 / 45) ** 0.5),
        ("matching", -4),
        ("jaccard", 1 - 4 / 16),
        ("dice", 1 - 8 / 20),
        ("overlap", 1 - 4 / 7),
        ("kl", np.inf),
    ],
)
def test_by_hand(name, expected):
    a, b = [3, 4, 0, 0, 0], [0, 4, 8, 1, 0]  # lengths 5 and 9, sums 7 and 13
    assert between(a, b, name) == pytest.approx(expected)


@given(counts.filter(lambda matrix: matrix.any(axis=1).all()))
def test_against_scipy(matrix):
    a, b = matrix[:2].astype(float)
    for name, function in {
        "euclidean": peer.euclidean,
        "cosine": peer.cosine,
        "dice": peer.braycurtis,
        "kl": stats.entropy,
        "jensen-shannon": peer.jensenshannon,
    }.items():
        assert between(a, b, name) == pytest.approx(function(a, b), abs=1e-6), name
    assert between(a > 0, b > 0, "jaccard") == pytest.approx(peer.jaccard(a > 0, b > 0))


@given(counts.filter(lambda matrix: matrix.any(axis=1).all()))
def test_metric_axioms(matrix):
    for name in METRICS:
        d = table(matrix, name)
        assert d.min() >= 0 and d.diagonal().max() < 1e-6, name
        assert np.allclose(d, d.T, atol=1e-6), name
        assert (d[:, None] <= d[:, :, None] + d + 1e-6).all(), name
    assert np.array_equal(table(matrix, "jaccard") < 1e-9, (matrix[:, None] == matrix).all(axis=2))


def test_the_cosine_distance_is_no_metric():
    detour = between([1, 0], [1, 1], "cosine") + between([1, 1], [0, 1], "cosine")
    assert detour < between([1, 0], [0, 1], "cosine")


@given(counts)
def test_sparse_and_dense_agree_with_empty_rows_and_columns(matrix):
    matrix[0] = matrix[:, 0] = 0
    ttest = reweight(sparse.csr_array(matrix, dtype=float), "ttest")
    for name in DISTANCES:
        assert np.allclose(table(sparse.csr_array(matrix), name), table(matrix, name), atol=1e-6)
    for name in GEOMETRIC:
        assert np.allclose(table(ttest, name), table(dense(ttest), name), atol=1e-6)


def test_neighbours_follow_the_distance(caplog):
    space = Space(["a", "alike", "near", "part"], np.array([[2, 4], [20, 40], [3, 3], [0, 1]]))

    def order(name):
        return [near.word for near in space.neighbors("a", distance=name)]

    assert order("cosine") == order("jensen-shannon") == ["alike", "near", "part"]
    assert order("euclidean") == ["near", "part", "alike"]
    assert order("kl") == ["alike", "near"]
    assert "infinitely far" in caplog.text


@pytest.mark.parametrize("name", NON_NEGATIVE)
def test_negative_cells_are_refused(name):
    counted = Space(["a", "b"], sparse.csr_array([[1, 2], [3, 1]]))
    for space in (counted.reweight("ttest"), counted.reweight("pmi"), counted.reduce(2)):
        with pytest.raises(InputError, match="negative cells"):
            space.neighbors("a", distance=name)


def test_subwords_by_hand(caplog):
    assert ngrams("abandon", [4]) == ["<aba", "aban", "band", "ando", "ndon", "don>"]
    space = Space(["ab", "abc"], np.array([[2.0, 0], [0, 5]]), np.array([7, 3]))
    enriched = space.with_subwords(["ABX", "zz", "xbc"], sizes=[3], weight=2)
    assert (enriched.words, enriched.counts.tolist()) == (["ab", "abc", "abx", "xbc"], [7, 3, 0, 0])
    expected = [[1 + 3 / 2, 1 / 2], [1 / 3, 1 + 5 / 3], [1 / 2, 1 / 2], [0, 1]]
    assert enriched.matrix == pytest.approx(np.array(expected))
    assert "'zz'" in caplog.text
