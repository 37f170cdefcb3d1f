"""The table of uses: a row for each sampled use of each word, and a vector beside it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, partial
from typing import Any

import numpy as np

from senseshift.corpus.encoded import Corpus
from senseshift.runtime.arrays import Bools, Floats, Ints
from senseshift.runtime.checkpoints import Arrays, Checkpoint, Joined, Step, run_steps
from senseshift.runtime.workers import Workers
from senseshift.stats.samples import Sample, by_unit
from senseshift.uses.units import Units

SMALL_BLOCK, LARGE_BLOCK = 20_000, 200_000
"""The uses in one task: few where each costs much."""
BLOCK_WORDS = 1000


@dataclass(frozen=True)
class Stored:
    """Its arrays lie in a checkpoint. A task carries only the fields, and maps the files itself."""

    stored: Checkpoint

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, field.name) for field in fields(self))


@dataclass(frozen=True)
class Uses(Stored):
    """The rows go by word and then by unit. A word goes by its number in the sampled list.

    A row holds only a place and a unit. The period, the stratum and the author are the unit's.
    """

    corpus: Corpus
    period_count: int

    @cached_property
    def word_ids(self) -> Ints:
        return self.stored["word_ids"]

    @cached_property
    def starts(self) -> Ints:
        """Each word's first row, with the total last."""
        return self.stored["starts"]

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def positions(self) -> Ints:
        """Each row's token in the corpus."""
        return self.stored["positions"]

    @cached_property
    def unit_numbers(self) -> Ints:
        return self.stored["unit_numbers"]

    @cached_property
    def units(self) -> Units:
        return Units(*(self.stored[name] for name in Units._fields))

    def rows(self, words: Ints) -> Ints:
        sizes = self.sizes[words]
        shifts = np.repeat(self.starts[words] + sizes - np.cumsum(sizes), sizes)
        return np.asarray(shifts + np.arange(len(shifts)))

    def periods(self, rows: Ints) -> Ints:
        return np.asarray(self.units.periods[self.unit_numbers[rows]])

    def blocks(self, words: Ints, block_uses: int = SMALL_BLOCK) -> list[Ints]:
        costs = np.maximum(self.sizes[words], block_uses // BLOCK_WORDS)
        return np.split(words, np.flatnonzero(np.diff(np.cumsum(costs) // block_uses)) + 1)

    def run(
        self,
        stage: str,
        work: Callable[..., Arrays],
        words: Ints,
        workers: Workers,
        *shared: object,
        each: Sequence[Ints | Bools | Floats] = (),
        block_uses: int = SMALL_BLOCK,
    ) -> Joined:
        """Call `work(uses, block, *shared, *each, advance)` for blocks of words, as kept steps.

        The arrays in `each` have a value for every sampled word, and `work` gets its block's.
        """
        steps = []
        for block in self.blocks(words, block_uses):
            inputs = block, *shared, *(values[block] for values in each)
            keys = (x.stored if isinstance(x, Stored) else x for x in inputs)
            checkpoint = self.stored.then(work.__name__.strip("_"), *keys)
            steps.append(Step(checkpoint, partial(work, self, *inputs), len(block)))
        return Joined(run_steps(stage, steps, workers))


@dataclass(frozen=True)
class Vectors(Stored, ABC):
    """From an encoder or from contexts. The statistics take any kind."""

    @abstractmethod
    def by_word(self, uses: Uses, words: Ints) -> Iterator[tuple[Ints, Floats]]:
        """Each word's rows, and their vectors. Zeros for a use of which nothing is known."""

    def forms(self, rows: Ints) -> Ints:
        """A number for each use's written form, if that can leave a mark on its vector."""
        return np.zeros_like(rows)

    def samples(self, uses: Uses, words: Ints) -> Iterator[Sample]:
        """Each word's mean vector in each unit."""
        for rows, vectors in self.by_word(uses, words):
            yield by_unit(vectors, uses.unit_numbers[rows], *uses.units[1:])
