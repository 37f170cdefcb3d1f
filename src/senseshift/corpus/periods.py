"""Divides a corpus into periods or groups."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Any

import numpy as np
import polars as pl

from senseshift.arrays import Floats
from senseshift.corpus.dates import parse_year
from senseshift.corpus.encoded import Corpus, Part
from senseshift.corpus.tables import find_column
from senseshift.errors import InputError, listing, note
from senseshift.options.reading import Division

_RANGE = re.compile(r"(-?\d{1,9})?\.\.(-?\d{1,9})?|(-?\d{1,9})")


@dataclass(frozen=True)
class Years:
    """A range that includes both ends. An open end is infinite."""

    first: float
    last: float

    def __str__(self) -> str:
        ends = ["" if math.isinf(end) else str(int(end)) for end in (self.first, self.last)]
        return ends[0] if self.first == self.last else "..".join(ends)


def parse_periods(periods: str | Sequence[tuple[int | None, int | None]]) -> list[Years]:
    ends = [_parse_range(p) if isinstance(p, str) else p for p in _items(periods)]
    ranges = [Years(-math.inf if a is None else a, math.inf if b is None else b) for a, b in ends]
    for years in ranges:
        if years.first > years.last:
            raise InputError(
                f"The period {years} ends before it starts. Put the earlier year first."
            )
    for one, other in combinations(ranges, 2):
        if one.first <= other.last and other.first <= one.last:
            raise InputError(
                f"The periods {one} and {other} overlap. A range includes both of its ends."
            )
    return ranges


def count_parts(division: Division, source_count: int) -> int:
    """How many parts the options ask for. Mistakes in them show before any text is read."""
    ways = [way for way in (division.periods, division.groups) if way is not None]
    if source_count > 1:
        if ways or division.by:
            raise InputError("--by, --periods and --groups divide one corpus. Give only one.")
        return source_count
    if division.by is None or len(ways) != 1:
        raise InputError(
            "Give two corpora, or divide one: --by year --periods 1790..1899,1946.. "
            "or --by party --groups Democratic,Republican."
        )
    return len(parse_periods(division.periods) if division.periods else _items(ways[0]))


def divide(corpus: Corpus, division: Division, source_labels: Sequence[str]) -> list[Part]:
    """One part for each source, or else for each period or group of the only source."""
    if division.by is None:
        bounds = pairwise(corpus.source_starts)
        return [
            Part(corpus, label, np.arange(*bound))
            for label, bound in zip(source_labels, bounds, strict=True)
        ]
    values = column(corpus, division.by, "--by")
    if division.periods is not None:
        parts = _by_period(corpus, values, parse_periods(division.periods))
    else:
        parts = _by_group(corpus, values, [str(g).strip() for g in _items(division.groups or ())])
    return parts


def column(corpus: Corpus, name: str, option: str) -> pl.Series:
    metadata = corpus.metadata
    return metadata.get_column(find_column(name, metadata.columns, "The corpus", option))


def document_years(values: pl.Series) -> Floats:
    """Each document's year, or NaN."""
    known = {value: parse_year(value) for value in values.drop_nulls().unique()}
    years = values.replace_strict(known, default=None, return_dtype=pl.Float64)
    unread = sorted(value for value, year in known.items() if year is None)
    if years.null_count() == len(years):
        raise InputError(
            f"The column {values.name!r} holds no years, but {listing(unread, 5) or 'nothing'}. "
            "Choose another with --by, or compare its values with --groups."
        )
    if years.null_count():
        such_as = f", such as {listing(unread, 3)}" if unread else ""
        note(f"Left out {years.null_count():,} documents with no year in {values.name!r}{such_as}.")
    return years.to_numpy()


def _by_period(corpus: Corpus, values: pl.Series, ranges: list[Years]) -> list[Part]:
    years = document_years(values)
    parts = [
        Part(corpus, str(r), np.flatnonzero((years >= r.first) & (years <= r.last))) for r in ranges
    ]
    for part in parts:
        if not part.token_count:
            raise InputError(
                f"The period {part.label} is empty: the corpus runs from {np.nanmin(years):.0f} "
                f"to {np.nanmax(years):.0f} and has no text in it. Change --periods."
            )
    _note_outside(int(np.isfinite(years).sum()), parts, "periods")
    return parts


def _by_group(corpus: Corpus, values: pl.Series, groups: list[str]) -> list[Part]:
    folded = values.str.normalize("NFC").str.to_lowercase()
    keys = pl.Series(groups, dtype=pl.String).str.normalize("NFC").str.to_lowercase()
    if keys.is_duplicated().any():
        raise InputError(f"--groups names a group twice: {listing(groups)}.")
    parts = [
        Part(corpus, group, (folded == key).arg_true().to_numpy().astype(np.int64))
        for group, key in zip(groups, keys, strict=True)
    ]
    for part in parts:
        if not part.token_count:
            raise InputError(
                f"The group {part.label!r} is empty. The column {values.name!r} holds "
                f"{listing(values.drop_nulls().unique().sort())}. Change --groups."
            )
    _note_outside(len(values), parts, "groups")
    return parts


def _note_outside(total: int, parts: list[Part], noun: str) -> None:
    if outside := total - sum(len(part.documents) for part in parts):
        note(f"Left out {outside:,} documents that are in none of the {noun}.")


def _items(value: str | Sequence[Any]) -> list[Any]:
    return value.split(",") if isinstance(value, str) else list(value)


def _parse_range(text: str) -> tuple[int | None, int | None]:
    if not (match := _RANGE.fullmatch(text.replace(" ", ""))):
        raise InputError(
            f"{text!r} is not a range of years. Write 1790..1899, or leave an end open: 1946.."
        )
    first, last = (
        int(end) if end else None for end in (match[1] or match[3], match[2] or match[3])
    )
    return first, last
