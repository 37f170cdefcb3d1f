"""Spreads known senses to other uses, by ridge regression on the uses' vectors."""

from typing import NamedTuple

import numpy as np

from senseshift.runtime.arrays import Floats, Ints
from senseshift.spaces.algebra.nearest import unit_rows

RIDGE, INTERCEPT = 0.3, 0.55
PRIOR = 0.5
"""How far the machine's sense leads, until tags on similar uses outweigh it."""


class Classifier(NamedTuple):
    centre: Floats
    deviations: Floats
    intercept: float
    weights: Floats

    def features(self, vectors: Floats) -> Floats:
        """A use with no vector has only the intercept."""
        rows = (vectors - self.centre) / self.deviations * vectors.any(axis=1, keepdims=True)
        return np.column_stack([unit_rows(rows), np.full(len(rows), self.intercept, np.float32)])

    def predict(self, vectors: Floats) -> Ints:
        return np.asarray((self.features(vectors) @ self.weights).argmax(axis=1))


def learn(vectors: Floats, rows: Ints, senses: Ints) -> Classifier:
    """From the senses of some `rows` of a word's vectors."""
    return _fit(vectors, rows, np.eye(senses.max() + 1)[senses], INTERCEPT)[0]


def spread(vectors: Floats, tagged: Ints, tags: Ints, count: int, proposed: Ints | None) -> Ints:
    """A sense for every use. A tagged use gets the one that the other tags alone would give it.

    With senses `proposed` by the machine, only their corrections are learnt.
    """
    scores = (
        np.zeros((len(vectors), count)) if proposed is None else PRIOR * np.eye(count)[proposed]
    )
    targets = np.eye(count)[tags] - scores[tagged]
    classifier, held_out = _fit(vectors, tagged, targets, INTERCEPT * (proposed is None))
    learnt = classifier.features(vectors) @ classifier.weights
    learnt[tagged] = held_out
    return np.asarray((scores + learnt).argmax(axis=1))


def _fit(
    vectors: Floats, rows: Ints, targets: Floats, intercept: float
) -> tuple[Classifier, Floats]:
    """Also each row's scores when it is left out, which for a ridge need no second fit."""
    scaled = Classifier(vectors.mean(axis=0), vectors.std(axis=0) + 1e-6, intercept, targets)
    left, values, right = np.linalg.svd(scaled.features(vectors[rows]), full_matrices=False)
    kept, projected = values**2 / (values**2 + RIDGE), left.T @ targets
    weights = right.T @ ((values / (values**2 + RIDGE))[:, None] * projected)
    errors = (targets - left @ (kept[:, None] * projected)) / (1 - left**2 @ kept)[:, None]
    return scaled._replace(weights=weights.astype(np.float32)), targets - errors
