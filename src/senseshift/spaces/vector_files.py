"""Reads and writes word2vec's text and binary formats."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

import numpy as np
from xopen import xopen

from senseshift.arrays import Floats
from senseshift.corpus.files import open_bytes
from senseshift.errors import InputError, listing, note

_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*(\d{1,12})[ \t]+([1-9]\d{0,5})\s*")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_SAMPLE_BYTES = 1 << 20

Records = Iterator[tuple[bytes, Floats]]


def is_vector_file(path: Path) -> bool:
    return path.is_file() and _layout(path) is not None


def read_vectors(path: Path) -> tuple[list[str], Floats]:
    if (layout := _layout(path)) is None:
        raise InputError(
            f"{path} is not a word2vec file, which starts with the number of words and of "
            "dimensions and then has a vector for each word."
        )
    promised, dim, binary = layout
    vectors: dict[str, Floats] = {}
    repeated = []
    with open_bytes(path) as stream:
        stream.readline()
        for raw, vector in (_binary_records if binary else _text_records)(stream, dim, path):
            word = raw.decode(errors="replace")
            if not np.isfinite(vector).all():
                raise InputError(f"{path}: the vector of {word!r} is not finite. Remove it.")
            if vectors.setdefault(word, vector) is not vector:
                repeated.append(word)
    if repeated:
        note(f"{path.name}: kept the first vector of repeated words: {listing(repeated, 5)}.")
    if (found := len(vectors) + len(repeated)) != promised:
        note(f"{path.name}: the header promises {promised:,} words, but there are {found:,}.")
    return list(vectors), np.array(list(vectors.values()), np.float32).reshape(-1, dim)


def write_vectors(path: Path, words: Sequence[str], matrix: Floats, binary: bool) -> None:
    if path.exists() and not (path.is_file() and (not path.stat().st_size or is_vector_file(path))):
        raise InputError(f"{path} exists and is not a vector file. Choose another name.")
    if spaced := [word for word in words if re.search("[ \n]", word)]:
        note(f"word2vec's format has no spaces in words, so wrote _ in {listing(spaced, 5)}.")
    numbers = b" %.9g" * matrix.shape[1]
    with xopen(path, "wb", threads=0) as stream:
        stream.write(b"%d %d\n" % matrix.shape)
        for word, row in zip(words, matrix, strict=True):
            values = b" " + row.astype("<f4").tobytes() if binary else numbers % tuple(row.tolist())
            stream.write(re.sub("[ \n]", "_", word).encode() + values + b"\n")


def _layout(path: Path) -> tuple[int, int, bool] | None:
    """The header's rows and dimensions and whether the file is binary, or None for other files."""
    with open_bytes(path) as stream:
        header, sample = _HEADER.fullmatch(stream.readline(64)), stream.read(_SAMPLE_BYTES)
    if not header:
        return None
    rows, dim = int(header[1]), int(header[2])
    if _parse_line(sample.lstrip().partition(b"\n")[0], dim):
        return rows, dim, False
    is_text = not _CONTROL.search(sample) and "\ufffd" not in sample.decode(errors="replace")[:-1]
    return None if is_text else (rows, dim, True)


def _parse_line(line: bytes, dim: int) -> tuple[bytes, Floats] | None:
    word, *fields = line.rsplit(None, dim) or [b""]
    try:
        return (word, np.array(fields, np.float32)) if len(fields) == dim else None
    except ValueError:
        return None


def _text_records(stream: IO[bytes], dim: int, path: Path) -> Records:
    for number, line in enumerate(stream, 2):
        if record := _parse_line(line, dim):
            yield record
        elif line.strip():
            raise InputError(f"{path}, line {number}: expected a word and {dim} numbers.")


def _binary_records(stream: IO[bytes], dim: int, path: Path) -> Records:
    data, start = stream.read(), 0
    while (space := data.find(b" ", start)) >= 0 and space + 4 * dim < len(data):
        yield data[start:space].lstrip(b"\n"), np.frombuffer(data, "<f4", dim, space + 1)
        start = space + 1 + 4 * dim
    if data[start:].strip():
        raise InputError(f"{path} is cut short in the middle of a vector. Fetch it again.")
