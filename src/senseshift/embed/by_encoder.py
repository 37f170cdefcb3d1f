"""An encoder's vectors for the table of uses."""

from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from senseshift.corpus.encoded import Corpus
from senseshift.corpus.passages import passages_at, read_passages
from senseshift.embed.encoders.encoder import Encoder
from senseshift.embed.shelf import VectorShelf, encode, keys_of, shelf_in
from senseshift.options.reading import Reading
from senseshift.runtime.arrays import Bools, Floats, Ints
from senseshift.runtime.checkpoints import Arrays, Runtime, Step, run_steps, save_arrays
from senseshift.runtime.resources import mapped_zeros
from senseshift.runtime.workers import Advance
from senseshift.stats.samples import places, runs
from senseshift.uses.table import Uses, Vectors

BLOCKS, BLOCK_TOKENS = 8, (4000, 30_000)
"""Even a small job is shared among the cores."""
BYSTANDERS, BYSTANDER_USES = 20_000, 8
PROBED_PASSAGES = 1000


@dataclass(frozen=True)
class EncodedVectors(Vectors):
    """A byte a number. The uses that were not asked for share the first slot, which has zeros."""

    @cached_property
    def _arrays(self) -> dict[str, NDArray[Any]]:
        return {name: self.stored[name] for name in ("slots", "bytes", "scales", "forms")}

    def of(self, uses: Uses, rows: Ints) -> Floats:
        slots = self._arrays["slots"][rows]
        return np.asarray(self._arrays["bytes"][slots] * self._arrays["scales"][slots, None])

    def forms(self, rows: Ints) -> Ints:
        return np.asarray(self._arrays["forms"][self._arrays["slots"][rows]])

    def has(self, rows: Ints) -> Bools:
        return np.asarray(self._arrays["scales"][self._arrays["slots"][rows]] > 0)


@dataclass(frozen=True)
class _Source:
    """What a task needs to read the passages that hold some tokens."""

    corpus: Corpus
    reading: Reading

    def keys_and_forms(self, positions: Ints) -> Ints:
        passages = read_passages(self.corpus, positions, self.reading)
        return np.column_stack([keys_of(passages), passages.forms])

    def encode(
        self, positions: Ints, new: Bools, encoder: Encoder, size: float, advance: Advance
    ) -> Arrays:
        whole = read_passages(self.corpus, positions, self.reading)  # as their keys were
        return encode(whole.take(new), encoder, lambda share: advance(share * size))


def tokens_to_read(uses: Uses, words: Ints) -> Ints:
    """For the first of these words, for the first two, and so on. A passage is read once."""
    first, end = passages_at(uses.corpus, uses.positions[uses.rows(words)])
    new = np.unique(first, return_index=True)[1]
    owners = np.searchsorted(np.cumsum(uses.sizes[words]), new, side="right")
    return np.bincount(owners, end[new] - first[new], len(words)).cumsum().astype(np.int64)


def share_to_encode(
    uses: Uses, words: Ints, encoder: Encoder, reading: Reading, work: Path
) -> float:
    """Of these words' passages, by a sample: the share with a use that the working files lack."""
    positions = uses.positions[uses.rows(words)]
    first = passages_at(uses.corpus, positions)[0]
    passages = np.unique(first)
    probed = np.isin(first, passages[:: 1 + len(passages) // PROBED_PASSAGES])
    keys = keys_of(read_passages(uses.corpus, positions[probed], reading))
    lacking = ~VectorShelf(encoder, shelf_in(work, encoder).finished()).has(keys)
    return len(np.unique(first[probed][lacking])) / len(np.unique(first[probed]))


def with_bystanders(uses: Uses, words: Ints) -> Ints:
    """These words' rows, and a few of the other common words' that lie in the same passages.

    Those cost next to nothing, and show which words are near in meaning.
    """
    rows = uses.rows(words)
    others = uses.rows(np.setdiff1d(np.arange(min(len(uses.sizes), BYSTANDERS)), words))
    read, beside = (passages_at(uses.corpus, uses.positions[own])[0] for own in (rows, others))
    others = others[np.isin(beside, read, kind="sort")]
    turns = places(uses.stored["depths"][others], np.searchsorted(uses.starts, others, "right"))
    return np.sort(np.append(rows, others[turns < BYSTANDER_USES]))


def encode_uses(
    uses: Uses, rows: Ints, encoder: Encoder, reading: Reading, runtime: Runtime
) -> EncodedVectors:
    workers, source, positions = (
        runtime.workers,
        _Source(uses.corpus, reading),
        uses.positions[rows],
    )
    blocks, sizes = _blocks(*passages_at(uses.corpus, positions))
    workers.stage("Reading passages")
    tasks = (partial(source.keys_and_forms, positions[block]) for block in blocks)
    keys, forms = np.concatenate(list(workers.run(tasks))).T

    place = shelf_in(runtime.work, encoder)
    kept, steps = place.finished(), []
    lacking, ends = ~VectorShelf(encoder, kept).has(keys), np.cumsum(list(map(len, blocks)))
    for block, tokens, end in zip(blocks, sizes, ends, strict=True):
        own = slice(end - len(block), end)
        if (new := lacking[own]).any():
            size = tokens * new.mean()
            work = partial(source.encode, positions[block], new, encoder, size)
            steps.append(Step(place.step(keys[own][new]), work, size))
    if steps:
        encoder.load(workers)
    shelf = VectorShelf(encoder, kept + run_steps("Encoding passages", steps, workers))

    def gather(folder: Path) -> None:
        """In the order of the table, so that a word's uses are read at one go."""
        order, count = 1 + np.concatenate(blocks), 1 + len(rows)
        numbers = mapped_zeros(folder / "bytes.npy", np.int8, (count, shelf.width))
        scales, written = np.zeros(count, np.float32), np.zeros(count, np.uint64)
        scales[order], written[order] = shelf.fetch(keys, numbers, order), forms
        slots = np.zeros(len(uses.positions), np.int32)
        slots[rows] = np.arange(1, count)
        save_arrays(folder, {"slots": slots, "scales": scales, "forms": written})

    (stored := uses.stored.then("vectors", rows, keys, encoder.identity())).fill(gather)
    return EncodedVectors(stored)


def _blocks(first: Ints, end: Ints) -> tuple[list[Ints], Ints]:
    """From each use's passage, each block's uses and tokens. Like lengths make full batches."""
    _, distinct, holders = np.unique(first, return_index=True, return_inverse=True)
    lengths, numbers = (end - first)[distinct], np.zeros(len(distinct), np.int64)
    size = np.clip(lengths.sum() // BLOCKS, *BLOCK_TOKENS)
    order = np.argsort(lengths, kind="stable")
    numbers[order] = runs(np.cumsum(lengths[order]) // size)
    order = np.argsort(numbers[holders], kind="stable")
    blocks: list[Ints] = np.split(order, np.flatnonzero(np.diff(numbers[holders][order])) + 1)
    return blocks, np.bincount(numbers, lengths)
