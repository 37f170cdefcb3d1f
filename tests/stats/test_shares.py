import numpy as np
import pytest
from scipy.stats import binomtest

from senseshift.stats.samples import by_unit
from senseshift.stats.shares import effects, gains_and_losses, moments, period_shares


def sample(senses, units, periods, owners=None):
    numbers = np.arange(len(periods))
    rows = np.eye(max(senses) + 1, dtype=np.float32)[senses]
    owners = numbers if owners is None else owners
    return by_unit(rows, np.array(units), np.array(periods), numbers * 0, owners)


def clustered(random, shares, documents):
    """Five uses in each document, whose own shares scatter widely around the period's."""
    periods = np.repeat([0, 1], documents)
    own = [random.dirichlet(np.add(shares[period], 1e-9)) for period in periods]
    senses = np.concatenate([random.choice(len(p), 5, p=p) for p in own])
    return sample(senses, np.repeat(np.arange(len(periods)), 5), periods)


def test_independent_uses_get_wilsons_interval():
    senses = (np.arange(1000) < 460).astype(int)
    low, high = period_shares(sample(senses, range(1000), [0] * 1000), 1).interval()
    expected = binomtest(460, 1000).proportion_ci(method="wilson")
    assert (low[0, 1], high[0, 1]) == pytest.approx(expected, abs=1e-4)


def test_uses_that_agree_within_documents_count_as_documents():
    senses = np.arange(20) < 8
    one, many = (
        period_shares(sample(senses.repeat(n) * 1, np.arange(20).repeat(n), [0] * 20), 1).interval()
        for n in (1, 9)
    )
    np.testing.assert_allclose(one, many, atol=1e-6)


def test_the_effect_is_the_share_that_must_change_sense():
    found = sample([0, 0, 0, 1, 0, 1, 2, 2], range(8), [0] * 4 + [1] * 4)
    assert effects(moments(found, found.periods)).effect == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("before", "after"),
    [([1, 0], [0.6, 0.4]), ([0.5, 0.5], [0.5, 0.5]), ([0.3, 0.2, 0.3, 0.2], [0.2, 0.3, 0.3, 0.2])],
)
def test_the_interval_covers_and_the_claim_holds_its_level(before, after):
    random, truth = np.random.default_rng(0), np.abs(np.subtract(before, after)).sum() / 2
    samples = [clustered(random, (before, after), 20) for _ in range(200)]
    sizes = effects(np.array([moments(found, found.periods) for found in samples]))
    assert np.mean((sizes.low <= truth + 1e-4) & (truth <= sizes.high)) >= 0.92
    assert np.mean(sizes.high - sizes.low) < 0.55


def test_authors_are_compared_with_themselves():
    """Half of the authors favour one sense and half the other, and all move by a fifth."""
    counts = np.tile([2, 12, 38, 48], 6)
    senses = (np.arange(50) < counts[:, None]).ravel() * 1
    paired, apart = (
        sample(senses, np.arange(24).repeat(50), [0, 1] * 12, owners)
        for owners in (np.arange(24) // 2, None)
    )
    one, other = (effects(moments(x, x.periods)) for x in (paired, apart))
    assert (one.effect, other.effect) == pytest.approx((0.2, 0.2), abs=1e-5)
    assert other.low == 0 < 0.1 < one.low


@pytest.mark.parametrize(
    ("counts", "size", "change"),
    [
        ([0, 20], 100, ("gained", 1)),
        ([0, 2], 10, (None, None)),
        ([40, 70], 100, (None, None)),
        ([30, 30, 30, 1], 100, ("lost", 3)),
    ],
)
def test_a_sense_needs_evidence_to_be_gained(counts, size, change):
    senses = np.concatenate([np.arange(size) < count for count in counts]) * 1
    periods = np.arange(len(counts)).repeat(size)
    way, cut = (x[1] for x in gains_and_losses(sample(senses, range(len(senses)), periods)))
    assert [(None, None), ("gained", cut), ("lost", cut)][way] == change
