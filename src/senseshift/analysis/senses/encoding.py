"""Has an encoder read the sampled uses, a passage at a time, and keeps the vectors on disk."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from senseshift.analysis.uses.sampled import SampledUses
from senseshift.corpus.encoded import Corpus
from senseshift.corpus.passages import passage_starts, read_passages
from senseshift.options.reading import Reading
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.checkpoints import Arrays, Checkpoint, Runtime, Step, run_steps
from senseshift.runtime.workers import Advance
from senseshift.spaces.encoders.encoder import Encoder

BLOCK_TOKENS = 30_000


@dataclass(frozen=True)
class EncodedUses:
    """`stored` has each use's block, and its row in that."""

    blocks: Sequence[Checkpoint]
    stored: Checkpoint

    def read(self, uses: SampledUses, rows: Ints) -> tuple[Floats, Ints]:
        """These uses' vectors and written forms. No file stays mapped, so memory stays small."""
        blocks, places = self.stored["places"][rows].T
        order = np.argsort(blocks, kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(blocks[order])) + 1)
        vectors, forms = (
            np.concatenate([self.blocks[blocks[g[0]]][name][places[g]] for g in groups])
            for name in ("vectors", "forms")
        )
        return vectors[np.argsort(order)].astype(np.float32), forms[np.argsort(order)]


def encode_uses(
    uses: SampledUses, groups: Sequence[Ints], encoder: Encoder, reading: Reading,
    runtime: Runtime,
) -> EncodedUses:  # fmt: skip
    """Each group of words has blocks of its own, so that a new word in one spares the others."""
    corpus, starts = uses.corpus, passage_starts(uses.corpus)
    spelling = [reading.pretokenized, reading.keep_case, reading.fold_historical]
    start = runtime.checkpoint("encoder", encoder.identity(), corpus.digest, spelling)
    (divided := start.then("index", "passages")).keep(lambda: {"starts": starts})
    steps, places = list[Step](), np.zeros((len(uses.occurrences.table), 2), np.int32)
    for rows in map(uses.rows, filter(len, groups)):
        positions = uses.occurrences.table[rows, 0]
        for block, tokens in _blocks(np.searchsorted(starts, positions, side="right") - 1, starts):
            places[rows[block], 0], places[rows[block], 1] = len(steps), np.arange(len(block))
            work = partial(_encode, corpus, divided, positions[block], tokens, encoder, reading)
            steps.append(Step(start.then("encoded", positions[block]), work, tokens))
    if not all(step.checkpoint.done for step in steps):
        encoder.load(runtime.workers)
    blocks = run_steps("Encoding passages", steps, runtime.workers)
    (index := start.then("index", uses.stored, *groups)).keep(lambda: {"places": places})
    return EncodedUses(blocks, index)


def _blocks(passages: Ints, starts: Ints) -> list[tuple[Ints, int]]:
    """The uses in each block, and its tokens. Passages of like length make full batches."""
    distinct, holders = np.unique(passages, return_inverse=True)
    lengths, numbers = np.diff(starts)[distinct], np.zeros(len(distinct), np.int64)
    order = np.argsort(lengths, kind="stable")
    numbers[order] = np.cumsum(lengths[order]) // BLOCK_TOKENS
    uses = np.argsort(numbers[holders], kind="stable")
    blocks = np.split(uses, np.flatnonzero(np.diff(numbers[holders][uses])) + 1)
    return list(zip(blocks, np.bincount(numbers, lengths).astype(int).tolist(), strict=True))


def _encode(
    corpus: Corpus, divided: Checkpoint, positions: Ints, tokens: int, encoder: Encoder,
    reading: Reading, advance: Advance,
) -> Arrays:  # fmt: skip
    passages = read_passages(corpus, divided["starts"], positions, reading)
    vectors = encoder.embed_passages(passages, lambda n: advance(n * tokens / len(passages.texts)))
    return {"vectors": vectors.astype(np.float16), "forms": passages.forms}
