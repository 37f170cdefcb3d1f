"""Reads lists of words, such as targets and landmarks."""

import os
from collections.abc import Iterable
from pathlib import Path

from senseshift.corpus.files import open_text
from senseshift.corpus.tokenizer import normalize
from senseshift.errors import InputError
from senseshift.options.reading import Reading

WordList = str | os.PathLike[str] | Iterable[str]


def read_words(source: WordList, reading: Reading) -> list[str]:
    """Distinct words, spelled as the corpus spells them, from a list or a file with one a line."""
    if isinstance(source, str | os.PathLike):
        with open_text(Path(source)) as stream:
            entries = [line.strip().split("\t")[0].strip() for line in stream]
    else:
        entries = list(source)
    words = list(dict.fromkeys(normalize([entry for entry in entries if entry], reading)))
    if not words:
        raise InputError(f"The word list {source} is empty. Write one word on each line.")
    return words
