"""Reads tables a row at a time: each row is a document, its other columns are metadata."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from senseshift.corpus.documents import Document
from senseshift.corpus.files import COMPRESSED, open_bytes, open_text
from senseshift.errors import InputError, listing, note
from senseshift.options.reading import Reading

Row = Mapping[str, Any]

_PARQUET_ROWS = 4096


def find_column(wanted: str, columns: Iterable[str], where: object, option: str) -> str:
    """Match a column by name, whatever its letter case or stray spaces."""
    columns = list(columns)
    if wanted in columns:
        return wanted
    for column in columns:
        if column.strip().lower() == wanted.strip().lower():
            return column
    present = f"Its columns are {listing(columns, 30)}" if columns else "It has no columns"
    raise InputError(f"{where} has no column {wanted!r}. {present}. Name one with {option}.")


def read_csv(path: Path, name: str, reading: Reading) -> Iterator[Document]:
    return row_documents(_csv_rows(path, reading), name, reading)


def read_jsonl(path: Path, name: str, reading: Reading) -> Iterator[Document]:
    return row_documents(_jsonl_rows(path, reading), name, reading)


def read_parquet(path: Path, name: str, reading: Reading) -> Iterator[Document]:
    return row_documents(_parquet_rows(path), name, reading)


def row_documents(rows: Iterable[Row], name: str, reading: Reading) -> Iterator[Document]:
    column, textless = None, 0
    for number, row in enumerate(rows, 1):
        column = column or find_column(reading.text_column, row, name, "--text-column")
        cells = {key: _cell(value) for key, value in row.items()}
        if text := cells.pop(column, None):
            yield Document(f"{name}, row {number}", text, cells)
        else:
            textless += 1
    if textless:
        note(f"{name}: left out {textless:,} rows that have no text in {column!r}.")


def _cell(value: Any) -> str | None:
    if value is None or value != value:  # the second holds for NaN alone
        return None
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return (" ".join(map(str, value)) if isinstance(value, list) else str(value)).strip() or None


def _csv_rows(path: Path, reading: Reading) -> Iterator[Row]:
    csv.field_size_limit(2**31 - 1)
    with open_text(path, reading.encoding) as stream:
        first = stream.readline()
        lines = csv.reader(
            chain([first], stream), delimiter=max(",\t;", key=first.count), strict=True
        )
        try:
            header = [cell.strip() for cell in next(lines, [])]
            for cells in lines:
                if any(cells[len(header) :]):
                    raise InputError(
                        f"{path}, line {lines.line_num}: {len(cells)} cells under a header of "
                        f"{len(header)}. Put quotes around text that holds the separator."
                    )
                if any(cells):
                    yield dict.fromkeys(header) | dict(zip(header, cells, strict=False))
        except csv.Error as error:
            raise InputError(
                f"{path}, line {lines.line_num}: {error}. Check the quotes up to that line."
            ) from None


def _jsonl_rows(path: Path, reading: Reading) -> Iterator[Row]:
    with open_text(path, reading.encoding) as stream:
        for number, line in enumerate(stream, 1):
            if not line.strip():
                continue
            try:
                row = json.loads(line)
            except (ValueError, RecursionError):
                row = None
            if not isinstance(row, dict):
                raise InputError(
                    f'{path}, line {number}: each line must be a JSON object, as {{"text": "…"}}.'
                )
            yield row


def _parquet_rows(path: Path) -> Iterator[Row]:
    try:
        if path.suffix.lower() in COMPRESSED:
            with open_bytes(path) as stream:
                table = pl.scan_parquet(io.BytesIO(stream.read()))
        else:
            table = pl.scan_parquet(path, glob=False)
        for start in range(0, table.select(pl.len()).collect().item(), _PARQUET_ROWS):
            yield from table.slice(start, _PARQUET_ROWS).collect().iter_rows(named=True)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{path} is not a whole Parquet file: {error}") from None
