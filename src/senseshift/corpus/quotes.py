"""Quotes uses as they were written, and says where they are from."""

import numpy as np
import polars as pl

from senseshift.corpus.dates import date_column
from senseshift.corpus.encoded import Corpus
from senseshift.corpus.occurrences import windows
from senseshift.runtime.arrays import Ints

REACH, REACH_BYTES = 25, 400
CITED_COLUMNS, CITED_LENGTH = 4, 120


def quote(corpus: Corpus, positions: Ints) -> pl.DataFrame:
    """The text `before` each token, its `form`, and the text `after`. … marks a shortened side."""
    sentences, first, end = windows(corpus.sentence_starts, positions, REACH)
    opens, closes = (corpus.text_starts[sentences + side] for side in (0, 1))
    spans = corpus.token_spans
    start, stop = opens + spans[positions, 0], opens + spans[positions, 1]
    left = np.where(first > corpus.sentence_starts[sentences], opens + spans[first, 0], opens)
    right = np.where(end < corpus.sentence_starts[sentences + 1], opens + spans[end - 1, 1], closes)
    left = np.clip(left, start - REACH_BYTES, start)
    right = np.clip(right, stop, stop + REACH_BYTES)
    text = corpus.text.data

    def read(starts: Ints, ends: Ints) -> pl.Series:
        bounds = zip(starts.tolist(), ends.tolist(), strict=True)
        return pl.Series([str(text[a:b], "utf-8", "ignore") for a, b in bounds], dtype=pl.String)

    def dots(shortened: Ints, mark: str) -> pl.Expr:
        return pl.when(pl.Series(shortened > 0)).then(pl.lit(mark)).otherwise(pl.lit(""))

    sides = {"before": read(left, start), "form": read(start, stop), "after": read(stop, right)}
    return pl.DataFrame(sides).with_columns(
        before=dots(left - opens, "… ") + pl.col("before"),
        after=pl.col("after") + dots(closes - right, " …"),
    )


def cite(corpus: Corpus, documents: Ints, dated_by: str | None) -> pl.DataFrame:
    """Each document's `name`, its `date`, and its first few short columns as a `description`."""
    metadata = corpus.metadata[documents] if corpus.metadata.width else corpus.metadata
    date = dated_by or date_column(metadata.columns)
    short = [
        name
        for name in metadata.columns
        if name != date and (metadata[name].str.len_chars() <= CITED_LENGTH).all()
    ]
    cells = [pl.lit(metadata[name]) for name in short[:CITED_COLUMNS]] or [pl.lit("")]
    return pl.DataFrame({"document": documents, "name": corpus.names[documents]}).with_columns(
        date=metadata[date] if date else pl.lit(None, pl.String),
        description=pl.concat_str(cells, separator=", ", ignore_nulls=True),
    )
