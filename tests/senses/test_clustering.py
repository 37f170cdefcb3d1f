import numpy as np
import polars as pl
import pytest

from senseshift.senses.calibration import calibrate, without_forms
from senseshift.senses.clusters import find_senses
from senseshift.senses.names import set_phrase, with_names
from senseshift.senses.near import SenseCentres, distinct_lemmas, near_words
from senseshift.spaces.algebra.nearest import unit_rows


def uses(truth, seed=0):
    noise = np.random.default_rng(seed).normal(0, 0.1, (len(truth), 30))
    return unit_rows(np.eye(30)[truth] + np.eye(30)[-1] + noise).astype(np.float32)


def labels(units, documents=None, distinct=0.2):
    return find_senses(units, np.arange(len(units)) if documents is None else documents, distinct)


@pytest.mark.parametrize("count", [1, 2, 3])
def test_the_number_of_senses_is_chosen_and_the_largest_is_first(count):
    truth = np.repeat(np.arange(count), [60, 40, 20][:count])[::-1]
    assert np.array_equal(labels(uses(truth)), truth)


def test_near_groups_are_one_sense():
    assert not labels(uses(np.repeat([0, 1], 50)), distinct=0.6).any()


def test_one_documents_subject_is_no_sense():
    truth = np.repeat([0, 1], [60, 40])
    assert not labels(uses(truth), np.minimum(np.arange(100), 60)).any()


def test_uses_without_context_join_the_largest_sense():
    truth = np.repeat([0, 1], [60, 40])
    units = np.vstack([uses(truth), np.zeros((30, 30), np.float32)])
    assert np.array_equal(labels(units), [*truth, *[0] * 30])


def test_a_written_form_is_no_sense_but_hides_none():
    forms, senses = np.tile([0, 1], 50), np.repeat([0, 1], [60, 40])
    assert labels(uses(forms)).any()
    assert not labels(without_forms(uses(forms), forms)).any()
    both = unit_rows(uses(senses) + np.eye(30, dtype=np.float32)[5 + forms])
    assert np.array_equal(labels(without_forms(both, forms)), senses)


@pytest.mark.parametrize(("moving", "senses"), [(40, 1), (1, 2)])
def test_a_move_that_all_words_share_is_no_sense(moving, senses):
    random, periods = np.random.default_rng(0), np.repeat([0, 1], 40)
    places, move = random.normal(size=(40, 60)), 2 * random.normal(size=60)
    words = [
        (place + np.outer(periods, move) * (n < moving) + random.normal(0, 0.7, (80, 60)), periods)
        for n, place in enumerate(places)
    ]
    calibration = calibrate([(rows.astype(np.float32), at) for rows, at in words], 2)
    units = calibration.normalised(words[0][0].astype(np.float32))
    assert labels(units, distinct=calibration.distinct).max() + 1 == senses


def test_names():
    own, others = np.array([[0, 1], [0, 1], [0, 2]]), np.array([[2, 1], [-1, 1]])
    assert set_phrase("uniform", own, others, ["in", "and", "a"]) == "in uniform"
    senses = pl.DataFrame(
        {
            "word": "uniform",
            "sense": range(4),
            "word_class": ["noun", "adjective", None, None],
            "near": [["army", "navy", "troops"], [], [], []],
            "hints": ["in uniform: men, women", "rules", None, None],
        }
    )
    assert with_names(senses)["name"].to_list() == [
        "army, navy (noun; in uniform: men, women)",
        "rules (adjective)",
        "uniform",
        "uniform (4)",
    ]


def test_forms_that_change_a_vowel_are_one_lemma():
    words = ["holding", "held", "lead", "led", "loaned", "tried", "try", "go", "get"]
    assert list(distinct_lemmas(words)) == ["holding", "lead", "loaned", "tried", "go", "get"]


def test_near_words_are_of_the_senses_class_and_no_form_of_a_word_before_them(workers):
    words = ["contain", "contain", "contained", "include", "includes", "restrain", "barrier", "cow"]
    centres = unit_rows(np.eye(3)[[0, 1, 0, 0, 0, 1, 1, 2]] + 0.01 * np.arange(8)[:, None])
    senses = SenseCentres(words, np.array([1, 1, 1, 1, 1, 1, 0, 1]), centres)
    assert near_words(senses, senses, workers)[:2] == [["include"], ["restrain"]]
