"""The table of senses: each one's name, collocates, shares and date, from a word's uses."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from senseshift.change.collocates import collocates
from senseshift.change.inference.samples import Sample, by_unit, runs
from senseshift.change.senses.clustering import MOST_SENSES
from senseshift.change.senses.naming import key_words, sense_names, set_phrase
from senseshift.change.senses.shares import gains_and_losses, period_shares
from senseshift.runtime.arrays import Floats, Ints

SCHEMA = pl.Schema(
    {
        "word": pl.String(),
        "sense": pl.Int64(),
        "name": pl.String(),
        "period": pl.String(),
        "uses": pl.Int64(),
        **dict.fromkeys(("share", "share_low", "share_high"), pl.Float64()),
        "change": pl.String(),
        "change_period": pl.String(),
        "collocates": pl.List(pl.String),
    }
)


class LabelledUses(NamedTuple):
    """A row for each use. A word's uses are adjacent, and no unit lies in two periods."""

    words: pl.Series
    periods: Ints
    units: Ints
    senses: Ints
    typicality: Floats
    bags: Ints  # the context words' rows, padded with −1
    adjacent: Ints  # those of the word before and the word after, or −1

    def take(self, rows: Ints | slice) -> "LabelledUses":
        return LabelledUses._make(column[rows] for column in self)


def sense_table(
    uses: LabelledUses, labels: Sequence[str], context_words: Sequence[str], frequencies: Floats
) -> pl.DataFrame:
    """A row for each word, sense and period, but none for a period without the word."""
    numbers = uses.words.rle_id().to_numpy()
    order = np.lexsort((uses.senses, uses.units, numbers))
    uses, starts = uses.take(order), np.append(0, np.bincount(numbers).cumsum())
    cells = runs(numbers, uses.units)
    weights, holders = np.bincount(cells)[cells] ** -0.5, cells * MOST_SENSES + uses.senses
    expected = np.tile(frequencies.astype(np.float32), (MOST_SENSES, 1))
    best = collocates(uses.bags, starts, holders, uses.senses, weights, expected)
    rows: list[tuple[Any, ...]] = []
    for number, found in enumerate(best):
        own = uses.take(slice(*starts[number : number + 2]))
        names = _names(own, found, context_words, frequencies)
        near = [[context_words[row] for row in some if row >= 0] for some in found[: len(names)]]
        word = own.words[0]
        rows += [(word, s, names[s], *facts, near[s]) for s, *facts in _shares(own, labels)]
    return pl.DataFrame(rows, SCHEMA, orient="row")


def _names(uses: LabelledUses, best: Ints, words: Sequence[str], frequencies: Floats) -> list[str]:
    word, phrases, keys = uses.words[0], [], []
    for sense in range(uses.senses.max() + 1):
        own = uses.senses == sense
        phrases.append(set_phrase(word, uses.adjacent[own], uses.adjacent[~own], words))
        bags = uses.bags[own][np.argsort(-uses.typicality[own], kind="stable")]
        rows = key_words(best[sense], bags, words, frequencies)
        keys.append([words[row] for row in rows if words[row] not in phrases[-1].split()])
    return sense_names(word, phrases, keys)


def sense_sample(senses: Ints, units: Ints, periods: Ints) -> Sample:
    """Each unit's shares of the senses. The uses must be in order of unit."""
    _, firsts, units = np.unique(units, return_index=True, return_inverse=True)
    members = np.eye(senses.max() + 1, dtype=np.float32)[senses]
    return by_unit(members, units, periods[firsts], firsts * 0, firsts)


def _shares(uses: LabelledUses, labels: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    sample = sense_sample(uses.senses, uses.units, uses.periods)
    counts = np.zeros((len(labels), uses.senses.max() + 1), np.int64)
    np.add.at(counts, (uses.periods, uses.senses), 1)
    shares = period_shares(sample, len(labels))
    figures = np.stack([shares.share, *shares.interval()], axis=2).tolist()
    for sense, (change, cut) in enumerate(gains_and_losses(sample)):
        for period in np.flatnonzero(counts.any(axis=1)).tolist():
            facts = int(counts[period, sense]), *figures[period][sense]
            yield sense, labels[period], *facts, change, cut and labels[cut]
