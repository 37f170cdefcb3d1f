"""For each sense, the corpus's words that are nearest to it in meaning."""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, takewhile
from operator import eq
from typing import NamedTuple

import numpy as np

from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.workers import Workers

LISTED, TRIED, BLOCK = 5, 24, 512
LEAST_COSINE = 0.3
CONTRAST = 0.4
"""A word that is also near the word's other senses says less about this one."""
STEM, ENDING = 3, 3
"""Words that share so many letters, and then differ in no more than so many, are one lemma."""
_NO_VOWELS = str.maketrans("", "", "aeiouy")


class SenseCentres(NamedTuple):
    """A row for each sense. A word's senses are adjacent."""

    words: Sequence[str]
    classes: Ints
    centres: Floats

    @classmethod
    def joined(cls, parts: Sequence["SenseCentres"]) -> "SenseCentres":
        words, classes, centres = zip(*parts, strict=True)
        return cls(list(chain(*words)), np.concatenate(classes), np.concatenate(centres))

    def among(self, words: Container[str]) -> "SenseCentres":
        rows = [row for row, word in enumerate(self.words) if word in words]
        return SenseCentres(
            [self.words[row] for row in rows], self.classes[rows], self.centres[rows]
        )


def near_words(asking: SenseCentres, offered: SenseCentres, workers: Workers) -> list[list[str]]:
    """Best first, of the sense's own word class, and with one form of each lemma."""
    centres = asking.centres.astype(np.float32)
    _, words, sizes = np.unique(asking.words, return_inverse=True, return_counts=True)
    np.add.at(sums := np.zeros((len(sizes), centres.shape[1]), np.float32), words, centres)
    others = (sums[words] - centres) / np.maximum(sizes[words] - 1, 1)[:, None].astype(np.float32)
    wanted, found = centres - CONTRAST * others, [list[str]() for _ in centres]
    for word_class in np.intersect1d(asking.classes, offered.classes):
        rows, alike = (np.flatnonzero(own.classes == word_class) for own in (asking, offered))
        nearest = partial(_nearest, offered.centres[alike].astype(np.float32), wanted, centres)
        blocks = np.array_split(rows, 1 + len(rows) // BLOCK)
        for row, best in zip(rows.tolist(), chain(*workers.map_here(nearest, blocks)), strict=True):
            names = (offered.words[n] for n in alike[best].tolist())
            found[row] = list(distinct_lemmas(chain([asking.words[row]], names)))[1 : 1 + LISTED]
    return found


def _nearest(candidates: Floats, wanted: Floats, centres: Floats, rows: Ints) -> list[Ints]:
    fits, count = wanted[rows] @ candidates.T, min(TRIED, len(candidates))
    best = np.argpartition(-fits, count - 1)[:, :count]
    order = np.argsort(-np.take_along_axis(fits, best, 1), kind="stable")
    best = np.take_along_axis(best, order, 1)
    close = (candidates[best] @ centres[rows, :, None])[..., 0] >= LEAST_COSINE
    return list(map(np.extract, close, best))


def distinct_lemmas(words: Iterable[str]) -> Iterator[str]:
    """The first form of each of the first few."""
    kept: list[str] = []
    for word in words:
        if not any(_one_lemma(word, other) for other in kept):
            kept.append(word)
            yield word
        if len(kept) > LISTED:
            return


def _one_lemma(word: str, other: str) -> bool:
    if word[0] != other[0]:
        return False
    shared = sum(1 for _ in takewhile(bool, map(eq, word, other)))
    shorter = min(len(word), len(other))
    by_ending = shared == shorter or (shared >= STEM and shorter - shared <= ENDING)
    return by_ending or _by_vowels(word, other)


def _by_vowels(*words: str) -> bool:
    """As in held and holding: the same consonants, but for a short ending."""
    fewer, more = sorted((word[1:].translate(_NO_VOWELS) for word in words), key=len)
    return bool(fewer) and more.startswith(fewer) and len(more) - len(fewer) < ENDING
