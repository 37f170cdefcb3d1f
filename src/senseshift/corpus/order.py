"""Tells whether a text's sentences were shuffled, as they are in many licensed corpora."""

import numpy as np

from senseshift.corpus.encoded import Part

PAIRS, OPENING, LONGEST = 2000, 2, 100
COHESION = 1.3
"""Sentences in their order share at least so many times the rarer words that distant ones do."""


def is_shuffled(part: Part) -> bool:
    corpus, (starts, ends) = part.corpus, part.spans.T
    bounds = np.searchsorted(corpus.sentence_starts, np.column_stack([starts, ends]))
    sentences = np.concatenate([np.arange(first, end - 1) for first, end in bounds])
    some = sentences[:: 1 + len(sentences) // PAIRS]
    counts = np.sort(part.counts)
    rarer = part.counts <= counts[np.searchsorted(counts.cumsum(), counts.sum() / 3)]

    def words(sentence: int) -> set[int]:
        """Without its first ones, which a list in alphabetical order shares too."""
        tokens = corpus.tokens[slice(*corpus.sentence_starts[sentence : sentence + 2])]
        return set((own := tokens[OPENING:LONGEST])[rarer[own]].tolist())

    own, following = ([words(sentence + step) for sentence in some] for step in (0, 1))
    distant = following[len(some) // 2 :] + following[: len(some) // 2]
    near, far = (
        sum(len(one & other) for one, other in zip(own, others, strict=True))
        for others in (following, distant)
    )
    return near < COHESION * far
