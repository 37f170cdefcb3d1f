"""What counts as one independent text: a document, an author's text, or a block of one."""

from collections.abc import Sequence
from math import comb
from typing import NamedTuple

import numpy as np
import polars as pl

from senseshift.corpus.citations import stored_names
from senseshift.corpus.encoded import Part, pool
from senseshift.corpus.form.order import is_cut_into_rows, is_shuffled
from senseshift.corpus.periods import column
from senseshift.options.method import Measuring
from senseshift.runtime.arrays import Ints
from senseshift.runtime.errors import InputError, listing, note, remark
from senseshift.stats.samples import FEWEST_UNITS, runs
from senseshift.uses.authors import (
    FEW_AUTHORS,
    author_column,
    authors_of,
    enough_authors,
    shown_column,
)

FEW_PERMUTATIONS, MUCH = 1000, 0.25
BLOCKS, SHORTEST_BLOCK, LONGEST_BLOCK = 100, 20, 20_000
SHUFFLED = (
    " The sentences seem to be shuffled, so blocks are not independent: no p-values are given, "
    "and the intervals are widened."
)


class Units(NamedTuple):
    """The texts that count as independent: documents, authors or blocks."""

    spans: Ints  # rows of (first token, end, unit), in order of unit
    periods: Ints  # each unit's period
    strata: Ints  # each unit's stratum; a stratum's units are adjacent
    authors: Ints  # the author, say, whose text it is; an author's units are adjacent, by period

    def authors_at(self, positions: Ints) -> Ints:
        """For tokens that lie in the units."""
        starts, _, numbers = self.spans[np.argsort(self.spans[:, 0], kind="stable")].T
        return np.asarray(
            self.authors[numbers[np.searchsorted(starts, positions, side="right") - 1]]
        )


class Basis(NamedTuple):
    """What the units are."""

    name: str  # in a reader's words
    column: str | None = None  # that of the authors, say, if they are the units
    scope: str = ""  # what a verdict speaks of, if that is less than the language
    shuffled: bool = False  # blocks of shuffled sentences share their texts, and so are alike


def make_units(parts: Sequence[Part], options: Measuring) -> tuple[Units, Basis]:
    unit, scope = (options.unit_column, "") if options.unit else _default_unit(parts)
    undivided = [] if unit else _undivided(parts)
    in_rows = [] if options.unit else _in_rows(parts, unit)
    units = _units(parts, undivided, in_rows, unit, options.stratify, by_default=not options.unit)
    basis = Basis("documents", unit, scope)
    if unit:
        single = runs(units.authors, units.periods)[-1] + 1 < len(units.authors)
        shown = shown_column(parts[0].corpus.metadata.columns, unit)
        basis = basis._replace(name=f"documents {'within' if single else 'of'} each {shown}")
    elif undivided:
        shuffled = any(map(is_shuffled, undivided))
        basis = Basis("blocks of text", None, scope or "these texts", shuffled)
        tell, caution = (note, SHUFFLED) if shuffled else (remark, "")
        tell(
            f"Too few documents to permute in {listing(part.label for part in undivided)}, so "
            f"blocks of about {_block_size(parts):,} adjacent tokens stand in for them.{caution}"
        )
    elif in_rows:
        basis = basis._replace(name="blocks of rows")
        note(
            f"The rows of {listing(part.label for part in in_rows)} are sentences of longer texts, "
            f"so blocks of about {_block_size(parts):,} adjacent tokens count once each. If a "
            "column names each row's text, give it as --unit."
        )
    _note_too_few(parts, np.bincount(units.periods, minlength=len(parts)), basis.name)
    _note_largest(parts, units, unit, options.no_quotes)
    return units, basis


def plain_units(parts: Sequence[Part]) -> Units:
    """Documents or blocks, which cover all the text."""
    return _units(parts, _undivided(parts), _in_rows(parts, None), None, None)


def _default_unit(parts: Sequence[Part]) -> tuple[str | None, str]:
    """The column of authors if they are enough; and if not, what a verdict then speaks of."""
    if not (unit := author_column(parts[0].corpus)) or enough_authors(parts, unit):
        return unit, ""
    count = authors_of(parts[0].corpus, unit).gather(pool(parts).documents).drop_nulls().n_unique()
    if not count:
        return None, ""
    note(
        f"The column {unit!r} names too few authors for a test, so single documents are tested. "
        "A marked word may be one author's habit."
    )
    return None, f"these {count} authors" if count > 1 else "this author"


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
        remark(
            f"No change can be dated to {listing(barred)}: a date needs {FEWEST_UNITS} units "
            f"({name}) on each side."
        )


