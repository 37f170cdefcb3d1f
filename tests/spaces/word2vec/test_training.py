import numpy as np
import pytest
import toy

import senseshift
from senseshift.corpus.encoded import Part
from senseshift.spaces.word2vec.trainer import LONGEST_PIECE, cut_pieces


def train(**options):
    return senseshift.train(toy.old_texts(), **toy.TRAINING | options)


@pytest.mark.parametrize("options", [{}, {"model": "cbow"}, {"lock_free": True, "threads": 2}])
def test_words_of_a_topic_are_neighbours(options):
    space = train(**options)
    assert {near.word for near in space.neighbors("Ship", top=8)} <= set(toy.WORDS["sea"])


def test_the_seed_alone_decides_the_vectors():
    one, many = train(threads=1).matrix, train(threads=3).matrix
    assert one.tobytes() == many.tobytes()
    assert not np.array_equal(one, train(seed=2).matrix)


def test_pieces_cover_a_part_exactly(encoded):
    corpus = encoded(["A b c. " * 900, "no", "", "x " * 35_000, "no", "", "no", "D e. " * 10])
    pieces = cut_pieces(Part(corpus, "some", np.array([0, 2, 3, 5, 7])))
    words = [corpus.words[t] for start, end, _ in pieces for t in corpus.tokens[start:end]]
    assert words == ["a", "b", "c"] * 900 + ["x"] * 35_000 + ["d", "e"] * 10
    assert np.diff(pieces[:, :2]).max() <= LONGEST_PIECE + 500
    starts = corpus.sentence_starts
    assert (
        (starts[pieces[:, 2]] <= pieces[:, 0]) & (pieces[:, 0] < starts[pieces[:, 2] + 1])
    ).all()


def test_progress_adds_up():
    stages = {}

    def progress(name, total):
        stages[name] = total, []
        return stages[name][1].append

    train(progress=progress)
    total, amounts = stages["Training"]
    assert len(amounts) > 10
    assert sum(amounts) == pytest.approx(total)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_count": 10**6}, "Lower --min-count"),
        ({"dim": 0}, "--dim must be a whole number from 1"),
        ({"window": 2.5}, "--window must be a whole number"),
        ({"model": "elmo"}, "Choose from 'skipgram'"),
        ({"epoch": 3}, "Did you mean 'epochs'"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(senseshift.InputError, match=message):
        train(**options)


@pytest.mark.parametrize("model", ["skipgram", "cbow"])
@pytest.mark.parametrize(("words", "window", "negative"), [(2, 10, 5), (5, 50, 25), (300, 200, 5)])
def test_wide_windows_and_tiny_vocabularies_stay_stable(model, words, window, negative):
    text = " ".join(map(str, np.random.default_rng(0).integers(words, size=30_000)))
    options = {"window": window, "negative": negative, "sample": 0.0}
    assert abs(senseshift.train([text], model=model, dim=16, **options).matrix).max() < 3
