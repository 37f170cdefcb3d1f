"""Describes each use by the other uses of its word that it resembles.

Two uses of one sense resemble the same others, whatever their subjects, and uses of two senses
have few in common. So the mean of these vectors is much like a list of the senses' shares, and no
line has to be drawn between senses.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from senseshift.corpus.positions import random_keys
from senseshift.runtime.arrays import Floats, Ints
from senseshift.senses.calibration import Calibration, without_forms
from senseshift.spaces.algebra.nearest import unit_rows
from senseshift.uses.table import Uses, Vectors

COMPARED_USES = 256
SOFTNESS = 0.25
"""Resemblance is a half at the usual distance between a word's uses, and fades over this share."""


@dataclass(frozen=True)
class Likeness(Vectors):
    vectors: Vectors
    calibration: Calibration

    def by_word(self, uses: Uses, words: Ints) -> Iterator[tuple[Ints, Floats]]:
        for rows, own in self.vectors.by_word(uses, words):
            level = without_forms(self.calibration.normalised(own), self.vectors.forms(rows))
            compared = np.argsort(random_keys(uses.positions[rows], 1), kind="stable")
            yield rows, resemblances(level, compared[:COMPARED_USES], self.calibration.spread)


def likeness_of(vectors: Vectors, calibration: Calibration) -> Likeness:
    return Likeness(vectors.stored.then("likeness", calibration), vectors, calibration)


def resemblances(vectors: Floats, compared: Ints, spread: float) -> Floats:
    """At length 1, as the vectors are. Zeros stay zeros."""
    distances, known = (1 - vectors @ vectors[compared].T) / spread, np.asarray(vectors.any(axis=1))
    alike = expit((1 - distances) / SOFTNESS) * known[:, None] * known[compared]
    return unit_rows(alike.astype(np.float32))