def _note_largest(parts: Sequence[Part], units: Units, unit: str | None, no_quotes: bool) -> None:
    corpus, (starts, ends, numbers) = parts[0].corpus, units.spans.T
    spans = {"period": units.periods[numbers], "author": units.authors[numbers], "start": starts}
    authors = pl.DataFrame(spans | {"size": ends - starts}).group_by("period", "author")
    largest = (
        authors.agg(pl.min("start"), pl.sum("size"))
        .sort("size", "start")
        .unique("period", keep="last")
    )
    found, unit = [], unit and shown_column(corpus.metadata.columns, unit)
    for period, _, start, size in largest.sort("period").rows():
        if (share := size / parts[period].token_count) > MUCH:
            document = int(corpus.documents_at(start))
            name = unit and not no_quotes and column(corpus, unit, "--unit")[document]
            name = name or stored_names(corpus, np.array([document]), no_quotes)[0]
            found.append(f"{share:.0%} of {parts[period].label} ({name})")
    if found:
        note(
            f"One {unit or 'document'} holds much of a {parts[0].noun}: "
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


def _in_rows(parts: Sequence[Part], unit: str | None) -> list[Part]:
    """Such rows are not independent, and a test of them would be too sure."""
    return [] if unit else list(filter(is_cut_into_rows, parts))


def _block_size(parts: Sequence[Part]) -> int:
    return int(np.clip(min(p.token_count for p in parts) // BLOCKS, SHORTEST_BLOCK, LONGEST_BLOCK))


def _units(
    parts: Sequence[Part],
    undivided: list[Part],
    in_rows: list[Part],
    unit: str | None,
    stratify: str | None,
    by_default: bool = False,
) -> Units:
    """An author who was not asked for as the unit counts once in each stratum: no text is lost."""
    block, start = _block_size(parts), pl.col("start")
    spans = pl.concat(
        _spans(part, block if part in undivided else None).with_columns(
            period=number, block=start - start % (block if part in in_rows else 1)
        )
        for number, part in enumerate(parts)
    ).filter(pl.col("end") > pl.col("start"))

    def labels(name: str | None, option: str) -> pl.Series:
        if name is None:
            return pl.Series([None] * len(spans), dtype=pl.String)
        corpus = parts[0].corpus
        values = authors_of(corpus, name) if option == "--unit" else column(corpus, name, option)
        values = values.gather(spans["document"])
        if missing := spans["document"].filter(values.is_null()).n_unique():
            outcome = "each is a unit of its own" if option == "--unit" else "they form one stratum"
            note(f"{missing:,} documents have no {name!r}, so {outcome}.")
        return values.str.to_lowercase()

    spans = spans.with_columns(name=labels(unit, "--unit"), stratum=labels(stratify, "--stratify"))
    if by_default and stratify:
        spans = spans.with_columns(
            pl.format("{}\n{}", "name", pl.col("stratum").fill_null("")).alias("name")
        )
    own = pl.when(pl.col("name").is_null()).then(pl.col("block", "period", "stratum"))
    spans = spans.with_columns(author=pl.struct("name", own).rank("dense"))
    authors, spanning = spans["author"].n_unique(), pl.col("period").n_unique().over("author") > 1
    if few := FEWEST_UNITS <= authors < FEW_AUTHORS and spans.select(spanning.any()).item():
        remark(
            f"{unit!r} has only {authors} values, so in the test of contexts single documents are "
            f"permuted within one that spans the {parts[0].noun}s. Its p-value speaks of these "
            "alone. The interval and the verdict still count each of them once."
        )
    spans = spans.with_columns(pl.col("stratum").fill_null("").rank("dense"))
    if unit and stratify:
        spans = _in_one_stratum(spans, unit, stratify)
    keys = "stratum", "author", "period", *["start"] * few
    spans = spans.with_columns(unit=pl.struct(keys).rank("dense") - 1).sort("unit", "start")
    each = spans.unique("unit", keep="first", maintain_order=True)
    if stratify and each.group_by("stratum").agg(pl.col("period").n_unique())["period"].max() == 1:
        raise InputError(
            f"No value of {stratify!r} occurs in two {parts[0].noun}s, so nothing can be permuted "
            "within one. Give --stratify a column that cuts across them, such as genre."
        )
    arrays = spans.select("start", "end", "unit"), each["period"], each["stratum"], each["author"]
    return Units(*(np.array(values.to_numpy(), np.int64, order="C") for values in arrays))


def _in_one_stratum(spans: pl.DataFrame, unit: str, stratify: str) -> pl.DataFrame:
    """An author in two strata would count twice, and one who moves would confuse them with time."""

    def commonest(*keys: str) -> pl.Series:
        sized = spans.with_columns(
            size=(pl.col("end") - pl.col("start")).sum().over(*keys, "stratum")
        )
        return sized.select(
            pl.col("stratum").sort_by("size", "start").last().over(keys)
        ).to_series()

    stays = (own := commonest("author")) == commonest("author", "period")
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
