"""Finds where words are used: a bounded sample for each word, grouped by unit."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from senseshift.corpus.encoded import Corpus
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.compiled import draw, kernel
from senseshift.runtime.resources import mapped_zeros
from senseshift.runtime.workers import Advance

_SLICE_TOKENS = 1 << 23


class Units(NamedTuple):
    """The texts that count as independent: documents, authors or blocks."""

    spans: Ints  # rows of (first token, end, unit), in order of unit
    periods: Ints  # each unit's period
    strata: Ints  # each unit's stratum; a stratum's units are adjacent
    owners: Ints  # the author, say, whose text it is; an owner's units are adjacent, by period


class Occurrences(NamedTuple):
    table: Ints  # rows of (position, unit), by word and then by unit
    starts: Ints

    def of(self, word: int) -> tuple[Ints, Ints]:
        positions, units = self.table[self.starts[word] : self.starts[word + 1]].T
        return positions.copy(), units.copy()


def sample_occurrences(
    corpus: Corpus, word_ids: Ints, units: Units, size: int, path: Path, advance: Advance
) -> Occurrences:
    """Keep about `size` uses in a word's median period, and about twice that at most in any.

    Uses are thinned at one rate in all periods, and beyond that only whole units are left out.
    So a unit looks the same whichever period it is in, which a permutation test relies on.
    The table is written to `path`, and mapped.
    """
    rows = np.full(len(corpus.words), -1, np.int32)
    rows[word_ids] = np.arange(len(word_ids))
    shape = len(word_ids), int(units.periods.max()) + 1

    def scan(use_rate: Floats, unit_rate: Floats, cursors: Ints, table: Any) -> tuple[Ints, Ints]:
        uses, holders = np.zeros((2, *shape), np.int64)
        last_unit = np.full(len(word_ids), -1)
        for spans in in_slices(units.spans, _SLICE_TOKENS):
            _scan(corpus.tokens, spans, units.periods, rows, use_rate, unit_rate,
                  uses, holders, last_unit, cursors, table)  # fmt: skip
            advance(int((spans[:, 1] - spans[:, 0]).sum()) / 3)
        return uses, holders

    nowhere = np.zeros(len(word_ids), np.int64), np.zeros((0, 2), np.int64)
    uses, holders = scan(np.ones(shape[0]), np.ones(shape), *nowhere)
    middle = np.sort(uses, axis=1)[:, (shape[1] - 1) // 2]
    use_rate = np.minimum(size / np.maximum(middle, 1), 1)
    unit_rate = np.maximum(
        2 * size / np.maximum(uses * use_rate[:, None], 1), size / 10 / np.maximum(holders, 1)
    )
    starts = np.concatenate([[0], np.cumsum(scan(use_rate, unit_rate, *nowhere)[0].sum(axis=1))])
    table = mapped_zeros(path, np.int64, (int(starts[-1]), 2))
    scan(use_rate, unit_rate, starts[:-1].copy(), table)
    return Occurrences(table, starts)


def windows(sentence_starts: Ints, positions: Ints, reach: int) -> tuple[Ints, Ints, Ints]:
    """Each token's sentence, and the first and the end of the tokens within reach in it."""
    sentences = np.searchsorted(sentence_starts, positions, side="right") - 1
    first = np.maximum(positions - reach, sentence_starts[sentences])
    return sentences, first, np.minimum(positions + reach + 1, sentence_starts[sentences + 1])


@kernel
def random_keys(positions: Ints, seed: int) -> Floats:
    """A chance in [0, 1) for each use, the same whichever other uses are drawn with it."""
    chances = np.empty(len(positions), np.float32)
    for use, position in enumerate(positions):
        chances[use] = draw(draw(np.uint64(seed), 1)[0] * np.uint64(position + 1), 1)[1]
    return chances


def in_slices(spans: Ints, tokens: int) -> list[Ints]:
    """Rows that start with (first token, end), in groups of about so many tokens."""
    slice_numbers = np.cumsum(spans[:, 1] - spans[:, 0]) // tokens
    return np.split(spans, np.flatnonzero(np.diff(slice_numbers)) + 1)


@kernel
def _scan(
    tokens: Ints, spans: Ints, periods: Ints, rows: Ints, use_rate: Floats, unit_rate: Floats,
    uses: Ints, holders: Ints, last_unit: Ints, cursors: Ints, table: Ints,
) -> None:  # fmt: skip
    """Count the kept uses and the units that hold them; with a table, also write them down."""
    for span in range(len(spans)):
        unit, period = spans[span, 2], periods[spans[span, 2]]
        for position in range(spans[span, 0], spans[span, 1]):
            row = rows[tokens[position]]
            if row < 0 or draw(np.uint64(position), 1)[1] >= use_rate[row]:
                continue
            if draw(np.uint64(~(unit << 31 | tokens[position])), 1)[1] >= unit_rate[row, period]:
                continue
            uses[row, period] += 1
            holders[row, period] += last_unit[row] != unit
            last_unit[row] = unit
            if len(table):
                table[cursors[row], 0], table[cursors[row], 1] = position, unit
                cursors[row] += 1
