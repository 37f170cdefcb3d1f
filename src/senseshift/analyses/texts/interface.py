"""What the whole corpus and the stored sample have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

import numpy as np
import polars as pl

from senseshift.runtime.arrays import Bools, Ints

SORTED_WORDS = 3


class WordUses(ABC):
    """The uses of one word or phrase, by period. They go by their row."""

    starts: Ints
    """The first row of each period, with the total last."""

    def __len__(self) -> int:
        return int(self.starts[-1])

    @cached_property
    def periods(self) -> Ints:
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int16), np.diff(self.starts))

    @abstractmethod
    def documents(self, rows: Ints) -> Ints:
        """Rows of the text's `metadata`."""

    @abstractmethod
    def units(self, rows: Ints) -> Ints:
        """A number for each independent text."""

    @abstractmethod
    def ids(self, rows: Ints) -> pl.Series: ...

    @abstractmethod
    def find(self, ids: pl.Series) -> Ints:
        """The row that each id names, or −1."""

    @abstractmethod
    def quotes(self, rows: Ints, paragraph: bool = False) -> pl.DataFrame:
        """`before`, `form` and `after`."""

    @abstractmethod
    def contexts(self, rows: Ints) -> pl.Series:
        """The pooled space's rows of the words around each use."""

    @abstractmethod
    def near(self, rows: Ints, word: str) -> Bools: ...

    @abstractmethod
    def by_context(self, rows: Ints, side: int) -> Ints:
        """The rows in alphabetical order of the words on the left (−1) or the right (1)."""

    @abstractmethod
    def proposed(self) -> tuple[Ints, Ints]:
        """The rows that the machine found the senses in, and their senses."""


class Text(Protocol):
    @property
    def lack(self) -> str | None:
        """Why this is only a sample. None for the whole corpus."""

    @property
    def metadata(self) -> pl.DataFrame:
        """The user's columns, a row for each document."""

    def cite(self, documents: Ints) -> pl.DataFrame:
        """Their `name`, `date`, `description` and `source`."""

    def uses(self, words: Sequence[str]) -> WordUses: ...
