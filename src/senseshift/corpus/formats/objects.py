"""Reads what Python callers hold: data frames, and iterables of texts, token lists or rows."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

import polars as pl

from senseshift.corpus.documents import Document, Tally
from senseshift.corpus.formats.tables import row_documents
from senseshift.corpus.text.spans import joined
from senseshift.options.reading import Reading
from senseshift.runtime.errors import InputError

_PANDAS_ROWS = 4096


def read_object(source: Any, reading: Reading, tally: Tally) -> Iterator[Document]:
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        items: Iterator[Any] = source.lazy().collect().iter_rows(named=True)
    elif hasattr(source, "iloc") and hasattr(source, "columns"):  # pandas, without importing it
        items = _pandas_rows(source)
    elif hasattr(source, "iloc"):
        items = iter(source.astype(object).where(source.notna(), None))
    elif isinstance(source, Iterable) and not isinstance(source, Mapping | bytes):
        items = iter(source)
    else:
        raise InputError(
            f"A corpus is a path, a data frame or a list of texts, not {source!r:.60}."
        )
    head = list(islice(items, 1))
    numbered = enumerate(chain(head, items), 1)
    if head and isinstance(head[0], Mapping):
        rows = ((f"row {number}", _row(number, item)) for number, item in numbered)
        return row_documents(rows, "The data frame", reading, tally)
    return _texts(numbered, tally)


def _pandas_rows(frame: Any) -> Iterator[dict[str, Any]]:
    """An index that has a name, such as a year, counts as a column."""
    keep_index = any(name is not None and name not in frame.columns for name in frame.index.names)
    for start in range(0, len(frame), _PANDAS_ROWS):
        rows = frame.iloc[start : start + _PANDAS_ROWS].reset_index(drop=not keep_index)
        yield from rows.astype(object).where(rows.notna(), None).to_dict("records")


def _row(number: int, item: Any) -> dict[str, Any]:
    if not isinstance(item, Mapping):
        raise InputError(f"Item {number} is {item!r:.60}, and not a mapping as the first is.")
    return dict(item)


def _texts(items: Iterable[tuple[int, Any]], tally: Tally) -> Iterator[Document]:
    for number, item in items:
        name = f"text {number}"
        if isinstance(item, str):
            yield Document(name, item)
        elif item is None or (isinstance(item, float) and item != item):
            tally.add("left out # items that have no text", name)
        elif (tokens := _tokens(item)) is not None:
            yield Document(name, [joined(tokens)])
        else:
            raise InputError(f"Item {number} is {item!r:.60}, not a text or a list of tokens.")


def _tokens(item: Any) -> list[str] | None:
    if not isinstance(item, Iterable) or isinstance(item, Mapping | bytes):
        return None
    tokens = list(item)
    if not all(isinstance(token, str) for token in tokens):
        return None
    return [token for token in map(str.strip, tokens) if token]
