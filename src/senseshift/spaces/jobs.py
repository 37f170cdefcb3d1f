"""Makes spaces from parts of a corpus, with whichever model is asked for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from senseshift.corpus.encoded import Part
from senseshift.options.reading import Reading
from senseshift.options.training import Training
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.errors import InputError
from senseshift.runtime.workers import Advance
from senseshift.spaces.algebra.matrices import Matrix
from senseshift.spaces.counts.designs import Named, train_counts
from senseshift.spaces.counts.glove import train_glove
from senseshift.spaces.space import Space
from senseshift.spaces.word2vec.trainer import train_word2vec

Trainer = Callable[[Part, Ints, Training, int, Advance], Floats | Named]
"""Takes a part, the words to keep, the options and a number of threads. Advances by tokens."""

TRAINERS: dict[str, Trainer] = {
    "skipgram": train_word2vec,
    "cbow": train_word2vec,
    "glove": train_glove,
    "counts": train_counts,
}


@dataclass(frozen=True)
class Job:
    """One space to train. Its options leave nothing open but what the model itself chooses."""

    part: Part
    word_ids: Ints
    training: Training
    reading: Reading

    def run(self, threads: int, advance: Advance) -> Space:
        training = self.training.settled()
        made = TRAINERS[training.model](self.part, self.word_ids, training, threads, advance)
        return self.space(*made) if isinstance(made, Named) else self.space(made)

    def space(self, matrix: Matrix, columns: Sequence[str] | None = None) -> Space:
        """The job's words with these vectors."""
        part, training = self.part, self.training.settled()
        record = {
            "settings": self.reading.record() | training.record(),
            "documents": len(part.documents),
            "tokens": part.token_count,
        }
        words = [part.corpus.words[word] for word in self.word_ids]
        return Space(words, matrix, part.counts[self.word_ids], record, columns)


def vocabulary(part: Part, min_count: int | None, always: Sequence[str] = ()) -> Ints:
    """The words with enough uses, most frequent first. Those in `always` need only one."""
    counts, index, words = part.counts, part.corpus.index, part.corpus.words
    keep = counts >= (min_count or 1)
    named = [index[word] for word in always if word in index]
    keep[named] = counts[named] > 0
    if not keep.any():
        raise InputError(
            f"No word in {part.label} has the {min_count} uses that --min-count asks for: the "
            f"most is {counts.max()}. Lower --min-count, or give more text."
        )
    # Ties go by spelling, so that text outside the part has no say in the order.
    ids = np.array(sorted(np.flatnonzero(keep).tolist(), key=words.__getitem__))
    return ids[np.argsort(-counts[ids], kind="stable")]
