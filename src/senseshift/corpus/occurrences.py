"""Finds where words are used: a bounded sample for each word, grouped by unit."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from senseshift.corpus.encoded import Corpus
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.compiled import draw, kernel
from senseshift.runtime.resources import mapped_zeros
from senseshift.runtime.workers import Workers

_SLICE_TOKENS = 1 << 22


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
    corpus: Corpus, word_ids: Ints, units: Units, size: int, path: Path, workers: Workers
) -> Occurrences:
    """Keep about `size` uses in a word's median period, and about twice that at most in any.

    Uses are thinned at one rate in all periods, and beyond that only whole units are left out.
    So a unit looks the same whichever period it is in, which a permutation test relies on.
    The table is written to `path`, and mapped.
    """
    rows = np.full(len(corpus.words), -1, np.int32)
    rows[word_ids] = np.arange(len(word_ids))
    slices, shape = _whole_units(units), (len(word_ids), int(units.periods.max()) + 1)
    advance = workers.stage("Finding uses", 3 * len(slices))

    def scan(rates: tuple[Floats, Floats], room: Sequence[int]) -> Iterator[tuple[Ints, Ints]]:
        sized = zip(slices, room, strict=True)
        for found in workers.run(partial(_kept, corpus, *some, rows, *rates) for some in sized):
            advance(1)
            yield found

    no_room = [0] * len(slices)
    uses, holders = totals = np.zeros((2, *shape), np.int64)
    for counts, _ in scan((np.ones(shape[0]), np.ones(shape)), no_room):
        totals += counts
    middle = np.sort(uses, axis=1)[:, (shape[1] - 1) // 2]
    use_rate = np.minimum(size / np.maximum(middle, 1), 1)
    unit_rate = np.maximum(
        2 * size / np.maximum(uses * use_rate[:, None], 1), size / 10 / np.maximum(holders, 1)
    )

    starts, room = np.zeros(len(word_ids) + 1, np.int64), []
    for counts, _ in scan((use_rate, unit_rate), no_room):
        starts[1:] += np.cumsum(counts[0].sum(axis=1))
        room.append(int(counts[0].sum()))
    table, cursors = mapped_zeros(path, np.int64, (int(starts[-1]), 2)), starts.copy()
    for _, found in scan((use_rate, unit_rate), room):
        _file_by_word(found, cursors, table)
    return Occurrences(table, starts)


def windows(sentence_starts: Ints, positions: Ints, reach: int) -> tuple[Ints, Ints, Ints]:
    """Each token's sentence, and the first and the end of the tokens within reach in it."""
    sentences = sentences_of(sentence_starts, positions)
    first = np.maximum(positions - reach, sentence_starts[sentences])
    return sentences, first, np.minimum(positions + reach + 1, sentence_starts[sentences + 1])


def sentences_of(sentence_starts: Ints, positions: Ints) -> Ints:
    """As `Corpus.sentences_at`, and several times as fast for many scattered tokens."""
    sentences = np.zeros(len(positions), np.int64)
    _search(sentence_starts, np.array(positions, np.int64), sentences)
    return sentences


@kernel
def _search(starts: Ints, positions: Ints, found: Ints) -> None:
    """All the binary searches go in step, so that they wait for memory together."""
    size = len(starts)
    while size > 1:
        half = size // 2
        for use in range(len(positions)):
            found[use] += half * (starts[found[use] + half] <= positions[use])
        size -= half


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


def _whole_units(units: Units) -> list[Ints]:
    """Rows of (first token, end, unit, period), in slices that cut no unit."""
    numbers, lengths = units.spans[:, 2], units.spans[:, 1] - units.spans[:, 0]
    slice_numbers = (np.bincount(numbers, lengths).cumsum() // _SLICE_TOKENS)[numbers]
    spans = np.column_stack([units.spans, units.periods[numbers]])
    return np.split(spans, np.flatnonzero(np.diff(slice_numbers)) + 1)


def _kept(
    corpus: Corpus, spans: Ints, room: int, rows: Ints, use_rate: Floats, unit_rate: Floats
) -> tuple[Ints, Ints]:
    """The numbers of kept uses and of units that hold them, and with `room` the uses themselves."""
    counts, found = np.zeros((2, *unit_rate.shape), np.int32), np.zeros((room, 3), np.int64)
    last_unit = np.full(len(use_rate), -1)
    _scan(corpus.tokens, spans, rows, use_rate, unit_rate, counts[0], counts[1], last_unit, found)
    return counts, found


@kernel
def _scan(
    tokens: Ints, spans: Ints, rows: Ints, use_rate: Floats, unit_rate: Floats, uses: Ints,
    holders: Ints, last_unit: Ints, found: Ints,
) -> None:  # fmt: skip
    count = 0
    for span in range(len(spans)):
        unit, period = spans[span, 2], spans[span, 3]
        for position in range(spans[span, 0], spans[span, 1]):
            row = rows[tokens[position]]
            if row < 0 or draw(np.uint64(position), 1)[1] >= use_rate[row]:
                continue
            if draw(np.uint64(~(unit << 31 | tokens[position])), 1)[1] >= unit_rate[row, period]:
                continue
            uses[row, period] += 1
            holders[row, period] += last_unit[row] != unit
            last_unit[row] = unit
            if len(found):
                found[count, 0], found[count, 1], found[count, 2] = row, position, unit
                count += 1


@kernel
def _file_by_word(found: Ints, cursors: Ints, table: Ints) -> None:
    for use in range(len(found)):
        row = found[use, 0]
        table[cursors[row], 0], table[cursors[row], 1] = found[use, 1], found[use, 2]
        cursors[row] += 1
