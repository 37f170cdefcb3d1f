"""A sample of each word's uses, in a form that any worker can open."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, partial
from typing import Any, ClassVar

import numpy as np

from senseshift.change.inference.effects import Scale
from senseshift.change.inference.samples import Sample
from senseshift.corpus.encoded import Corpus, Part
from senseshift.corpus.occurrences import Occurrences, Units
from senseshift.corpus.passages import spread_uses
from senseshift.runtime.arrays import Bools, Ints
from senseshift.runtime.checkpoints import Arrays, Checkpoint, Joined, Runtime, Step, run_steps
from senseshift.runtime.workers import Advance, Workers

BLOCK_WORDS = 1000
SPREAD_USES, FEWEST_IN_PERIOD = 200, 15


@dataclass(frozen=True)
class SampledUses:
    """Words go by their number in the list that was sampled."""

    corpus: Corpus
    stored: Checkpoint
    period_count: int
    block_uses: int

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, field.name) for field in fields(self))

    @cached_property
    def word_ids(self) -> Ints:
        return self.stored["word_ids"]

    @cached_property
    def occurrences(self) -> Occurrences:
        return Occurrences(self.stored["uses"], self.stored["starts"])

    @cached_property
    def units(self) -> Units:
        return Units(*(self.stored[name] for name in Units._fields))

    def rows(self, words: Ints) -> Ints:
        """Where these words' uses are in the table of occurrences."""
        firsts, sizes = self.occurrences.starts[words], np.diff(self.occurrences.starts)[words]
        shifts = np.repeat(firsts + sizes - np.cumsum(sizes), sizes)
        return np.asarray(shifts + np.arange(len(shifts)))

    def blocks(self, words: Ints) -> list[Ints]:
        """Runs of words that take about equally long."""
        costs = np.maximum(np.diff(self.occurrences.starts)[words], self.block_uses // BLOCK_WORDS)
        return np.split(words, np.flatnonzero(np.diff(np.cumsum(costs) // self.block_uses)) + 1)

    def run(
        self, stage: str, work: Callable[..., Arrays], words: Ints, workers: Workers,
        *shared: Any, each: Sequence[Ints | Bools] = (),
    ) -> Joined:  # fmt: skip
        """Call `work(uses, block, *shared, *each, advance)` for blocks of words.

        The arrays in `each` have a value for every sampled word, and `work` gets its block's.
        Anything in `shared` that is `stored` in a checkpoint is known by that.
        """
        steps = []
        for block in self.blocks(words):
            inputs = block, *shared, *(values[block] for values in each)
            checkpoint = self.stored.then(
                work.__name__.strip("_"), *(getattr(x, "stored", x) for x in inputs)
            )
            steps.append(Step(checkpoint, partial(work, self, *inputs), len(block)))
        return Joined(run_steps(stage, steps, workers))


class TestableUses(SampledUses, ABC):
    scale: ClassVar[Scale]

    @abstractmethod
    def sample(self, word: int) -> Sample: ...


def spread_sample(
    parts: Sequence[Part], words: Sequence[str], units: Units, seed: int, runtime: Runtime
) -> SampledUses:
    """The uses that senses are found in: few enough for an encoder, and from many units."""
    corpus, size = parts[0].corpus, max(SPREAD_USES // len(parts), FEWEST_IN_PERIOD)
    word_ids = np.array([corpus.index[word] for word in words], np.int64)
    stored = runtime.checkpoint("uses", "spread", corpus.digest, size, seed, word_ids, *units)
    work, tokens = (
        partial(_spread, corpus, word_ids, units, size, seed),
        np.diff(units.spans[:, :2]),
    )
    run_steps("Choosing uses", [Step(stored, work, int(tokens.sum()))], runtime.workers)
    return SampledUses(corpus, stored, len(parts), block_uses=20_000)


def _spread(
    corpus: Corpus, word_ids: Ints, units: Units, size: int, seed: int, advance: Advance
) -> Arrays:
    table, starts = spread_uses(corpus, word_ids, units, size, seed, advance)
    return {"word_ids": word_ids, "uses": table, "starts": starts, **units._asdict()}
