"""Reads a Parquet file a slice at a time, within the limit on what it may expand to."""

import io
from collections.abc import Iterator
from typing import IO, Any

import polars as pl

from senseshift.corpus.documents import Tally
from senseshift.corpus.files import limits
from senseshift.corpus.files.grids import Row
from senseshift.corpus.files.opening import File, open_bytes, uncompressed
from senseshift.runtime.errors import InputError

_SLICE_BYTES, _SLICE_ROWS, _CELL_BYTES = 1 << 24, 1 << 16, 8
_ROW_GROUPS, _COLUMNS, _COLUMN_METADATA, _UNCOMPRESSED_SIZE = 4, 1, 3, 6  # in parquet.thrift


def parquet_rows(file: File, encoding: str, wanted: str, tally: Tally) -> Iterator[Row]:
    try:
        if file.path and uncompressed(file.path.name).name == file.path.name:
            with file.path.open("rb") as packed:
                table, (size, pages) = pl.scan_parquet(file.path, glob=False), _sizes(packed)
        else:
            with open_bytes(file) as stream:
                content = stream.read()
            table, (size, pages) = pl.scan_parquet(content), _sizes(io.BytesIO(content))
        allowed, given = min(file.allowance, limits.allowance(size)), 0
        count = table.select(pl.len()).collect().item()
        least = max(pages, _CELL_BYTES * count * len(table.collect_schema()))
        limits.check_expansion(least, allowed, file)
        step = min(_SLICE_ROWS, 1 + count * _SLICE_BYTES // size)
        for start in range(0, count, step):
            rows = with_dates_as_text(table.slice(start, step)).collect()
            # A value that many rows share is stored once, here too, but not in Python's rows.
            limits.check_expansion(given := given + sum(map(_bytes, rows)), allowed, file)
            for number, row in enumerate(rows.iter_rows(named=True), start + 1):
                yield f"row {number}", row
    except InputError:
        raise
    except (
        pl.exceptions.PolarsError, pl.exceptions.PanicException,
        OSError, ValueError, LookupError, TypeError, RecursionError,
    ) as error:  # fmt: skip
        raise InputError(f"{file} is not a whole Parquet file: {error}") from None


def with_dates_as_text(table: pl.LazyFrame) -> pl.LazyFrame:
    """Python has no date before the year 1."""
    times = pl.selectors.datetime().dt.to_string("%Y-%m-%d %H:%M:%S")
    return table.with_columns(pl.col(pl.Date).dt.to_string("%Y-%m-%d"), times)


def _bytes(cells: pl.Series) -> int:
    if cells.dtype == pl.Struct:
        return sum(map(_bytes, cells.struct.unnest()))
    if cells.dtype.is_nested():
        return _bytes(cells.explode())
    if cells.dtype in (pl.Categorical, pl.Enum):  # a cast would write each of them out
        return int(cells.cat.len_bytes().cast(pl.Int64).sum()) + len(cells)
    if cells.dtype == pl.String:
        cells = cells.cast(pl.Binary)
    own = cells.bin.size().cast(pl.Int64).sum() if cells.dtype == pl.Binary else 0
    return int(own) + len(cells)


def _sizes(stream: IO[bytes]) -> tuple[int, int]:
    """The file's size, and that of its pages when unpacked, which Polars does not tell."""
    size = stream.seek(-8, io.SEEK_END) + 8
    length, magic = int.from_bytes(stream.read(4), "little"), stream.read(4)
    if magic != b"PAR1":
        raise ValueError("it does not end as one does.")
    stream.seek(size - 8 - length)
    columns = (column for group in _struct(stream)[_ROW_GROUPS] for column in group[_COLUMNS])
    return size, sum(column[_COLUMN_METADATA][_UNCOMPRESSED_SIZE] for column in columns)


def _struct(stream: IO[bytes]) -> dict[int, Any]:
    """Thrift's compact protocol: the fields by number. A field's type is also its truth value."""
    fields, number = {}, 0
    while head := stream.read(1)[0]:
        number = number + (head >> 4) if head >> 4 else _varint(stream) >> 1
        fields[number] = None if head & 15 < 3 else _value(stream, head & 15)
    return fields


def _value(stream: IO[bytes], kind: int) -> Any:
    match kind:
        case 4 | 5 | 6:  # whole numbers, of which only positive ones matter here
            return _varint(stream) >> 1
        case 8:
            return stream.seek(_varint(stream), io.SEEK_CUR)
        case 9 | 10:
            count, kind = divmod(stream.read(1)[0], 16)
            return [_value(stream, kind) for _ in range(count if count < 15 else _varint(stream))]
        case 12:
            return _struct(stream)
    return stream.read(8 if kind == 7 else 1)[0]


def _varint(stream: IO[bytes]) -> int:
    value = 0
    for shift in range(0, 63, 7):
        value |= ((byte := stream.read(1)[0]) & 127) << shift
        if byte < 128:
            break
    return value
