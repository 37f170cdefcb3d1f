"""Finds the senses of many words, from an encoder's vectors or from those of their contexts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.checkpoints import Arrays
from senseshift.runtime.workers import Advance, Workers
from senseshift.senses.calibration import Calibration, calibrate, without_forms
from senseshift.senses.clusters import MOST_SENSES, Clusters, find_senses
from senseshift.stats.shares import SHARES
from senseshift.uses.table import Uses, Vectors


@dataclass(frozen=True)
class Senses(Vectors):
    """A sense for each row of `uses`. As a vector it is one-hot: a mean of them holds shares."""

    uses: Uses
    scale = SHARES

    @cached_property
    def labels(self) -> Ints:
        return self.stored["labels"]

    @cached_property
    def typicality(self) -> Floats:
        return self.stored["typicality"]

    @property
    def counts(self) -> Ints:
        """How many senses each word has."""
        sizes, highest = self.uses.sizes, np.zeros_like(self.uses.word_ids)
        np.maximum.at(highest, np.repeat(np.arange(len(sizes)), sizes), self.labels)
        return highest + 1

    def read(self, uses: Uses, rows: Ints) -> Floats:
        return np.eye(MOST_SENSES, dtype=np.float32)[self.labels[rows]]


def calibrate_on(uses: Uses, vectors: Vectors, words: Ints) -> Calibration:
    found = [(own, uses.periods(rows)) for rows, own in vectors.by_word(uses, words)]
    return calibrate(found, uses.period_count)


def induce(
    uses: Uses, vectors: Vectors, calibration: Calibration, words: Ints, workers: Workers
) -> Senses:
    """The senses of these `words` of the table. Each of its other words gets one sense."""

    def arrays() -> Arrays:
        found = uses.run("Finding senses", _senses, words, workers, vectors, calibration)
        size, rows = len(uses.positions), uses.rows(words)
        labels, typicality = np.zeros(size, np.int64), np.zeros(size, np.float32)
        labels[rows], typicality[rows] = found("labels"), found("typicality")
        return {"labels": labels, "typicality": typicality}

    (stored := uses.stored.then("induced", vectors.stored, words, calibration)).keep(arrays)
    return Senses(stored, uses)


def _senses(
    uses: Uses, block: Ints, vectors: Vectors, calibration: Calibration, advance: Advance
) -> Arrays:
    found = [Clusters(np.zeros(0, np.int64), np.zeros(0, np.float32))]
    for rows, own in vectors.by_word(uses, block) if len(block) else ():
        if len(rows):
            level = without_forms(calibration.normalised(own), vectors.forms(rows))
            found.append(find_senses(level, uses.unit_numbers[rows], calibration.distinct))
        advance(1)
    labels, typicality = map(np.concatenate, zip(*found, strict=True))
    return {"labels": labels, "typicality": typicality}
