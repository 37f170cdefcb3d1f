"""Chooses uses so that many words share a passage, and gives those passages as text."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from senseshift.corpus.encoded import Corpus
from senseshift.corpus.occurrences import Occurrences, Units, in_slices, random_keys
from senseshift.corpus.text.tokenizer import spelled
from senseshift.options.reading import Reading
from senseshift.runtime.arrays import Ints
from senseshift.runtime.compiled import kernel
from senseshift.runtime.workers import Advance

LONGEST, MARGIN, MARGIN_BYTES = 40, 6, 30
"""A longer sentence is read in equal parts, each with a margin of words on both sides."""
_SLICE_TOKENS = 1 << 23
TAG = r"([^\W_])_(?:[A-Z][A-Z0-9]{0,4}|(?:nn|vb|vv|jj|rb)\w{0,2}|[nvjr]|noun|propn|verb|ad[jv])\b"
"""A part of speech after a word, as in plane_nn. The end of white_house is none."""


class Passages(NamedTuple):
    """Texts, and for each use its text, the characters that it covers, and its written form."""

    texts: list[str]
    holders: Ints
    spans: Ints
    forms: Ints  # equal for equal forms


def passage_starts(corpus: Corpus) -> Ints:
    """The first token of each passage, with the total last."""
    starts, lengths = corpus.sentence_starts[:-1], np.diff(corpus.sentence_starts)
    parts = -(-lengths // LONGEST)
    sentences = np.repeat(np.arange(len(parts)), parts)
    part = np.arange(len(sentences)) - (np.cumsum(parts) - parts)[sentences]
    firsts = starts[sentences] + part * lengths[sentences] // parts[sentences]
    return np.append(firsts, len(corpus.tokens))


def spread_uses(
    corpus: Corpus, word_ids: Ints, units: Units, size: int, seed: int, advance: Advance
) -> Occurrences:
    """About `size` uses of each word in each period, from as many units as can be.

    Units, and the passages in them, are read in one random order for all words, so words choose
    the same passages, and no word's uses depend on the others. A word takes at most so many uses
    from a unit, in whichever period: a permutation test relies on that.
    """
    rows = np.full(len(corpus.words), -1, np.int32)
    rows[word_ids] = np.arange(len(word_ids))
    passages = _in_random_order(passage_starts(corpus), units.spans, seed)
    count, periods = len(word_ids), int(units.periods.max()) + 1

    def scan(caps: Ints, most: int, cursors: Ints, table: Ints) -> Ints:
        taken, room = np.zeros((count, periods), np.int64), np.full((count, 2), -1)
        for spans in in_slices(passages, _SLICE_TOKENS):
            _take(
                corpus.tokens, spans, units.periods, rows, caps, most, taken, room, cursors, table
            )
            advance(int((spans[:, 1] - spans[:, 0]).sum()) / 3)
        return taken

    nowhere = np.zeros(count, np.int64), np.zeros((0, 2), np.int64)
    holders = np.sort(scan(np.ones(count, np.int64), len(corpus.tokens), *nowhere), axis=1)
    usual = holders[np.arange(count), periods - 1 - np.count_nonzero(holders, axis=1) // 2]
    caps = np.minimum(-(-2 * size // np.maximum(usual, 1)), size)
    starts = np.append(0, np.cumsum(scan(caps, size, *nowhere).sum(axis=1)))
    table = np.zeros((starts[-1], 2), np.int64)
    scan(caps, size, starts[:-1].copy(), table)
    for first, end in pairwise(starts):
        table[first:end] = table[first + np.lexsort(table[first:end].T)]
    return Occurrences(table, starts)


def read_passages(corpus: Corpus, starts: Ints, positions: Ints, reading: Reading) -> Passages:
    """The passages that hold these tokens, from `passage_starts`.

    The text is spelled as the corpus's words are, so capitals alone make no difference to a use.
    Tags such as `_nn` are left out.
    """
    held = np.searchsorted(starts, positions, side="right") - 1
    held, holders = np.unique(held, return_inverse=True)
    bounds = np.column_stack([starts[held], starts[held + 1]])
    sentences = corpus.sentences_at(bounds[:, 0])
    first = np.maximum(bounds[:, 0] - MARGIN, corpus.sentence_starts[sentences])
    end = np.minimum(bounds[:, 1] + MARGIN, corpus.sentence_starts[sentences + 1])
    opens, length = (corpus.text_starts[sentences + side] for side in (0, 1))
    spans, length = corpus.token_spans, length - opens
    left, right = spans[first, 0].astype(np.int64), spans[end - 1, 1].astype(np.int64)
    left -= np.minimum(left, MARGIN_BYTES) * (first == corpus.sentence_starts[sentences])
    right += np.minimum(length - right, MARGIN_BYTES) * (
        end == corpus.sentence_starts[sentences + 1]
    )

    # The text is respelled piece by piece, from one edge of a use to the next.
    marks = (holders[:, None] << 32) + spans[positions]
    numbers = np.arange(len(bounds)) << 32
    cuts = np.unique(np.concatenate([marks.ravel(), numbers + left, numbers + right]))
    owners, text = cuts >> 32, corpus.text.data
    places = opens[owners] + (cuts & 0xFFFFFFFF)
    ends = np.where(np.diff(owners, append=-1) == 0, np.roll(places, -1), places)
    raw = [str(text[a:b], "utf-8", "ignore") for a, b in zip(places, ends, strict=True)]
    pieces = spelled(pl.Series(raw).str.replace_all(TAG, "$1"), reading)
    pieces = pieces.str.replace_all(r"\s+", " ")
    sizes = pieces.str.len_chars().to_numpy().astype(np.int64)
    offsets, at = np.cumsum(sizes) - sizes, np.searchsorted(cuts, marks)
    offsets -= offsets[np.searchsorted(owners, owners)]
    joined = pl.DataFrame({"owner": owners, "piece": pieces}).group_by("owner", maintain_order=True)
    texts = joined.agg(pl.col("piece").str.join())["piece"].to_list()
    return Passages(texts, holders, offsets[at], pieces.hash().to_numpy()[at[:, 0]])


def _in_random_order(starts: Ints, spans: Ints, seed: int) -> Ints:
    """The units' spans cut into passages, with each unit's together."""
    spans = spans[np.argsort(spans[:, 0])]
    cuts = np.union1d(starts, spans[:, :2])
    owners = np.searchsorted(spans[:, 0], cuts[:-1], side="right") - 1
    inside = (owners >= 0) & (cuts[:-1] < spans[owners, 1])
    firsts, ends, units = cuts[:-1][inside], cuts[1:][inside], spans[owners[inside], 2]
    order = np.lexsort((random_keys(firsts, seed), units, random_keys(units, seed + 1)))
    return np.column_stack([firsts, ends, units])[order]


@kernel
def _take(
    tokens: Ints, spans: Ints, periods: Ints, rows: Ints, caps: Ints, most: int, taken: Ints,
    room: Ints, cursors: Ints, table: Ints,
) -> None:  # fmt: skip
    """`room` has the last unit that used each word, and how many more uses that may give."""
    for span in range(len(spans)):
        unit, period = spans[span, 2], periods[spans[span, 2]]
        for position in range(spans[span, 0], spans[span, 1]):
            row = rows[tokens[position]]
            if row < 0:
                continue
            if room[row, 0] != unit:
                room[row, 0], room[row, 1] = unit, caps[row] * (taken[row, period] < most)
            if room[row, 1]:
                room[row, 1] -= 1
                taken[row, period] += 1
                if len(table):
                    table[cursors[row], 0], table[cursors[row], 1] = position, unit
                    cursors[row] += 1
