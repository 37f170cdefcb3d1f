"""Reads stored uses by the words around them, where the corpus is not at hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from senseshift.runtime.arrays import Floats
from senseshift.senses.calibration import CALIBRATING_WORDS, Calibration, calibrate
from senseshift.senses.table import LabelledUses
from senseshift.spaces.algebra.nearest import unit_rows
from senseshift.spaces.space import Space
from senseshift.store.record import Period
from senseshift.uses.bags import rarity_weights


@dataclass(frozen=True)
class Background:
    """What all words' uses are read against."""

    frequencies: Floats
    vectors: Floats
    """Weighted by rarity."""
    calibration: Calibration

    @classmethod
    def of(cls, uses: pl.LazyFrame, pooled: Space, periods: Sequence[Period]) -> Self:
        assert pooled.counts is not None
        frequencies = pooled.counts / sum(period.tokens or 0 for period in periods)
        vectors = np.asarray(pooled.matrix * rarity_weights(frequencies)[:, None], np.float32)
        sample = uses.select("word", "period", "context").head(200 * CALIBRATING_WORDS).collect()
        words = sample.partition_by("word")[:CALIBRATING_WORDS]
        read = [(_bag_vectors(own, vectors), own["period"].to_numpy() - 1) for own in words]
        return cls(frequencies, vectors, calibrate(read, len(periods)))

    def use_vectors(self, uses: pl.DataFrame) -> Floats:
        return self.calibration.normalised(_bag_vectors(uses, self.vectors))


def labelled(uses: pl.DataFrame) -> LabelledUses:
    """Those of the stored uses that were drawn at random. Their contexts have lost their order."""
    uses = uses.filter("drawn")
    lengths = uses["context"].list.len().to_numpy()
    bags = np.full((len(uses), lengths.max(initial=1)), -1, np.int32)
    bags[np.arange(bags.shape[1]) < lengths[:, None]] = uses["context"].explode().drop_nulls()
    numbers = uses.select(pl.col("period") - 1, "unit", "sense").cast(pl.Int64)
    periods, units, senses = (column.to_numpy(writable=True) for column in numbers)
    fits, nowhere = uses["typicality"].to_numpy(), np.full((len(uses), 2), -1)
    return LabelledUses(uses["word"], periods, units, senses, fits, bags, nowhere)


def _bag_vectors(uses: pl.DataFrame, vectors: Floats) -> Floats:
    starts = np.append(0, uses["context"].list.len().cum_sum())
    rows = uses["context"].explode().drop_nulls().to_numpy()
    bags = csr_array((np.ones(len(rows), np.float32), rows, starts), (len(uses), len(vectors)))
    return unit_rows(bags @ vectors)
