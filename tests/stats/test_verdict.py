"""The verdict's error rates, on simulated words whose senses are known."""

import numpy as np
import pytest

from senseshift.senses.likeness import resemblances
from senseshift.spaces.algebra.nearest import unit_rows
from senseshift.stats.effects import moments
from senseshift.stats.posterior import CONTEXTS, SENSES, Estimator, Observed, Sizes
from senseshift.stats.samples import Sample
from senseshift.stats.verdict import as_printed, text_needed, verdicts

BAR = 0.1


def observed(words):
    """Each word is its uses' vectors, of which the first half are earlier."""
    found = []
    for rows in words:
        numbers, later = np.arange(len(rows)), np.repeat([0, 1], len(rows) // 2)
        sample = Sample(rows.astype(np.float32), np.ones(len(rows)), later, later * 0, numbers)
        found.append(moments(sample, later))
    support = np.array([len(rows) / 2 for rows in words])
    return Observed(np.array(found), np.ones(len(words), int), support, support < 0)


def word(random, before, after, size=40):
    """So large a share of each side's uses have the second of two senses."""
    senses = random.random(2 * size) < np.repeat([before, after], size)
    vectors = unit_rows(np.eye(20)[1 * senses] + random.normal(0, 0.07, (2 * size, 20)))
    return resemblances(vectors, np.arange(2 * size), 0.25)


def judged(words, scale=SENSES, bar=BAR):
    found = observed(words)
    sizes = as_printed(Estimator(scale).fitted(found).sizes(found))
    return sizes, verdicts(sizes, bar)


def unchanged(random, count, size=40):
    return [word(random, share, share, size) for share in random.choice([0, 0.1, 0.5], count)]


def test_where_nothing_changed_the_effect_is_0_and_nothing_is_marked():
    sizes, found = judged(unchanged(np.random.default_rng(0), 1000))
    assert sizes.effect.mean() < 0.005
    assert "changed" not in found
    assert np.mean(found == "stable") > 0.25


@pytest.mark.parametrize(("before", "after"), [(0, 0.3), (0, 1), (0.1, 0.6), (0.9, 0.2)])
def test_the_effect_is_near_the_share_that_changed(before, after):
    random, truth = np.random.default_rng(0), abs(after - before)
    sizes, found = judged([word(random, before, after, 100) for _ in range(40)])
    assert sizes.effect.mean() == pytest.approx(truth, abs=0.12)
    assert set(found) == {"changed"}


def test_a_few_changes_among_many_words_are_found_and_never_stable():
    random = np.random.default_rng(0)
    _, found = judged([word(random, 0, 0.6) for _ in range(20)] + unchanged(random, 600))
    assert np.mean(found[:20] == "changed") >= 0.9
    assert ("stable" in found[:20], "changed" in found[20:]) == (False, False)


def test_twenty_words_alone_keep_the_error_rate():
    random = np.random.default_rng(0)
    lists = [judged([word(random, 0, 0.6), *unchanged(random, 19)])[1] for _ in range(30)]
    marked = np.array(lists) == "changed"
    assert marked[:, 0].mean() >= 0.9
    assert marked[:, 1:].sum() <= 0.05 * marked.sum()


def test_a_few_like_uses_do_not_show_a_word_to_be_stable():
    random = np.random.default_rng(0)
    _, found = judged([word(random, 0, 0, 4), word(random, 0, 0, 40), *unchanged(random, 300)])
    assert list(found[:2]) == ["unclear", "stable"]


def test_few_marked_contexts_are_under_the_bar():
    random, periods, bar = np.random.default_rng(0), np.repeat([0, 1], 40), 0.2
    truth = np.repeat([0.95 * bar, 2.5 * bar], [800, 200])
    words = [
        (np.array([[1, 0], [1 - e, (2 * e - e * e) ** 0.5]]) @ np.eye(20)[:2])[periods]
        + random.normal(0, 0.3, (80, 20))
        for e in truth
    ]
    sizes, found = judged(words, CONTEXTS, bar)
    assert np.mean(truth[found == "changed"] < bar) <= 0.05
    assert np.mean(found[truth > bar] == "changed") > 0.8
    assert np.mean((sizes.low <= truth) & (truth <= sizes.high)) > 0.93


def test_the_verdict_goes_by_the_printed_interval_and_a_small_p():
    ends = np.array([[0.104, 0.5], [0.106, 0.5], [0.3, 0.5], [0, 0.096], [0, 0.094], [np.nan] * 2])
    sizes = as_printed(Sizes(ends.mean(axis=1), *ends.T), np.arange(6) < 2)
    expected = ["unclear", "changed", "unclear", "unclear", "stable", "untested"]
    assert list(verdicts(sizes, BAR)) == expected


def test_the_text_that_would_settle_a_word():
    random = np.random.default_rng(2)
    words, estimator = observed([word(random, 0, 0, 6), word(random, 0, 0, 3)]), Estimator(SENSES)
    np.testing.assert_equal(text_needed(estimator, words, BAR, 100), [2, 5])
    np.testing.assert_equal(text_needed(estimator, words, BAR, 12), [2, np.nan])
