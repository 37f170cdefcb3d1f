"""The training text: sentences whose words are tagged with senses, and pairs of uses."""

import json
import lzma
import random
import zlib
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

HELD_BACK = 20  # one document in so many
CONTEXT_WORDS, CONTEXT_CHARACTERS = 9, 70


class Tag(NamedTuple):
    start: int
    end: int
    lemma: str
    sense: str


class Sentence(NamedTuple):
    text: str
    tags: list[Tag]


class Pair(NamedTuple):
    """An English use and one in another language, and whether they mean the same."""

    uses: list[Sentence]
    same: bool


def rows(path: Path) -> list[dict[str, Any]]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def senses_by_lemma(folder: Path) -> dict[str, list[str]]:
    """Only the lemmas with several senses: the others leave nothing to learn from context."""
    words = rows(folder / "wordnet-words.jsonl.xz")
    return {word["lemma"]: word["senses"] for word in words if len(word["senses"]) > 1}


def tagged_sentences(folder: Path) -> tuple[list[Sentence], list[Sentence]]:
    """Those to train on, and those of the SemCor documents that are held back."""
    training, held_back = list[Sentence](), list[Sentence]()
    for name in ("semcor", "wordnet-examples"):
        for row in rows(folder / f"{name}.jsonl.xz"):
            held = name == "semcor" and zlib.crc32(row["document"].encode()) % HELD_BACK == 0
            sentence = Sentence(row["text"], [Tag(*tag) for tag in row["tags"]])
            (held_back if held else training).append(sentence)
    return training, held_back


def one_pass(
    sentences: list[Sentence], senses: dict[str, list[str]], enough: int, draw: random.Random
) -> list[Sentence]:
    """In random order, each sentence that has a sense which was not yet met often enough."""
    met, kept = Counter[str](), []
    for sentence in draw.sample(sentences, len(sentences)):
        own = [tag.sense for tag in sentence.tags if tag.lemma in senses]
        if any(met[sense] < enough for sense in own):
            met.update(own)
            kept.append(sentence)
    return draw.sample(kept, len(kept))


def pairs_across_languages(folder: Path) -> list[Pair]:
    return [
        Pair([_cropped(**use) for use in row["uses"]], row["same"])
        for row in rows(folder / "am2ico.jsonl.xz")
    ]


def _cropped(before: str, form: str, after: str) -> Sentence:
    before = " ".join(before.split()[-CONTEXT_WORDS:])[-CONTEXT_CHARACTERS:] + " "
    after = " " + " ".join(after.split()[:CONTEXT_WORDS])[:CONTEXT_CHARACTERS]
    return Sentence(before + form + after, [Tag(len(before), len(before + form), "", "")])
