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


def key_words(collocates: Ints, bags: Ints, words: Sequence[str], frequencies: Floats) -> list[int]:
    """The best collocates. If they are too few, the rarest words of the first `bags` stand in."""
    spare = (
        sorted(bag[bag >= 0].tolist(), key=frequencies.__getitem__) for bag in bags[:NAME_WORDS]
    )
    rows = [*collocates[collocates >= 0].tolist(), *(bag[0] for bag in spare if bag)]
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
