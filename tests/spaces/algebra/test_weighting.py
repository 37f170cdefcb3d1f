import numpy as np
import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse
from scipy.stats.contingency import expected_freq
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

import senseshift
from senseshift import InputError, Space
from senseshift.options.training import WEIGHTINGS
from senseshift.runtime.workers import ignore
from senseshift.spaces.algebra import matrices
from senseshift.spaces.algebra.matrices import dense
from senseshift.spaces.comparable import comparable
from senseshift.spaces.counts.glove import fit_glove

# Rows sum to 4 and 12, columns to 4 and 12: the expected counts are 1, 3, 3 and 9.
SMALL = np.array([[4.0, 0], [0, 12]]), np.array([[3.0, 1], [1, 11]])
COUNTS = np.random.default_rng(0).poisson(0.8, (90, 120)).astype(float)
any_counts = arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.integers(0, 9))


def space(matrix, form=sparse.csr_array):
    return Space([f"w{row}" for row in range(len(matrix))], form(matrix))


def weighted(matrix, weighting, **options):
    return dense(space(matrix).reweight(weighting, **options).matrix)


@pytest.mark.parametrize(
    ("matrix", "weighting", "options", "expected"),
    [
        (SMALL[1], "l2", {}, [np.array([3, 1]) / 10**0.5, np.array([1, 11]) / 122**0.5]),
        (SMALL[1], "probability", {}, [[3 / 4, 1 / 4], [1 / 12, 11 / 12]]),
        (SMALL[1], "observed-expected", {}, [[3, 1 / 3], [1 / 3, 11 / 9]]),
        (SMALL[1], "pmi", {"smoothing": 1}, np.log([[3, 1 / 3], [1 / 3, 11 / 9]])),
        (SMALL[0], "pmi", {"smoothing": 1}, np.log([[4, 1], [1, 4 / 3]])),
        (SMALL[1], "ppmi", {"smoothing": 1}, np.log([[3, 1], [1, 11 / 9]])),
        (SMALL[1], "ppmi", {"smoothing": 1, "shift": 2}, np.log([[3 / 2, 1], [1, 1]])),
        (np.diag([1.0, 9]), "ppmi", {"smoothing": 0.5}, np.log([[4, 1], [1, 4 / 3]])),
        (SMALL[0], "ttest", {}, [[3 / 4, -(3**0.5) / 4], [-(3**0.5) / 4, 1 / 4]]),
        (np.array([[1.0, 0], [3, 2]]), "tfidf", {}, [[np.log(2) / 4, 0], [0, 0]]),
    ],
)
def test_formulas_by_hand(matrix, weighting, options, expected):
    assert weighted(matrix, weighting, **options) == pytest.approx(np.array(expected))


def test_formulas_against_scipy_and_scikit_learn():
    expected = expected_freq(COUNTS)
    idf = TfidfTransformer(smooth_idf=False).fit(COUNTS.T).idf_ - 1
    for weighting, peer in {
        "l2": normalize(COUNTS),
        "probability": normalize(COUNTS, "l1"),
        "observed-expected": COUNTS / expected,
        "ttest": (COUNTS - expected) / np.sqrt(expected * COUNTS.sum()),
        "tfidf": normalize(COUNTS, "l1", axis=0) * idf[:, None],
    }.items():
        assert np.allclose(weighted(COUNTS, weighting), peer), weighting


@given(any_counts)
def test_sparse_and_dense_agree_and_empty_stays_empty(counts):
    counts = np.pad(counts, (0, 1))
    source = space(counts)
    for weighting in WEIGHTINGS:
        made = source.reweight(weighting)
        cells = dense(made.matrix)
        assert not isinstance(made.matrix, np.ndarray)
        assert np.allclose(cells, space(counts, np.array).reweight(weighting).matrix)
        assert not cells[-1].any() and not cells[:, -1].any()
    assert np.array_equal(source.matrix.toarray(), counts)


