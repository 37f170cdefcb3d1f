"""Finds out which language a corpus is in."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from senseshift.corpus.encoded import Part

SAMPLES, SAMPLE_TOKENS = 200, 40


class Language(NamedTuple):
    code: str
    share: float | None = None
    """Of the text, if the language was found from it and not given."""


def find_language(parts: Sequence[Part]) -> Language:
    """Stretches from all over each part vote."""
    import py3langid  # it takes a second to load

    votes = Counter[str]()
    for part in parts:
        corpus, (starts, ends) = part.corpus, part.spans.T
        reached = np.cumsum(ends - starts)
        places = np.linspace(0, reached[-1], -(-SAMPLES // len(parts)), False, dtype=np.int64)
        spans = np.searchsorted(reached, places, side="right").clip(max=len(ends) - 1)
        for first in ends[spans] - (reached[spans] - places):
            words = (corpus.words[word] for word in corpus.tokens[first : first + SAMPLE_TOKENS])
            votes[py3langid.classify(" ".join(word.partition("_")[0] for word in words))[0]] += 1
    code, count = votes.most_common(1)[0]
    return Language(code, count / votes.total())
