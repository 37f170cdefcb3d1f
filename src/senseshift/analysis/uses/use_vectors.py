"""The sampled uses of the scored words as vectors, made from the words around them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from senseshift.analysis.uses.sampled import SampledUses, TestableUses
from senseshift.change.contexts import rarity_weights
from senseshift.change.inference.drift import drift_sums, drift_vectors
from senseshift.change.inference.effects import CONTEXTS
from senseshift.change.inference.samples import Sample, by_unit
from senseshift.change.use_vectors import Contexts, use_vectors
from senseshift.corpus.encoded import Part
from senseshift.corpus.occurrences import Units, sample_occurrences
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.checkpoints import Arrays, Runtime, save_arrays
from senseshift.runtime.simd import aligned
from senseshift.runtime.workers import Advance, Workers
from senseshift.spaces.space import Space

DRIFT_WORDS = 2000
BLOCK_USES = 200_000


@dataclass(frozen=True)
class UseVectors(TestableUses):
    window: int
    scale = CONTEXTS

    @cached_property
    def contexts(self) -> Contexts:
        corpus, stored = self.corpus, self.stored
        return Contexts(
            corpus.tokens, corpus.sentence_starts, stored["rows"], stored["vectors"], self.window
        )

    @cached_property
    def vocabulary(self) -> tuple[list[str], Floats]:
        """The context words in the order of their rows, and their frequencies in all the text."""
        return [self.corpus.words[w] for w in self.stored["context_ids"]], self.stored["overall"]

    def read(self, uses: SampledUses, rows: Ints) -> tuple[Floats, Ints]:
        """The vectors of another sample's uses. Their forms are all alike: none is looked at."""
        return use_vectors(self.contexts, uses.occurrences.table[rows, 0]), np.zeros_like(rows)

    def sample(self, word: int) -> Sample:
        positions, units = self.occurrences.of(word)
        vectors = use_vectors(self.contexts, positions)
        return by_unit(vectors, units, *self.units[1:])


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
        "context_ids": context_ids,
        "overall": counts.sum(axis=0) / tokens,
        "rows": rows,
        "vectors": aligned(np.asarray(pooled.matrix * weights[:, None])),
        "frequencies": (counts / [[part.token_count] for part in parts]).astype(np.float32),
        **units._asdict(),
    }

    def write(folder: Path) -> None:
        path = folder / "uses.npy"
        found = sample_occurrences(corpus, word_ids, units, size, path, runtime.workers)
        save_arrays(folder, arrays | {"starts": found.starts})

    stored = runtime.checkpoint("uses", corpus.digest, window, size, *arrays.values())
    stored.fill(write)
    return UseVectors(corpus, stored, len(parts), BLOCK_USES, window)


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
