"""Finished vectors, apart from whatever made them."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from senseshift.arrays import Floats, Ints
from senseshift.corpus.tokenizer import normalize
from senseshift.errors import InputError, listing
from senseshift.options.reading import Reading
from senseshift.spaces.nearest import unit_rows
from senseshift.spaces.vector_files import write_vectors
from senseshift.storage import SPACE


class Neighbor(NamedTuple):
    word: str
    distance: float


@dataclass(frozen=True, eq=False, repr=False)
class Space:
    """A row of `matrix` for each word. `counts` is None where they are unknown.

    `record` says how the space was made.
    """

    words: Sequence[str]
    matrix: Floats
    counts: Ints | None = None
    record: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.matrix.ndim != 2 or self.matrix.shape[0] != len(self.words):
            raise InputError(
                f"A space needs a row for each word, not a matrix of shape {self.matrix.shape} "
                f"for {len(self.words):,} words."
            )

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return self.spelling(word) in self.index

    def __getitem__(self, word: str) -> Floats:
        return np.array(self.matrix[self.row(word)])

    def __repr__(self) -> str:
        return f"<Space of {len(self):,} words in {self.dim:,} dimensions>"

    @property
    def dim(self) -> int:
        return int(self.matrix.shape[1])

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def spelling(self, word: str) -> str:
        """The word as given if the space has it, or else as its corpus would spell it."""
        if word in self.index:
            return word
        return normalize([word], Reading.from_record(self.record.get("settings", {})))[0]

    def row(self, word: str) -> int:
        if (row := self.index.get(self.spelling(word))) is None:
            raise InputError(f"{word!r} is not in this space. {suggest(word, self.words)}")
        return row

    def neighbors(self, word: str, *, top: int = 10) -> list[Neighbor]:
        """The words nearest by cosine distance, nearest first."""
        row = self.row(word)
        distances = np.clip(1 - self._units @ self._units[row], 0, 2)
        order = np.argsort(distances, kind="stable")
        return [Neighbor(self.words[i], float(distances[i])) for i in order[order != row][:top]]

    def save(self, folder: str | os.PathLike[str]) -> None:
        with SPACE.write(Path(folder), self.record) as staging:
            write_arrays(self, staging)

    def export(self, path: str | os.PathLike[str], *, binary: bool | None = None) -> None:
        """Write word2vec's format: binary for a name with `.bin`, text for any other."""
        path = Path(path)
        write_vectors(
            path, self.words, self.matrix, ".bin" in path.suffixes if binary is None else binary
        )

    @cached_property
    def _units(self) -> Floats:
        return unit_rows(self.matrix)


def suggest(word: str, words: Iterable[str]) -> str:
    close = get_close_matches(word, [w for w in words if abs(len(w) - len(word)) <= 3], n=5)
    return f"The nearest spellings are {listing(close)}." if close else "Nor is any word like it."


def write_arrays(space: Space, folder: Path) -> None:
    (folder / "words.json").write_text(json.dumps(list(space.words)), encoding="ascii")
    np.save(folder / "matrix.npy", space.matrix)
    if space.counts is not None:
        np.save(folder / "counts.npy", space.counts)


def load_space(folder: Path) -> Space:
    with SPACE.read(folder) as record:
        counts = folder / "counts.npy"
        return Space(
            json.loads((folder / "words.json").read_bytes()),
            np.load(folder / "matrix.npy"),
            np.load(counts) if counts.exists() else None,
            record,
        )
