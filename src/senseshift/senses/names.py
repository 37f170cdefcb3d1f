"""A short name for each sense, from the words that go with it."""

from collections.abc import Sequence

import numpy as np

from senseshift.runtime.arrays import Floats, Ints

NAME_WORDS, GRAMMATICAL = 3, 0.0007
"""A word more frequent than this says little of a meaning, unless it makes a phrase."""
OWN_PHRASE, OTHERS_PHRASE = 0.6, 0.2


def set_phrase(word: str, own: Ints, others: Ints, words: Sequence[str]) -> str:
    """The word with a neighbour that most of a sense's uses have, and few of the other uses.

    The arrays have the row of the word before and of the word after each use, or −1.
    """
    phrase = [word]
    for side in (0, 1) if len(others) else ():
        neighbors, counts = np.unique(own[:, side], return_counts=True)
        best = neighbors[counts.argmax()]
        typical = best >= 0 and counts.max() >= OWN_PHRASE * len(own)
        if typical and np.mean(others[:, side] == best) <= OTHERS_PHRASE:
            phrase.insert(side * len(phrase), words[best])
    return " ".join(phrase) if len(phrase) > 1 else ""


def rarest(bags: Ints, frequencies: Floats) -> Ints:
    """The rarest word in each row of context words, or −1."""
    places = np.where(bags < 0, np.inf, frequencies[bags]).argmin(axis=1)
    return np.asarray(bags[np.arange(len(bags)), places])


def key_words(candidates: Sequence[int], words: Sequence[str], frequencies: Floats) -> list[int]:
    """The first few that are no grammatical words, if there are any such."""
    rows = [row for row in candidates if row >= 0]
    lexical = [row for row in rows if frequencies[row] < GRAMMATICAL and words[row][0].isalpha()]
    return list(dict.fromkeys(lexical or rows))[:NAME_WORDS]


def sense_names(word: str, phrases: Sequence[str], keys: Sequence[Sequence[str]]) -> list[str]:
    """Such as "in uniform: men, women, serve". No two of a word's names are alike."""
    names = [
        ": ".join(filter(None, (phrase, ", ".join(words)))) or word
        for phrase, words in zip(phrases, keys, strict=True)
    ]
    return [
        f"{name} ({number + 1})" if name in names[:number] else name
        for number, name in enumerate(names)
    ]
