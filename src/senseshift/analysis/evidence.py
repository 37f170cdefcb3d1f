"""Gathers what `explain` and the report need from the corpus, so that they can do without it."""

import io
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from senseshift.analysis.outcome import Plan
from senseshift.analysis.units import document_units
from senseshift.analysis.usage import Usage, find_usage
from senseshift.arrays import Ints
from senseshift.change.collocates import collocates
from senseshift.checkpoints import Arrays
from senseshift.corpus.encoded import Part
from senseshift.corpus.periods import column
from senseshift.corpus.quotes import cite, quote
from senseshift.corpus.uses import lots, windows
from senseshift.spaces.space import Space
from senseshift.workers import Advance

COLLOCATE_USES, COLLOCATE_REACH = 300, 10
QUOTE_COLUMNS = ("before", "form", "after")

# Uses kept for a word in all its periods together, and the least in one period.
FEATURED_USES, SCORED_USES, OTHER_USES = (200, 15), (30, 3), (4, 1)


@dataclass(frozen=True)
class Evidence:
    uses: bytes
    """A Parquet file with a row for each kept use. It is large, and stays compressed."""
    collocates: pl.DataFrame
    documents: pl.DataFrame
    pooled: Space
    """The vectors of the words in the uses' `context`."""

    def scan(self) -> pl.LazyFrame:
        return pl.scan_parquet(io.BytesIO(self.uses))

    def uses_of(self, words: Collection[str]) -> pl.DataFrame:
        return self.scan().filter(pl.col("word").is_in(list(words))).collect()

    def without_text(self) -> "Evidence":
        """Descriptions go too: a short column may be a headline or a post."""
        documents = self.documents.with_columns(description=pl.lit(""))
        return replace(self.with_uses(self.scan().drop(QUOTE_COLUMNS)), documents=documents)

    def with_uses(self, uses: pl.LazyFrame) -> "Evidence":
        return replace(self, uses=_parquet(uses))


def gather_evidence(
    parts: Sequence[Part], table: pl.DataFrame, featured: Collection[str], pooled: Space, plan: Plan
) -> Evidence:
    corpus, division = parts[0].corpus, plan.settings.division
    table = table.filter(pl.col("status") != "absent")
    # Words go in the corpus's order, so that a new ranking leaves most blocks as they were.
    table = table.sort(pl.Series([corpus.index[word] for word in table["word"]]))
    words = table["word"].to_list()
    limits = [
        max(total // len(parts), least) for total, least in (FEATURED_USES, SCORED_USES, OTHER_USES)
    ]
    kept = np.select(
        [table["word"].is_in(list(featured)), table["status"] == "scored"], limits[:2], limits[2]
    )

    units = document_units(parts)
    usage = find_usage(
        parts, words, units, pooled, COLLOCATE_REACH, COLLOCATE_USES, plan.checkpoint, plan.workers
    )
    numbers, seed = np.arange(len(words)), plan.settings.training.seed
    found = usage.run("Gathering evidence", _gather, numbers, plan.workers, seed, each=(kept,))

    files = np.split(found("parquet"), np.cumsum(found("bytes"))[:-1])
    uses = pl.concat(pl.scan_parquet(io.BytesIO(file.data)) for file in files)
    uses = uses.with_columns(pl.lit(table["word"]).gather("word").alias("word"))
    best = found("collocates")
    word, period, _ = np.nonzero(best >= 0)
    cited = uses.select(pl.col("document").unique().sort()).collect().to_series().to_numpy()
    dated = division.by and division.groups is None
    return Evidence(
        uses=_parquet(uses),
        collocates=pl.DataFrame(
            {
                "word": table["word"].gather(word),
                "period": period + 1,
                "collocate": pl.Series(pooled.words, dtype=pl.String).gather(best[best >= 0]),
            }
        ),
        documents=cite(
            corpus, cited, column(corpus, str(division.by), "--by").name if dated else None
        ),
        pooled=pooled,
    )


def _gather(usage: Usage, block: Ints, seed: int, kept: Ints, advance: Advance) -> Arrays:
    corpus, (table, starts) = usage.corpus, usage.uses
    positions, units = table[starts[block[0]] : starts[block[-1] + 1]].T.copy()
    starts = starts[block[0] : block[-1] + 2] - starts[block[0]]
    words, periods = np.repeat(block, np.diff(starts)), usage.units.periods[units]
    runs = np.cumsum((np.diff(words, prepend=-1) != 0) | (np.diff(units, prepend=-1) != 0))
    weights = np.bincount(runs)[runs] ** -0.5  # as in the test: a document counts by the root
    bags = _bags(usage, positions)
    best = collocates(bags, starts, units, periods, weights, usage.stored["frequencies"])

    groups = words * usage.period_count + periods
    order = np.lexsort((lots(positions, seed) / weights, groups))
    chosen = order[_places(groups[order]) < kept[words[order] - block[0]]]
    context = pl.Series(np.sort(bags[chosen], axis=1)).arr.to_list()
    documents = np.searchsorted(corpus.document_starts, positions[chosen], side="right") - 1
    uses = pl.DataFrame(
        {
            "word": words[chosen],
            "use": _places(words[chosen]).astype(np.int32),
            "period": (periods[chosen] + 1).astype(np.int32),
            "document": documents,
            "context": context.list.eval(pl.element().filter(pl.element() >= 0)),
            **quote(corpus, positions[chosen]).to_dict(),
        }
    )
    uses.write_parquet(file := io.BytesIO(), compression="lz4")
    advance(len(block))
    return {
        "parquet": np.frombuffer(file.getvalue(), np.uint8),
        "bytes": np.array([file.tell()]),
        "collocates": best,
    }


def _places(groups: Ints) -> Ints:
    """Each item's place in its group. The groups are sorted."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups)


def _bags(usage: Usage, positions: Ints) -> Ints:
    """For each use, the pooled rows of the other words within reach, padded with −1."""
    tokens = usage.corpus.tokens
    _, first, end = windows(usage.corpus.sentence_starts, positions, COLLOCATE_REACH)
    places = positions[:, None] + np.arange(-COLLOCATE_REACH, COLLOCATE_REACH + 1)
    inside = np.clip(places, first[:, None], end[:, None] - 1)
    near = tokens[inside]
    counted = (places == inside) & (near != tokens[positions, None])
    return np.where(counted, usage.contexts.rows[near], -1)


def _parquet(table: pl.LazyFrame) -> bytes:
    table.sink_parquet(file := io.BytesIO(), row_group_size=20_000, compression_level=1)
    return file.getvalue()
