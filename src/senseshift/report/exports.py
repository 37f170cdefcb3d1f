"""Saves lines of a concordance: as a table to read or to fill in, or in DURel's layout."""

import io
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from senseshift.analyses.labels.files import read_labels
from senseshift.options.concordance import LAYOUTS, Query
from senseshift.read.dates import parse_year
from senseshift.read.files.grids import fold
from senseshift.runtime.errors import InputError, listing
from senseshift.runtime.spreadsheets import as_text, write_csv, write_xlsx
from senseshift.runtime.storage import replacing

SUFFIXES = (".csv", ".tsv", ".xlsx")
DUREL_COLUMNS = (
    "lemma",
    "pos",
    "date",
    "grouping",
    "identifier",
    "description",
    "context",
    "indexes_target_token",
    "indexes_target_sentence",
)
_DUREL_HEADER = "\t".join(DUREL_COLUMNS)


def check_target(path: Path, layout: str) -> None:
    """Only an earlier export is ever replaced, and not once somebody has filled it in."""
    if layout not in LAYOUTS:
        raise InputError(f"--layout cannot be {layout!r}. Choose from {listing(LAYOUTS)}.")
    if path.suffix.lower() not in SUFFIXES and layout == "table":
        raise InputError(f"Cannot save lines as {path}. End the name in .csv, .tsv or .xlsx.")
    if path.suffix.lower() == ".xlsx" and layout == "durel":
        raise InputError(f"DURel reads text with tabs, and not {path}. End the name in .csv.")
    if not path.exists() or (path.is_file() and _is_export(path)):
        return
    raise InputError(
        f"{path} exists and is not a file of uses, or has senses filled in. Choose another name."
    )


def save(content: bytes, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as stream:
        stream.write(content)


def as_table(lines: pl.DataFrame, query: Query, suffix: str) -> bytes:
    """`sense` is left empty to fill in, so that `label` never takes a guess for a judgement."""
    random = {True: "yes", False: "no", None: None}[query.random]
    table = lines.select(
        "word",
        "use",
        "period",
        "source",
        "before",
        "form",
        "after",
        sense=pl.lit(None, pl.String),
        suggested="sense",
        suggested_by="sense_from",
        random=pl.lit(random, pl.String),
        document="document",
    )
    taken = {*table.columns, "was", "step"}
    for column in lines["metadata"].struct.unnest():
        name = f"metadata.{column.name}" if fold(column.name) in taken else column.name
        table = table.with_columns(column.alias(name))
    file = io.BytesIO()
    if suffix.lower() == ".xlsx":
        write_xlsx(table, file)
    else:
        write_csv(table, file, "\t" if suffix.lower() == ".tsv" else ",")
    return file.getvalue()


def as_durel(lines: pl.DataFrame, periods: Sequence[str]) -> bytes:
    """Tabs and no quoting, with a space for what is unknown. The lines hold no tab or line end."""
    rows = [_DUREL_HEADER]
    for use in lines.iter_rows(named=True):
        start = as_text(use["before"] + use["form"])
        context, year = start + use["after"], parse_year(use["date"] or "")
        cells = (
            as_text(use["word"]),
            " ",
            " " if year is None else year,
            periods.index(use["period"]) + 1,
            as_text(f"{use['word']}-{use['use']}"),
            as_text(" ".join(use["source"].split())),
            context,
            f"{len(start) - len(use['form'])}:{len(start)}",
            f"0:{len(context)}",
        )
        rows.append("\t".join(map(str, cells)))
    return ("\n".join(rows) + "\n").encode()


def _is_export(path: Path) -> bool:
    with path.open("rb") as stream:
        if stream.read(len(_DUREL_HEADER)) in (b"", _DUREL_HEADER.encode()):
            return True
    try:
        labels = [label for _, label in read_labels(path)]
    except InputError:
        return False
    return bool(labels) and not any(label.sense for label in labels)
