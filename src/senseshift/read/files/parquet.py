"""Reads a Parquet file a slice at a time, within the limit on what it may expand to."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import polars as pl

from senseshift.read.documents import Tally
from senseshift.read.files import limits
from senseshift.read.files.grids import Row
from senseshift.read.files.streams import File, open_bytes, uncompressed
from senseshift.runtime.errors import InputError

_SLICE_BYTES, _SLICE_ROWS, _CELL_BYTES = 1 << 24, 1 << 16, 8


def parquet_rows(file: File, encoding: str, wanted: str, tally: Tally) -> Iterator[Row]:
    try:
        if file.path and uncompressed(file.path.name).name == file.path.name:
            size, pages = file.path.stat().st_size, _unpacked_size(file.path)
            table = pl.scan_parquet(file.path, glob=False)
        else:
            with open_bytes(file) as stream:
                content = stream.read()
            size, pages = len(content), _unpacked_size(io.BytesIO(content))
            table = pl.scan_parquet(content)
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
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError, ValueError) as error:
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


def _unpacked_size(source: Path | IO[bytes]) -> int:
    """That of the file's pages, which Polars does not tell."""
    from pyarrow.parquet import read_metadata

    about = read_metadata(source)
    groups = map(about.row_group, range(about.num_row_groups))
    return sum(g.column(n).total_uncompressed_size for g in groups for n in range(g.num_columns))
