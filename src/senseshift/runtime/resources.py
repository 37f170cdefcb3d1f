"""Turns a full disk or a lack of memory into a message that says what is needed."""

import errno
import math
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_BLOCK_BYTES = 1 << 24
# NumPy, Polars and torch report these by their text alone.
_FULL = re.compile(
    rf"{os.strerror(errno.ENOSPC)}|{os.strerror(errno.EDQUOT)}|\d+ requested and \d+ written"
)
_NO_MEMORY = re.compile("(?i)can(?:'t|not) allocate memory|out of memory|can't start new thread")
_REMEDIES = {
    "Reading|Joining": "Lower --threads, or read less with --where",
    "repeats": "Lower --threads, or give --keep-repeats",
    "Training|Counting": "Lower --threads or --dim, or raise --min-count",
    "ncod": "Lower --threads, name a smaller --encoder, or give --device cpu",
    "": "Lower --threads or --dim, raise --min-count, or give --targets with --only-targets",
}


class NoRoom(OSError):
    """A full disk, with the bytes that the step needs where they are known."""

    def __init__(self, folder: Path, needed: int | None = None) -> None:
        super().__init__(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder))
        self.folder, self.needed = folder, needed

    def __reduce__(self) -> tuple[Any, ...]:
        return NoRoom, (self.folder, self.needed)

    def __str__(self) -> str:
        place = next(path for path in (self.folder, *self.folder.parents) if path.exists())
        free = shutil.disk_usage(place).free
        need = f"at least {math.ceil(self.needed / 1e6):,} MB" if self.needed else "more"
        return (
            f"The disk is full at {place}: it has {free / 1e6:,.0f} MB free, and the next step "
            f"needs {need}. Free some space and run the same command again, to go on."
        )


def check_room(folder: Path, needed: int) -> None:
    if shutil.disk_usage(folder).free < needed:
        raise NoRoom(folder, needed)


def mapped_zeros(path: Path, kind: DTypeLike, shape: tuple[int, ...]) -> NDArray[Any]:
    """A new array in a file. Its room is taken now: a map that finds none kills the process."""
    check_room(path.parent, size := math.prod(shape) * np.dtype(kind).itemsize)
    header = {"descr": np.dtype(kind).str, "fortran_order": False, "shape": shape}
    try:
        with path.open("wb") as stream:
            np.lib.format.write_array_header_1_0(stream, header)
            for start in range(0, size, _BLOCK_BYTES):
                stream.write(bytes(min(_BLOCK_BYTES, size - start)))
    except OSError as error:
        raise NoRoom(path.parent, size) if is_full(error) else error from None
    return np.asarray(np.load(path, mmap_mode="r+"))


def is_full(error: Exception) -> bool:
    return bool(_FULL.search(str(error)))


@contextmanager
def shortages_explained(folder: Path, stage: Callable[[], str]) -> Iterator[None]:
    try:
        yield
    except NoRoom:
        raise
    except Exception as error:
        if is_full(error):
            raise NoRoom(folder) from error
        if isinstance(error, MemoryError) or (
            isinstance(error, OSError | RuntimeError) and _NO_MEMORY.search(str(error))
        ):
            remedy = next(text for name, text in _REMEDIES.items() if re.search(name, stage()))
            raise MemoryError(
                f"Out of memory in the stage {stage()!r}. {remedy}. Finished steps are kept."
            ) from error
        raise
