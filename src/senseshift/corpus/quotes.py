"""Quotes uses as they were written, and gives the words around them."""

from itertools import pairwise

import numpy as np
import polars as pl

from senseshift.corpus.encoded import Corpus
from senseshift.corpus.positions import windows
from senseshift.runtime.arrays import Ints

REACH, REACH_BYTES = 25, 400
PARAGRAPH_BYTES = 1500
"""A paragraph is followed up to the sentence that passes this distance on each side."""


def quote(corpus: Corpus, positions: Ints, length: int = 1) -> pl.DataFrame:
    """The text `before` each use, its `form`, and the text `after`. … marks a shortened side."""
    last = positions + length - 1
    sentences, first, _ = windows(corpus.sentence_starts, positions, REACH)
    end = windows(corpus.sentence_starts, last, REACH)[2]
    opens, closes = (corpus.text_starts[sentences + side] for side in (0, 1))
    spans = corpus.token_spans
    start, stop = opens + spans[positions, 0], opens + spans[last, 1]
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


def paragraphs(corpus: Corpus, positions: Ints, length: int = 1) -> pl.DataFrame:
    """As `quote`, but each use within its paragraph."""
    rows = [_paragraph(corpus, position, length) for position in positions.tolist()]
    return pl.DataFrame(rows, dict.fromkeys(("before", "form", "after"), pl.String), orient="row")


def tokens_at(corpus: Corpus, positions: Ints, steps: Ints) -> Ints:
    """For each use, the words that lie so many steps from it, and −1 outside its sentence."""
    sentences, places = corpus.sentences_at(positions), positions[:, None] + steps
    first, end = (corpus.sentence_starts[sentences + side, None] for side in (0, 1))
    inside = np.clip(places, first, end - 1)
    return np.where(places == inside, corpus.tokens[inside], -1)


def _paragraph(corpus: Corpus, position: int, length: int) -> tuple[str, str, str]:
    starts, own = corpus.text_starts, int(corpus.sentences_at(np.array(position)))
    document = corpus.documents_at(np.array(position))
    opens, closes = np.searchsorted(corpus.sentence_starts, corpus.document_starts[document:][:2])
    start = starts[own] + corpus.token_spans[position, 0]
    stop = starts[own] + corpus.token_spans[position + length - 1, 1]
    first = max(opens, np.searchsorted(starts, start - PARAGRAPH_BYTES, side="right") - 1)
    end = min(closes, np.searchsorted(starts, stop + PARAGRAPH_BYTES))

    # Where lines are wrapped within sentences, only an empty line ends a paragraph.
    wrapped = ord("\n") in corpus.text[starts[first] : starts[end]]
    breaks = first + 1 + np.flatnonzero(corpus.line_ends[first:end] > wrapped)
    earlier, later = breaks[breaks <= own], breaks[breaks > own]
    left, right = earlier.max(initial=first), later.min(initial=end)

    def read(a: int, b: int) -> str:
        cuts = np.clip(starts[left : right + 1], a, b).tolist()
        pieces = (corpus.text.data[x:y] for x, y in pairwise(cuts) if x < y)
        return " ".join(str(piece, "utf-8", "ignore") for piece in pieces)

    low = max(starts[left], start - 2 * PARAGRAPH_BYTES)
    high = min(starts[right], stop + 2 * PARAGRAPH_BYTES)
    cut_before = low > starts[left] or (left > opens and not len(earlier))
    cut_after = high < starts[right] or (right < closes and not len(later))
    before = read(low, start) + " " * bool(low < start == starts[own])
    after = " " * bool(high > stop == starts[own + 1]) + read(stop, high)
    return "… " * bool(cut_before) + before, read(start, stop), after + " …" * bool(cut_after)
