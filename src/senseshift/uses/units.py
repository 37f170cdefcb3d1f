"""What counts as one independent text: a document, an author's text, or a block of one."""

from collections.abc import Sequence
from math import comb
from typing import NamedTuple

import numpy as np
import polars as pl

from senseshift.corpus.encoded import Part
from senseshift.corpus.periods import column
from senseshift.options.method import Measuring
from senseshift.runtime.arrays import Ints
from senseshift.runtime.errors import InputError, listing, note
from senseshift.stats.samples import FEWEST_UNITS, runs

FEW_PERMUTATIONS, MUCH = 1000, 0.25
FEW_OWNERS = 15
"""Fewer authors allow too few swaps of their periods for a whole vocabulary to be tested."""
BLOCKS, SHORTEST_BLOCK, LONGEST_BLOCK = 100, 20, 20_000


class Units(NamedTuple):
    """The texts that count as independent: documents, authors or blocks."""

    spans: Ints  # rows of (first token, end, unit), in order of unit
    periods: Ints  # each unit's period
    strata: Ints  # each unit's stratum; a stratum's units are adjacent
    owners: Ints  # the author, say, whose text it is; an owner's units are adjacent, by period

    def owners_at(self, positions: Ints) -> Ints:
        """For tokens that lie in the units."""
        starts, _, numbers = self.spans[np.argsort(self.spans[:, 0], kind="stable")].T
        return np.asarray(
            self.owners[numbers[np.searchsorted(starts, positions, side="right") - 1]]
        )


def make_units(parts: Sequence[Part], options: Measuring) -> tuple[Units, str]:
    """The units of the test, and what a reader would call them."""
    unit = options.unit
    undivided = [] if unit else _undivided(parts)
    if undivided:
        note(
            f"Too few documents to permute in {listing(part.label for part in undivided)}, so "
            f"blocks of about {_block_size(parts):,} adjacent tokens stand in for them. If the "
            "sentences were shuffled, the p-values are too small."
        )
    units, name = _units(parts, undivided, unit, options.stratify), "documents"
    if unit:
        single = runs(units.owners, units.periods)[-1] + 1 < len(units.owners)
        name = f"documents within each {unit}" if single else f"documents of each {unit}"
    elif undivided:
        name = "blocks of text"
    _note_too_few(parts, np.bincount(units.periods, minlength=len(parts)), name)
    _note_largest(parts, units, options)
    return units, name


def plain_units(parts: Sequence[Part], unit: str | None = None) -> Units:
    """Without strata, so that they cover all the text."""
    return _units(parts, [] if unit else _undivided(parts), unit, None)


def _note_too_few(parts: Sequence[Part], sizes: Ints, name: str) -> None:
    total, before = int(sizes.sum()), np.cumsum(sizes)[:-1]
    fewer = np.minimum(before, total - before)
    # A permutation and its mirror image tie, where the sides are of one size.
    orders = comb(total, int(min(fewer.max(), 20))) // (1 + (2 * int(fewer.max()) == total))
    if orders < FEW_PERMUTATIONS:
        note(
            f"There are only {total} units ({name}), so no p-value can be much under "
            f"{1 / orders:.2g} and few or no words can be marked, whatever changed. Give more "
            "of them."
        )
    barred = [part.label for part, n in zip(parts[1:], fewer, strict=True) if n < FEWEST_UNITS]
    if barred and len(parts) > 2:
        note(
            f"No change can be dated to {listing(barred)}: a date needs {FEWEST_UNITS} units "
            f"({name}) on each side."
        )


def _note_largest(parts: Sequence[Part], units: Units, options: Measuring) -> None:
    corpus, (starts, ends, numbers) = parts[0].corpus, units.spans.T
    spans = {"period": units.periods[numbers], "owner": units.owners[numbers], "start": starts}
    owners = pl.DataFrame(spans | {"size": ends - starts}).group_by("period", "owner")
    largest = (
        owners.agg(pl.min("start"), pl.sum("size"))
        .sort("size", "start")
        .unique("period", keep="last")
    )
    found = []
    for period, _, start, size in largest.sort("period").rows():
        if (share := size / parts[period].token_count) > MUCH:
            document = int(corpus.documents_at(start))
            named = options.unit and not options.no_quotes
            name = named and column(corpus, str(options.unit), "--unit")[document]
            found.append(f"{share:.0%} of {parts[period].label} ({name or corpus.names[document]})")
    if found:
        note(
            f"One {options.unit or 'document'} holds much of a {parts[0].noun}: "
            f"{'; '.join(found[:5])}"
            f"{'; …' * (len(found) > 5)}. Its habits weigh on the vectors and the ranking. Check "
            "a word's sources, or leave it out with --where."
        )


