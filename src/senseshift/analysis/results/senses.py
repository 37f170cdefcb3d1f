"""Groups the kept uses of each word into senses, by the words around them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from senseshift.analysis.results.record import Period
from senseshift.analysis.results.table import cut_of
from senseshift.change.contexts import rarity_weights
from senseshift.change.senses import find_senses, gained_or_lost
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.workers import Advance
from senseshift.spaces.algebra.nearest import unit_rows
from senseshift.spaces.space import Space

DRIFT_USES, BLOCK_USES = 10_000, 10_000


@dataclass(frozen=True)
class Background:
    """What all words' uses are read against."""

    frequencies: Floats
    vectors: Floats
    """Weighted by rarity."""
    period_means: Floats

    @classmethod
    def of(cls, uses: pl.LazyFrame, pooled: Space, periods: Sequence[Period]) -> Self:
        assert pooled.counts is not None
        frequencies = pooled.counts / sum(period.tokens or 0 for period in periods)
        vectors = np.asarray(pooled.matrix * rarity_weights(frequencies)[:, None], np.float32)
        sample = uses.select("period", "context").head(DRIFT_USES * len(periods)).collect()
        members = np.eye(len(periods), dtype=np.float32)[:, sample["period"].to_numpy() - 1]
        sums = members @ _bag_vectors(sample, vectors)
        return cls(frequencies, vectors, sums / np.maximum(members.sum(axis=1, keepdims=True), 1))

    def use_vectors(self, uses: pl.DataFrame) -> Floats:
        vectors = _bag_vectors(uses, self.vectors)
        means = self.period_means[uses["period"].to_numpy() - 1]
        return np.asarray((vectors - means) * np.any(vectors, axis=1, keepdims=True))


def context_senses(uses: pl.DataFrame, background: Background, advance: Advance) -> Ints:
    """A word's uses are adjacent. Words with equally many are clustered together, for speed."""
    senses = np.zeros(len(uses), np.int64)
    numbered = uses.select("period", "context", row=pl.int_range(pl.len()), n=pl.len().over("word"))
    for (size,), group in numbered.partition_by("n", as_dict=True).items():
        for block in group.iter_slices(size * max(BLOCK_USES // size, 1)):
            vectors = background.use_vectors(block).reshape(len(block) // size, size, -1)
            senses[block["row"]] = find_senses(vectors).ravel()
            advance(len(block))
    return senses


def sense_columns(
    uses: pl.DataFrame, senses: Ints, table: pl.DataFrame, labels: Sequence[str]
) -> pl.DataFrame:
    """Each use's `sense`, and whether that was gained or lost. One that it has already stays."""
    sense = uses.get_column("sense", default=pl.Series(senses)).fill_null(pl.Series(senses))
    uses = uses.select("word", "period", sense=sense)
    split = uses.filter(pl.col("sense").max().over("word") > 0).partition_by("word", as_dict=True)
    changes = []
    for row in table.filter(pl.col("word").is_in([word for (word,) in split])).to_dicts():
        periods, own = split[row["word"],].drop("word").to_numpy().T
        found = gained_or_lost(own, periods > cut_of(row, labels))
        changes += [(row["word"], number, change) for number, change in enumerate(found)]
    schema = {"word": pl.String, "sense": pl.Int64, "sense_change": pl.String}
    return uses.join(
        pl.DataFrame(changes, schema, orient="row"),
        ["word", "sense"],
        "left",
        maintain_order="left",
    ).drop("word", "period")


def _bag_vectors(uses: pl.DataFrame, vectors: Floats) -> Floats:
    """Use vectors from stored contexts, which keep the words but not their order."""
    starts = np.append(0, uses["context"].list.len().cum_sum())
    rows = uses["context"].explode().drop_nulls().to_numpy()
    bags = csr_array((np.ones(len(rows), np.float32), rows, starts), (len(uses), len(vectors)))
    return unit_rows(bags @ vectors)
