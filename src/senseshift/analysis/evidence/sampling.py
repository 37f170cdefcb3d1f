"""Keeps a random sample of each word's uses, and finds its collocates."""

import io
from collections.abc import Collection, Sequence

import numpy as np
import polars as pl

from senseshift.analysis.uses.units import document_units
from senseshift.analysis.uses.use_vectors import UseVectors, find_uses
from senseshift.change.collocates import collocates
from senseshift.corpus.encoded import Part
from senseshift.corpus.occurrences import random_keys, windows
from senseshift.corpus.quotes import quote
from senseshift.runtime.arrays import Ints
from senseshift.runtime.checkpoints import Arrays, Runtime
from senseshift.runtime.workers import Advance
from senseshift.spaces.space import Space

COLLOCATE_USES, COLLOCATE_REACH = 300, 10

# Uses kept for a word in all its periods together, and the least in one period.
FEATURED_USES, SCORED_USES, OTHER_USES = (200, 15), (30, 3), (4, 1)


def keep_uses(
    parts: Sequence[Part], table: pl.DataFrame, featured: Collection[str], pooled: Space, seed: int,
    runtime: Runtime,
) -> tuple[pl.LazyFrame, pl.DataFrame]:  # fmt: skip
    """The uses and the collocates of the table's words."""
    corpus = parts[0].corpus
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
    uses = find_uses(parts, words, units, pooled, COLLOCATE_REACH, COLLOCATE_USES, runtime)
    numbers = np.arange(len(words))
    found = uses.run("Gathering evidence", _gather, numbers, runtime.workers, seed, each=(kept,))

    files = np.split(found("parquet"), np.cumsum(found("bytes"))[:-1])
    rows = pl.concat(pl.scan_parquet(io.BytesIO(file.data)) for file in files)
    best = found("collocates")
    word, period, _ = np.nonzero(best >= 0)
    near = pl.Series(pooled.words, dtype=pl.String).gather(best[best >= 0])
    return (
        rows.with_columns(pl.lit(table["word"]).gather("word").alias("word")),
        pl.DataFrame({"word": table["word"].gather(word), "period": period + 1, "collocate": near}),
    )


def _gather(uses: UseVectors, block: Ints, seed: int, kept: Ints, advance: Advance) -> Arrays:
    corpus, (table, starts) = uses.corpus, uses.occurrences
    positions, units = table[starts[block[0]] : starts[block[-1] + 1]].T.copy()
    starts = starts[block[0] : block[-1] + 2] - starts[block[0]]
    words, periods = np.repeat(block, np.diff(starts)), uses.units.periods[units]
    runs = np.cumsum((np.diff(words, prepend=-1) != 0) | (np.diff(units, prepend=-1) != 0))
    weights = np.bincount(runs)[runs] ** -0.5  # as in the test: a document counts by the root
    bags = _bags(uses, positions)
    best = collocates(bags, starts, units, periods, weights, uses.stored["frequencies"])

    groups = words * uses.period_count + periods
    order = np.lexsort((random_keys(positions, seed) / weights, groups))
    chosen = order[_places(groups[order]) < kept[words[order] - block[0]]]
    context = pl.Series(np.sort(bags[chosen], axis=1)).arr.to_list()
    documents = np.searchsorted(corpus.document_starts, positions[chosen], side="right") - 1
    rows = pl.DataFrame(
        {
            "word": words[chosen],
            "use": _places(words[chosen]).astype(np.int32),
            "period": (periods[chosen] + 1).astype(np.int32),
            "document": documents,
            "context": context.list.eval(pl.element().filter(pl.element() >= 0)),
            **quote(corpus, positions[chosen]).to_dict(),
        }
    )
    rows.write_parquet(file := io.BytesIO(), compression="lz4")
    advance(len(block))
    return {
        "parquet": np.frombuffer(file.getvalue(), np.uint8),
        "bytes": np.array([file.tell()]),
        "collocates": best,
    }


def _places(groups: Ints) -> Ints:
    """Each item's place in its group. The groups are sorted."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups)


def _bags(uses: UseVectors, positions: Ints) -> Ints:
    """For each use, the pooled rows of the other words within reach, padded with −1."""
    tokens = uses.corpus.tokens
    _, first, end = windows(uses.corpus.sentence_starts, positions, COLLOCATE_REACH)
    places = positions[:, None] + np.arange(-COLLOCATE_REACH, COLLOCATE_REACH + 1)
    inside = np.clip(places, first[:, None], end[:, None] - 1)
    near = tokens[inside]
    counted = (places == inside) & (near != tokens[positions, None])
    return np.where(counted, uses.contexts.rows[near], -1)