def _undivided(parts: Sequence[Part]) -> list[Part]:
    if len(parts) <= 2:
        return [part for part in parts if part.text_count < FEWEST_UNITS]
    # A few thin periods do a timeline no harm: the units on each side of a cut are pooled.
    single = [part for part in parts if part.text_count == 1]
    return single if 2 * len(single) > len(parts) else []


def _block_size(parts: Sequence[Part]) -> int:
    return int(np.clip(min(p.token_count for p in parts) // BLOCKS, SHORTEST_BLOCK, LONGEST_BLOCK))


def _units(
    parts: Sequence[Part], undivided: list[Part], unit: str | None, stratify: str | None
) -> Units:
    spans = pl.concat(
        _spans(part, _block_size(parts) if part in undivided else None).with_columns(period=number)
        for number, part in enumerate(parts)
    ).filter(pl.col("end") > pl.col("start"))

    def labels(name: str | None, option: str) -> pl.Series:
        if name is None:
            return pl.Series([None] * len(spans), dtype=pl.String)
        values = column(parts[0].corpus, name, option).gather(spans["document"])
        if missing := spans["document"].filter(values.is_null()).n_unique():
            outcome = "each is a unit of its own" if option == "--unit" else "they form one stratum"
            note(f"{missing:,} documents have no {name!r}, so {outcome}.")
        return values.str.to_lowercase()

    spans = spans.with_columns(name=labels(unit, "--unit"), stratum=labels(stratify, "--stratify"))
    own = pl.when(pl.col("name").is_null()).then("start")
    spans = spans.with_columns(owner=pl.struct("name", own).rank("dense"))
    owners, spanning = spans["owner"].n_unique(), pl.col("period").n_unique().over("owner") > 1
    if few := FEWEST_UNITS <= owners < FEW_OWNERS and spans.select(spanning.any()).item():
        note(
            f"{unit!r} has only {owners} values, so single documents are permuted within one that "
            f"spans the {parts[0].noun}s. A p-value then speaks of these alone; the interval and "
            "the verdict still count each of them once."
        )
    spans = spans.with_columns(pl.col("stratum").fill_null("").rank("dense"))
    if unit and stratify:
        spans = _in_one_stratum(spans, unit, stratify)
    keys = "stratum", "owner", "period", *["start"] * few
    spans = spans.with_columns(unit=pl.struct(keys).rank("dense") - 1).sort("unit", "start")
    each = spans.unique("unit", keep="first", maintain_order=True)
    if stratify and each.group_by("stratum").agg(pl.col("period").n_unique())["period"].max() == 1:
        raise InputError(
            f"No value of {stratify!r} occurs in two {parts[0].noun}s, so nothing can be permuted "
            "within one. Give --stratify a column that cuts across them, such as genre."
        )
    arrays = spans.select("start", "end", "unit"), each["period"], each["stratum"], each["owner"]
    return Units(*(np.array(values.to_numpy(), np.int64, order="C") for values in arrays))


def _in_one_stratum(spans: pl.DataFrame, unit: str, stratify: str) -> pl.DataFrame:
    """An owner in two strata would count twice, and one who moves would confuse them with time."""

    def commonest(*keys: str) -> pl.Series:
        sized = spans.with_columns(
            size=(pl.col("end") - pl.col("start")).sum().over(*keys, "stratum")
        )
        return sized.select(
            pl.col("stratum").sort_by("size", "start").last().over(keys)
        ).to_series()

    stays = (own := commonest("owner")) == commonest("owner", "period")
    if moved := spans["document"].filter(~stays).n_unique():
        note(
            f"The test leaves out {moved:,} documents, from where their {unit} wrote mainly in "
            f"another {stratify} than usual."
        )
    return spans.with_columns(own).filter(stays)


def _spans(part: Part, block: int | None) -> pl.DataFrame:
    """The part's documents, or else blocks of whole sentences in them."""
    corpus = part.corpus
    starts, ends = (corpus.document_starts[part.documents + side] for side in (0, 1))
    if block is None:
        return pl.DataFrame({"start": starts, "end": ends, "document": part.documents})
    frames = []
    for document, start, end in zip(part.documents, starts, ends, strict=True):
        marks = np.arange(start, end, block)
        next_sentence = corpus.sentence_starts[np.searchsorted(corpus.sentence_starts, marks)]
        cuts = np.union1d(np.where(next_sentence - marks < block, next_sentence, marks), [end])
        documents = np.full(len(cuts) - 1, document)
        frames.append(pl.DataFrame({"start": cuts[:-1], "end": cuts[1:], "document": documents}))
    return pl.concat(frames)
