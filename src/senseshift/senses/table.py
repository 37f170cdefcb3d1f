"""The table of senses: each one's name, collocates, shares and date, from a word's uses."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from senseshift.runtime.arrays import Floats, Ints
from senseshift.senses.clusters import MOST_SENSES
from senseshift.senses.names import NAME_WORDS, key_words, rarest, sense_names, set_phrase
from senseshift.stats.collocates import collocates
from senseshift.stats.samples import Sample, by_unit, runs
from senseshift.stats.shares import gains_and_losses, period_shares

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


_STACKED_WORDS = 64
_CHANGES = pl.Series([None, "gained", "lost"])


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
    numbers = uses.words.rle_id().to_numpy().astype(np.int64)
    uses = uses.take(np.lexsort((uses.senses, uses.units, numbers)))
    starts, cells = np.append(0, np.bincount(numbers).cumsum()), runs(numbers, uses.units)
    weights, holders = np.bincount(cells)[cells] ** -0.5, cells * MOST_SENSES + uses.senses
    expected = np.tile(frequencies.astype(np.float32), (MOST_SENSES, 1))
    best = collocates(uses.bags, starts, holders, uses.senses, weights, expected)
    names = _names(uses, starts, best, context_words, frequencies)
    bounds = np.append(starts[:-1:_STACKED_WORDS], len(numbers))
    shares = [_shares(uses.take(slice(*some)), labels) for some in pairwise(bounds)]
    if not shares:
        return SCHEMA.to_frame()
    table = pl.concat(shares).join(names, ["word", "sense"], maintain_order="left")
    return table.select(*SCHEMA).cast(SCHEMA)


def _names(
    uses: LabelledUses, starts: Ints, best: Ints, words: Sequence[str], frequencies: Floats
) -> pl.DataFrame:
    """Where collocates are too few, the rarest words of the most typical uses stand in."""
    rows = []
    for word, found, span in zip(
        uses.words.gather(starts[:-1]), best, pairwise(starts), strict=True
    ):
        typical = span[0] + np.argsort(-uses.typicality[slice(*span)], kind="stable")
        senses, phrases, keys = uses.senses[typical], [], []
        for sense, near in enumerate(collocated := found[: senses.max() + 1].tolist()):
            own, others = typical[senses == sense], typical[senses != sense]
            phrases.append(set_phrase(word, uses.adjacent[own], uses.adjacent[others], words))
            spare = rarest(uses.bags[own[:NAME_WORDS]], frequencies).tolist()
            chosen = (words[row] for row in key_words(near + spare, words, frequencies))
            keys.append([key for key in chosen if key not in phrases[-1].split()])
        for sense, name in enumerate(sense_names(word, phrases, keys)):
            rows.append((word, sense, name, [words[row] for row in collocated[sense] if row >= 0]))
    columns = "word", "sense", "name", "collocates"
    return pl.DataFrame(rows, {name: SCHEMA[name] for name in columns}, orient="row")


def sense_sample(senses: Ints, units: Ints, periods: Ints) -> Sample:
    """Each unit's shares of the senses. The uses must be in order of unit."""
    _, firsts, units = np.unique(units, return_index=True, return_inverse=True)
    members = np.eye(senses.max() + 1, dtype=np.float32)[senses]
    return by_unit(members, units, periods[firsts], firsts * 0, firsts)


def _shares(uses: LabelledUses, labels: Sequence[str]) -> pl.DataFrame:
    """The words' samples are stacked, padded with units that have no weight."""
    numbers = uses.words.rle_id().to_numpy().astype(np.int64)
    firsts, cells = np.flatnonzero(np.diff(numbers, prepend=-1)), runs(numbers, uses.units)
    places, sense_count = cells - cells[firsts][numbers], uses.senses.max() + 1
    in_unit = np.zeros((len(firsts), places.max() + 1, sense_count))
    in_period = np.zeros((len(firsts), sense_count, len(labels)), np.int64)
    np.add.at(in_unit, (numbers, places, uses.senses), 1)
    np.add.at(in_period, (numbers, uses.senses, uses.periods), 1)
    sizes, periods = in_unit.sum(axis=2), np.zeros(in_unit.shape[:2], np.int64)
    periods[numbers, places] = uses.periods
    means = in_unit / np.maximum(sizes, 1)[..., None]
    stack = Sample(means, np.sqrt(sizes), periods, periods * 0, np.indices(periods.shape)[1])

    shares, (changes, cuts) = period_shares(stack, len(labels)), gains_and_losses(stack)
    word, sense, period = np.nonzero(
        in_period.any(2, keepdims=True) & in_period.any(1, keepdims=True)
    )
    # Rounded, since the padding that other words call for would show in the last bits.
    share, low, high = (x[word, period, sense].round(9) for x in (shares.share, *shares.interval()))
    named = pl.Series([None, *labels], dtype=pl.String)
    return pl.DataFrame(
        {
            "word": uses.words.gather(firsts[word]),
            "sense": sense,
            "period": named.gather(period + 1),
            "uses": in_period[word, sense, period],
            "share": share,
            "share_low": low,
            "share_high": high,
            "change": _CHANGES.gather(changes[word, sense]),
            "change_period": named.gather(((cuts + 1) * abs(changes))[word, sense]),
        }
    )
