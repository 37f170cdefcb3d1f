"""Static vectors pooled from an encoder (Bommasani, Davis and Cardie 2020)."""

from functools import partial
from pathlib import Path

import numpy as np

from senseshift.corpus.encoded import Corpus, Part
from senseshift.corpus.occurrences import Occurrences, Units, random_keys, sample_occurrences
from senseshift.corpus.quotes import quote
from senseshift.options.encoder import Pooling
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.checkpoints import Arrays, Checkpoint, Runtime, Step, run_steps, save_arrays
from senseshift.runtime.workers import Advance, Workers
from senseshift.spaces.encoders.encoder import Encoder

BLOCK_USES = 2000


def pooled_vectors(
    part: Part, word_ids: Ints, encoder: Encoder, options: Pooling, seed: int,
    runtime: Runtime,
) -> Floats:  # fmt: skip
    """Each word encoded alone, or else the mean over a random sample of its uses."""
    after = runtime.checkpoint("text", part.corpus.digest)
    uses = None
    if options.contexts:
        uses = _sampled(part, word_ids, options.contexts, after, runtime.workers)
    start = after.then("encoder", encoder.identity(), seed, word_ids)
    size = max(1, BLOCK_USES // max(options.contexts, 1))
    steps = []
    for first in range(0, len(word_ids), size):
        rows = range(first, min(first + size, len(word_ids)))
        if uses is None:
            words = [part.corpus.words[word] for word in word_ids[rows]]
            compute = partial(_alone, words, encoder, options)
        else:
            compute = partial(_in_context, part.corpus, uses, rows, seed, encoder, options)
        steps.append(Step(start.then("encoded", first), compute, len(rows)))
    return np.concatenate(
        [done["vectors"] for done in run_steps("Encoding", steps, runtime.workers)]
    )


def _sampled(
    part: Part, word_ids: Ints, contexts: int, after: Checkpoint, workers: Workers
) -> Checkpoint:
    """Enough uses to choose `contexts` from."""
    spans = np.column_stack([part.spans, np.arange(len(part.spans))])
    units = Units(spans, *np.zeros((3, len(spans)), np.int64))

    def write(folder: Path) -> None:
        uses = sample_occurrences(
            part.corpus, word_ids, units, 20 + 2 * contexts, folder / "uses.npy", workers
        )
        save_arrays(folder, {"starts": uses.starts})

    (stored := after.then("uses", word_ids, contexts)).fill(write)
    return stored


def _alone(words: list[str], encoder: Encoder, options: Pooling, advance: Advance) -> Arrays:
    return {"vectors": encoder.embed([("", word, "") for word in words], options.pooling, advance)}


def _in_context(
    corpus: Corpus, stored: Checkpoint, rows: range, seed: int, encoder: Encoder, options: Pooling,
    advance: Advance,
) -> Arrays:  # fmt: skip
    uses = Occurrences(stored["uses"], stored["starts"])
    found = (uses.of(row)[0] for row in rows)
    chosen = [
        positions[np.argsort(random_keys(positions, seed))[: options.contexts]]
        for positions in found
    ]
    sizes = np.array([len(positions) for positions in chosen])
    quotes = quote(corpus, np.concatenate(chosen)).rows()
    vectors = encoder.embed(quotes, options.pooling, lambda n: advance(n * len(rows) / len(quotes)))
    sums = np.add.reduceat(vectors, np.cumsum(sizes) - sizes)
    return {"vectors": (sums / sizes[:, None]).astype(np.float32)}
