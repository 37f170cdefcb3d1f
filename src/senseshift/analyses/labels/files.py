"""Reads labels from a table: a concordance that was filled in, or the result's own file."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from senseshift.analyses.labels.table import Label
from senseshift.options.fields import FilePath
from senseshift.read.documents import Tally
from senseshift.read.files.grids import Row, fold
from senseshift.read.files.streams import as_file
from senseshift.read.formats.known import format_by_name
from senseshift.read.formats.tables import TABLES, text_cells
from senseshift.read.sources.source import as_path
from senseshift.runtime.errors import InputError, listing
from senseshift.runtime.spreadsheets import as_typed

LabelSource = FilePath | pl.DataFrame | Iterable[Mapping[str, Any]]
LONGEST_NAME = 200
_ANSWERS = dict.fromkeys(("", "yes", "y", "true", "1"), True)
_ANSWERS |= dict.fromkeys(("no", "n", "false", "0"), False)


def read_labels(source: LabelSource, encoding: str = "") -> Iterator[tuple[str, Label]]:
    """Each row's place and label, also where no sense is filled in."""
    for place, row in _rows(source, encoding):
        cells = {fold(name): as_typed(cell or "") for name, cell in text_cells(row).items()}
        if not {"word", "sense"} <= cells.keys() or not {"use", "was"} & cells.keys():
            raise InputError(
                f"{place}: labels need the columns word, use and sense, and this has "
                f"{listing(row, 20):.500}. A concordance that is saved with -o has them."
            )
        word, use, random, step = (cells.get(n, "") for n in ("word", "use", "random", "step"))
        sense, was = (" ".join(cells.get(name, "").split()) for name in ("sense", "was"))
        if sense and not (word and bool(use) != bool(was)):
            raise InputError(
                f"{place}: the sense {sense!r:.60} needs a word, and either a use to tag or, under "
                "was, a sense to rename."
            )
        if len(sense) > LONGEST_NAME:
            raise InputError(f"{place}: a sense's name has {LONGEST_NAME} characters at most.")
        if fold(random) not in _ANSWERS:
            raise InputError(f"{place}: random must be yes, no or empty, not {random!r:.60}.")
        drawn = _ANSWERS[fold(random)] and not was
        number = int(step) if step.isdecimal() and len(step) < 10 else 0
        notes = tuple(
            (n, cell) for n, cell in cells.items() if cell and n not in Label._fields[:-1]
        )
        yield place, Label(word, use, sense, was, drawn, number, cells.get("examples", ""), notes)


def _rows(source: Any, encoding: str) -> Iterator[Row]:
    if path := as_path(source):
        file, tally = as_file(path), Tally()
        read = TABLES.get(format_by_name(file) or "", TABLES["csv"])
        yield from (
            (f"{file}, {place}", row) for place, row in read(file, encoding, "sense", tally)
        )
        tally.report(file.name)
        return
    if hasattr(source, "iloc"):  # pandas, without importing it
        source = source.to_dict("records")
    rows = source.iter_rows(named=True) if isinstance(source, pl.DataFrame) else source
    for number, row in enumerate(rows, 1):
        if not isinstance(row, Mapping):
            raise InputError(f"A label is a mapping of word, use and sense, not {row!r:.60}.")
        yield f"Row {number}", dict(row)


def stored_labels(path: Path) -> list[Label]:
    """Rows that were added by hand belong to the step above them."""
    labels: list[Label] = []
    for _, label in read_labels(path) if path.exists() else ():
        if label.word and (label.use or (label.was and label.sense)):
            labels.append(label._replace(step=label.step or (labels[-1].step if labels else 1)))
    return labels
