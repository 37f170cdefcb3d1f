"""Picks the reader for whatever a user gives as a corpus."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from senseshift.corpus.documents import Document
from senseshift.corpus.files import fingerprint, kind
from senseshift.corpus.tables import read_csv, read_jsonl, read_parquet, row_documents
from senseshift.corpus.texts import read_text
from senseshift.errors import InputError, listing, note
from senseshift.options.reading import Reading

Source = str | os.PathLike[str] | pl.DataFrame | Iterable[Any]
"""A path, a data frame, or an iterable of texts or of token lists."""

READERS: dict[str, Callable[[Path, str, Reading], Iterator[Document]]] = {
    "": read_text,
    ".txt": read_text,
    ".text": read_text,
    ".md": read_text,
    ".csv": read_csv,
    ".tsv": read_csv,
    ".jsonl": read_jsonl,
    ".ndjson": read_jsonl,
    ".parquet": read_parquet,
}


def as_path(source: object) -> Path | None:
    return Path(source) if isinstance(source, str | os.PathLike) else None


def read_source(source: Source, reading: Reading) -> Iterator[Document]:
    if path := as_path(source):
        if path.is_dir():
            return _read_folder(path, reading)
        if not path.exists():
            raise InputError(f"{path} does not exist. Check the name and the folder.")
        return READERS.get(kind(path), read_text)(path, path.name, reading)
    if isinstance(source, pl.DataFrame):
        return row_documents(source.iter_rows(named=True), "The data frame", reading)
    if hasattr(source, "to_dict") and hasattr(source, "columns"):  # pandas, without importing it
        rows = source.astype(object).where(source.notna(), None).to_dict("records")  # type: ignore[union-attr]
        return row_documents(rows, "The data frame", reading)
    if not isinstance(source, Iterable):
        raise InputError(f"A corpus is a path, a data frame or a list of texts, not {source!r}.")
    return _read_items(source)


def describe_source(source: object) -> dict[str, Any]:
    """What `run.json` records about an input."""
    path = as_path(source)
    return fingerprint(path.resolve()) if path else {"name": type(source).__name__}


def _read_folder(folder: Path, reading: Reading) -> Iterator[Document]:
    skipped = []
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        name = path.relative_to(folder)
        hidden = any(part.startswith((".", "__MACOSX")) for part in name.parts)
        if hidden or path.name.lower().startswith("readme") or kind(path) not in READERS:
            skipped.append(name.as_posix())
        else:
            yield from READERS[kind(path)](path, name.as_posix(), reading)
    if skipped:
        note(
            f"{folder.name}: skipped {len(skipped):,} files that are not texts: "
            f"{listing(skipped, 5)}."
        )


def _read_items(items: Iterable[Any]) -> Iterator[Document]:
    for number, item in enumerate(items, 1):
        if isinstance(item, str):
            yield Document(f"text {number}", item)
        elif isinstance(item, Iterable) and not isinstance(item, Mapping | bytes):
            yield Document(f"text {number}", " ".join(map(str, item)))
        else:
            raise InputError(f"Item {number} is {item!r:.60}, not a text or a list of tokens.")
