"""Each word's effect and interval, in the light of all the other words (Stephens 2017).

Among thousands of words, some look changed by chance. So the spread of true effects is fitted to
the whole vocabulary, and each word is read against it: where few words changed, it takes more
evidence to lift an interval off 0. This is empirical Bayes, on a grid.
"""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from senseshift.runtime.arrays import Bools, Floats, Ints
from senseshift.stats.effects import standard_score

GRID = np.linspace(0, 1, 101)
QUANTILES = 0.5, 0.04, 0.99
"""The effect, and a 95% interval with its room above: a change is missed more often than made."""
IMAGINED_WORDS, ROUNDS, CHUNK = 10, 50, 5000
NEARLY_ALL = 0.95  # even unrelated senses resemble each other a little
MISSED = 0.35
"""An encoder misses fine senses, by up to this share of how varied a word's uses are."""


class Observed(NamedTuple):
    """A row for each word."""

    moments: Floats
    searches: Ints  # the cuts that were tried, of which the clearest was taken
    support: Floats  # the weight of the units on the thinner side
    suspected: Bools  # on other evidence. Such words get a prior of their own.

    def take(self, rows: Ints | Bools | slice) -> "Observed":
        return Observed._make(column[rows] for column in self)


class Sizes(NamedTuple):
    effect: Floats
    low: Floats
    high: Floats


class Scale:
    """That of `stats.effects`, from 0 to 2."""

    def supposed(self, moments: Floats, points: Floats) -> Floats:
        """For each word, the effects that these points of the grid stand for."""
        return 2 * points**2

    def shown(self, effects: Floats) -> Floats:
        return effects

    def widened(self, sizes: Sizes, moments: Floats, support: Floats) -> Sizes:
        """With what a sample cannot show."""
        return sizes


class ShareScale(Scale):
    """The share of uses that would have to change sense, from their `Likeness`."""

    def supposed(self, moments: Floats, points: Floats) -> Floats:
        """A point is the correlation of the uses with the period, so one sense cannot shift."""
        between = points**2 * (variety := _variety(moments)[:, None])
        return np.asarray(2 * between / np.maximum(1 - variety + between, 1e-9))

    def shown(self, effects: Floats) -> Floats:
        return np.asarray(np.sqrt(np.clip(effects, 0, 1)))

    def widened(self, sizes: Sizes, moments: Floats, support: Floats) -> Sizes:
        """No sample shows that a share is within one use of none, or of all."""
        (effect, low, high), one_use = sizes, np.minimum(1 / support, 1)
        high = np.maximum(high + MISSED * _variety(moments) * (1 - high), one_use)
        return Sizes(effect, np.minimum(low, 1 - one_use), np.where(high > NEARLY_ALL, 1, high))


CONTEXTS, SENSES = Scale(), ShareScale()


def _variety(moments: Floats) -> Floats:
    """The variance of a word's uses, which have length 1."""
    return np.asarray(np.clip(1 - (2 * moments[:, 1] - moments[:, 0]) / 4, 0, 1))


def _neutral() -> Floats:
    """Half of all words did not change at all, and small changes are commoner than large ones."""
    prior = np.exp(-4 * GRID)
    return np.asarray((prior / prior.sum() + (GRID == 0)) / 2)


@dataclass(frozen=True)
class Estimator:
    scale: Scale
    worth: float = 1
    """What the evidence counts for. Under 1 where units are not quite independent."""
    priors: Floats = field(default_factory=lambda: np.tile(_neutral(), (2, 1)))
    """For the other words, and for those that are suspected."""

    def fitted(self, words: Observed) -> Self:
        groups = words.take(~words.suspected), words.take(words.suspected)
        return replace(self, priors=np.array([self._prior(group) for group in groups]))

    def sizes(self, words: Observed, times: float = 1) -> Sizes:
        """With `times`, what that much more text would give, if it looked the same."""
        chunks = range(0, max(len(words.moments), 1), CHUNK)
        found = [self._sizes(words.take(slice(at, at + CHUNK)), times) for at in chunks]
        return Sizes(*np.hstack(found))

    def _prior(self, words: Observed) -> Floats:
        """By EM. A few imagined words keep it sensible where there are few real ones."""
        some = words.take(slice(None, None, 1 + len(words.moments) // CHUNK))
        likelihoods, prior = self._likelihoods(some, 1), _neutral()
        for _ in range(ROUNDS):
            counts = prior * (likelihoods.T @ (1 / (likelihoods @ prior)))
            prior = (counts + IMAGINED_WORDS * _neutral()) / (len(likelihoods) + IMAGINED_WORDS)
        return prior

    def _sizes(self, words: Observed, times: float) -> Floats:
        likelihoods = self._likelihoods(words, times)
        points = _quantiles(likelihoods * self.priors[words.suspected.astype(int)])
        # That other words stayed the same must not be all the evidence that this one did.
        points[:, 2] = np.maximum(points[:, 2], _quantiles(likelihoods * _neutral())[:, 2])
        sizes = Sizes(*self.scale.shown(self.scale.supposed(words.moments, points)).T)
        return np.array(
            self.scale.widened(sizes, words.moments, times * self.worth * words.support)
        )

    def _likelihoods(self, words: Observed, times: float) -> Floats:
        """Student's, for each point of the grid."""
        supposed = self.scale.supposed(words.moments, GRID[None])
        scores = standard_score(words.moments[:, None], supposed) * np.sqrt(times * self.worth)
        freedom = np.maximum(2 * times * words.moments[:, -1:] - 2, 1)
        logs = -(freedom + 1) / 2 * np.log1p(scores**2 / freedom)
        # The best of k cuts flatters the effect, so a smaller one is up to k times as likely.
        logs = np.minimum(logs + (scores > 0) * np.log(words.searches[:, None]), 0)
        return np.asarray(np.exp(logs - logs.max(axis=1, keepdims=True)))


def _quantiles(weights: Floats) -> Floats:
    """Each point's weight is spread evenly around it, but that of 0 stays there."""
    shares = weights / weights.sum(axis=1, keepdims=True)
    below = shares.cumsum(axis=1)
    at = (below[:, None] >= np.array(QUANTILES)[:, None]).argmax(axis=2)
    surplus = (np.take_along_axis(below, at, 1) - QUANTILES) / np.take_along_axis(shares, at, 1)
    return np.asarray(np.minimum(GRID[at] + (at > 0) * (0.5 - surplus) * GRID[1], 1))
