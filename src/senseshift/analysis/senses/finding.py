"""Finds the senses of many words, from an encoder's vectors or from the corpus's own."""

from collections.abc import Iterator
from functools import cached_property
from typing import Protocol

import numpy as np

from senseshift.analysis.uses.sampled import SampledUses, TestableUses
from senseshift.change.inference.samples import Sample, by_unit
from senseshift.change.senses.calibration import Calibration, calibrate, without_forms
from senseshift.change.senses.clustering import MOST_SENSES, Senses, find_senses
from senseshift.change.senses.shares import SHARES
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.checkpoints import Arrays, Checkpoint
from senseshift.runtime.workers import Advance, Workers


class Vectors(Protocol):
    @property
    def stored(self) -> Checkpoint: ...

    def read(self, uses: SampledUses, rows: Ints) -> tuple[Floats, Ints]:
        """A vector for each of these uses, and a number for its written form."""


class SensedUses(TestableUses):
    """Uses with their senses. A unit's row holds the senses' shares in it."""

    scale = SHARES

    @cached_property
    def senses(self) -> Ints:
        return self.stored["senses"]

    @property
    def sense_counts(self) -> Ints:
        sizes, highest = np.diff(self.occurrences.starts), np.zeros_like(self.word_ids)
        np.maximum.at(highest, np.repeat(np.arange(len(sizes)), sizes), self.senses)
        return highest + 1

    def sample(self, word: int) -> Sample:
        senses = self.senses[slice(*self.occurrences.starts[word : word + 2])]
        rows = np.eye(MOST_SENSES, dtype=np.float32)[senses]
        return by_unit(rows, self.occurrences.of(word)[1], *self.units[1:])


def calibrated(uses: SampledUses, vectors: Vectors, words: Ints) -> Calibration:
    found = each_word(uses, vectors, words)
    return calibrate([(rows, uses.units.periods[at]) for rows, _, at in found], uses.period_count)


def with_senses(
    uses: SampledUses, vectors: Vectors, calibration: Calibration, words: Ints, workers: Workers
) -> SensedUses:
    """Any word but these keeps one sense."""
    stored = uses.stored.then("uses", vectors.stored, words, calibration)

    def arrays() -> Arrays:
        found = uses.run("Finding senses", _senses, words, workers, vectors, calibration)
        size, rows = len(uses.occurrences.table), uses.rows(words)
        senses, typicality = np.zeros(size, np.int64), np.zeros(size, np.float32)
        senses[rows], typicality[rows] = found("senses"), found("typicality")
        own = {path.stem: uses.stored[path.stem] for path in uses.stored.path.glob("*.npy")}
        return own | {"senses": senses, "typicality": typicality}

    stored.keep(arrays)
    return SensedUses(uses.corpus, stored, uses.period_count, uses.block_uses)


def each_word(
    uses: SampledUses, vectors: Vectors, words: Ints
) -> Iterator[tuple[Floats, Ints, Ints]]:
    """Each word's vectors, forms and units."""
    rows, ends = uses.rows(words), np.cumsum(np.diff(uses.occurrences.starts)[words])[:-1]
    columns = *vectors.read(uses, rows), uses.occurrences.table[rows, 1]
    return zip(*(np.split(column, ends) for column in columns), strict=True)


def _senses(
    uses: SampledUses, block: Ints, vectors: Vectors, calibration: Calibration, advance: Advance
) -> Arrays:
    found = [Senses(np.zeros(0, np.int64), np.zeros(0, np.float32))]
    for rows, forms, units in each_word(uses, vectors, block) if len(block) else ():
        if len(rows):
            level = without_forms(calibration.units(rows), forms)
            found.append(find_senses(level, units, calibration.distinct))
        advance(1)
    senses, typicality = map(np.concatenate, zip(*found, strict=True))
    return {"senses": senses, "typicality": typicality}