def test_a_ttest_can_be_normalised_but_not_counted_again():
    ttest = space(COUNTS).reweight("ttest")
    assert np.allclose(dense(ttest.reweight("l2").matrix), normalize(dense(ttest.matrix)))
    with pytest.raises(InputError, match="negative ones"):
        ttest.reweight("ppmi")
    with pytest.raises(InputError, match="Choose from"):
        ttest.reweight("bm25")


@pytest.mark.parametrize("weighting", ["none", "ppmi", "ttest"])
@pytest.mark.parametrize("form", [sparse.csr_array, np.array])
def test_lsa_against_scikit_learn(weighting, form):
    topics = np.kron(np.diag([9.0, 7, 5, 3, 1]), np.ones((18, 24)))
    source = space(COUNTS + topics, form).reweight(weighting)
    peer = TruncatedSVD(4, algorithm="arpack", random_state=0)
    expected = peer.fit_transform(dense(source.matrix))
    for exponent in (1, 0.5, 0):
        scaled = abs(expected) * peer.singular_values_ ** (exponent - 1)
        assert abs(source.reduce(4, exponent=exponent).matrix) == pytest.approx(scaled, abs=2e-3)


@given(any_counts, st.sampled_from(["none", "ttest"]))
def test_a_full_reduction_keeps_all_products(counts, weighting):
    source = space(np.pad(counts, (0, 1))).reweight(weighting)
    cells, vectors = dense(source.matrix), source.reduce(12, exponent=1).matrix
    assert vectors.shape == (len(cells), 12)
    assert np.allclose(vectors @ vectors.T, cells @ cells.T, atol=2e-3)
    assert not vectors[-1].any()


def test_dimensions_past_the_rank_are_zero():
    vectors = space(np.outer(np.arange(1.0, 61), np.arange(1, 71))).reduce(3, exponent=0).matrix
    assert np.linalg.norm(vectors, axis=0) == pytest.approx([1, 0, 0], abs=1e-5)


def test_glove_fits_the_logarithms():
    random = np.random.default_rng(0)
    truth = random.normal(size=(30, 3)) / 2
    logs = truth @ truth.T + 4
    vectors, biases = fit_glove(sparse.csr_array(np.exp(logs)), 20, 60, 1, ignore)
    fitted = vectors[:30] @ vectors[30:].T + biases[:30, None] + biases[30:]
    assert np.std(fitted - logs) < 0.1 * np.std(logs)


@pytest.mark.parametrize("weighting", ["ppmi", "ttest"])
def test_sparse_spaces_are_saved_and_exported(tmp_path, monkeypatch, weighting):
    made = senseshift.train(toy.old_texts(), model="counts", weighting=weighting)
    made.save(tmp_path / "space")
    loaded = senseshift.load(tmp_path / "space")
    assert loaded.contexts("ship") == made.contexts("ship")
    loaded.export(tmp_path / "space.bin")
    assert np.array_equal(senseshift.load(tmp_path / "space.bin").matrix, dense(made.matrix))
    monkeypatch.setattr(matrices, "DENSE_CELLS", 1000)
    with pytest.raises(InputError, match="Reduce the space first"):
        loaded.export(tmp_path / "large.bin")
    assert not (tmp_path / "large.bin").exists()


@pytest.mark.parametrize("weighting", ["none", "ttest"])
def test_sparse_spaces_become_comparable(weighting):
    old, new = (
        senseshift.train(texts, model="counts", weighting=weighting)
        for texts in (toy.old_texts(), toy.new_texts())
    )
    ready = comparable([old, new], 5)
    assert senseshift.compare(*ready, method="schme", signals="cos").table["word"][0] == "mouse"
    assert comparable(ready) == ready
    assert [made.dim for made in comparable([old, new]) + comparable([old, ready[1]])] == [
        10,
        10,
        5,
        5,
    ]
