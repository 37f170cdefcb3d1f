"""How well an encoder knows the text: can it tell a hidden word from its context?"""

from functools import partial
from itertools import product

import numpy as np

from senseshift.corpus.passages import Passages, passage_starts, read_passages
from senseshift.embed.encoders.encoder import Encoder
from senseshift.options.reading import Reading
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.checkpoints import Arrays, Runtime, Step, run_steps
from senseshift.runtime.errors import note
from senseshift.runtime.workers import Advance
from senseshift.spaces.algebra.nearest import unit_rows
from senseshift.uses.table import Uses, Vectors

UNFAMILIAR, FEWEST_WORDS = 0.35, 20


def familiarity(
    uses: Uses,
    vectors: Vectors,
    words: Ints,
    encoder: Encoder,
    reading: Reading,
    runtime: Runtime,
) -> float | None:
    """The first and the last use of each word are hidden, and set against every word's mean use.

    1 if the right word is always the nearest, and 0 if it does no better than chance.
    """
    starts, steps = uses.starts, []
    if len(words := words[uses.sizes[words] > 2]) < FEWEST_WORDS:
        return None
    for rows in (starts[words], starts[words + 1] - 1):
        positions = uses.positions[rows]
        work = partial(_hidden, uses, positions, encoder, reading)
        steps.append(Step(vectors.stored.then("hidden", positions), work, len(words)))
    done = run_steps("Trying the encoder", steps, runtime.workers)
    means = [own[1:-1].mean(axis=0) for _, own in vectors.by_word(uses, words)]
    centres, found = _standard(np.array(means)), 0.0
    for way in zip(*(step["vectors"] for step in done), strict=True):
        cosines = np.array([_standard(rows) @ centres.T for rows in way])
        found = max(
            found, float(np.sign(np.einsum("kii->ki", cosines)[:, :, None] - cosines).mean())
        )
    if found < UNFAMILIAR:
        note(
            f"The encoder {encoder.settled.encoder} hardly knows this text: it tells hidden words "
            f"from their contexts with a skill of {found:.2f}, where 0 is chance and {UNFAMILIAR} "
            "the least to trust. Its senses may be noise, and its votes count for little. "
            "Check --language, give running text "
            "rather than lemmas, or name an --encoder that was trained on such text."
        )
    return found


def _standard(rows: Floats) -> Floats:
    return unit_rows((rows - rows.mean(axis=0)) / (rows.std(axis=0) + 1e-6))


def _hidden(
    uses: Uses, positions: Ints, encoder: Encoder, reading: Reading, advance: Advance
) -> Arrays:
    """The vector of each stand-in for the word, and that of the passage without it.

    The best way counts, since an encoder that was tuned on sentences has forgotten its mask.
    """
    found = read_passages(uses.corpus, passage_starts(uses.corpus), positions, reading)
    places = zip(found.holders, found.spans, strict=True)
    sides = [(found.texts[at][:start], found.texts[at][end:]) for at, (start, end) in places]
    texts, spans, ways = [], [], (*encoder.model.stand_ins, "")
    for word, (before, after) in product(ways, sides):
        texts.append(before + word + after)
        spans.append((len(before), len(before + word)) if word else (0, len(texts[-1])))
    hidden = Passages(texts, np.arange(len(texts)), np.array(spans), found.forms)
    vectors = encoder.embed(hidden, lambda share: advance(share * len(positions)))
    return {"vectors": vectors.reshape(len(ways), len(sides), -1)}
