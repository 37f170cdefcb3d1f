"""The sampled uses of the scored words as vectors, in a form that any worker can open."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from senseshift.change.contexts import Contexts, rarity_weights, use_vectors
from senseshift.change.inference.drift import drift_sums, drift_vectors
from senseshift.change.inference.samples import Sample, by_unit
from senseshift.corpus.encoded import Corpus, Part
from senseshift.corpus.occurrences import Occurrences, Units, sample_occurrences
from senseshift.runtime.arrays import Bools, Floats, Ints
from senseshift.runtime.checkpoints import Arrays, Checkpoint, Runtime, Step, run_steps, save_arrays
from senseshift.runtime.workers import Advance, Workers
from senseshift.spaces.space import Space

DRIFT_WORDS = 2000
BLOCK_USES, BLOCK_WORDS = 200_000, 1000


@dataclass(frozen=True)
class UseVectors:
    """Words go by their number in the list that was sampled."""

    corpus: Corpus
    stored: Checkpoint
    window: int
    period_count: int

    def __reduce__(self) -> tuple[Any, ...]:
        return UseVectors, (self.corpus, self.stored, self.window, self.period_count)

    @cached_property
    def word_ids(self) -> Ints:
        return self.stored["word_ids"]

    @cached_property
    def occurrences(self) -> Occurrences:
        return Occurrences(self.stored["uses"], self.stored["starts"])

    @cached_property
    def units(self) -> Units:
        return Units(*(self.stored[name] for name in Units._fields))

    @cached_property
    def contexts(self) -> Contexts:
        corpus, stored = self.corpus, self.stored
        return Contexts(
            corpus.tokens, corpus.sentence_starts, stored["rows"], stored["vectors"], self.window
        )

    def sample(self, word: int) -> Sample:
        positions, units = self.occurrences.of(word)
        vectors = use_vectors(self.contexts, positions)
        return by_unit(vectors, units, *self.units[1:])

    def blocks(self, words: Ints) -> list[Ints]:
        """Runs of words that take about equally long."""
        costs = np.maximum(np.diff(self.occurrences.starts)[words], BLOCK_USES // BLOCK_WORDS)
        return np.split(words, np.flatnonzero(np.diff(np.cumsum(costs) // BLOCK_USES)) + 1)

    def run(
        self, stage: str, work: Callable[..., Arrays], words: Ints, workers: Workers,
        *shared: Any, each: Sequence[Ints | Bools] = (),
    ) -> Callable[[str], Any]:  # fmt: skip
        """Call `work(uses, block, *shared, *each, advance)` for blocks of words.

        The arrays in `each` have a value for every sampled word, and `work` gets its block's.
        Returns a function that gives the blocks' arrays of one name, joined.
        """
        steps = []
        for block in self.blocks(words):
            inputs = block, *shared, *(values[block] for values in each)
            checkpoint = self.stored.then(work.__name__.strip("_"), *inputs)
            steps.append(Step(checkpoint, partial(work, self, *inputs), len(block)))
        done = run_steps(stage, steps, workers)
        return lambda name: np.concatenate([checkpoint[name] for checkpoint in done])


def find_uses(
    parts: Sequence[Part], words: Sequence[str], units: Units, pooled: Space,
    window: int, size: int, runtime: Runtime,
) -> UseVectors:  # fmt: skip
    """Sample about `size` uses of each word in each period. `pooled` has the context words."""
    corpus, tokens = parts[0].corpus, sum(part.token_count for part in parts)
    word_ids, context_ids = (
        np.array([corpus.index[word] for word in some], np.int64) for some in (words, pooled.words)
    )
    rows = np.full(len(corpus.words), -1, np.int32)
    rows[context_ids] = np.arange(len(context_ids))
    counts = np.array([part.counts[context_ids] for part in parts])
    weights = rarity_weights(counts.sum(axis=0) / tokens).astype(np.float32)
    arrays = {
        "word_ids": word_ids,
        "rows": rows,
        "vectors": np.asarray(pooled.matrix * weights[:, None]),
        "frequencies": (counts / [[part.token_count] for part in parts]).astype(np.float32),
        **units._asdict(),
    }

    def write(folder: Path) -> None:
        advance = runtime.workers.stage("Finding uses", tokens)
        found = sample_occurrences(corpus, word_ids, units, size, folder / "uses.npy", advance)
        save_arrays(folder, arrays | {"starts": found.starts})

    stored = runtime.checkpoint("uses", corpus.digest, window, size, *arrays.values())
    stored.fill(write)
    return UseVectors(corpus, stored, window, len(parts))


def measure_drift(uses: UseVectors, words: Ints, workers: Workers) -> Floats:
    """Each period's drift, from the first of these words, which should be the most frequent."""
    sums = uses.run("Measuring drift", _drift, words[:DRIFT_WORDS], workers)("sums")
    return drift_vectors(sums.sum(axis=0))


def _drift(uses: UseVectors, block: Ints, advance: Advance) -> Arrays:
    sums = np.zeros((1, uses.period_count, 2 * uses.contexts.vectors.shape[1] + 2))
    for word in block:
        # A new mix of strata is no drift: taking it out would set the periods apart within each.
        for stratum in uses.sample(word).by_stratum():
            sums += drift_sums(*stratum.period_means(uses.period_count))
        advance(1)
    return {"sums": sums}
