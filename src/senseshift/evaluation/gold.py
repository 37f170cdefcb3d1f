"""Reads human judgements of change: a word and a number on each line."""

import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from senseshift.corpus.files import open_text
from senseshift.corpus.tokenizer import normalize
from senseshift.errors import InputError
from senseshift.options.reading import Reading

Judgements = str | os.PathLike[str] | Mapping[str, float]

_ENTRY = re.compile(r'"?(.+?)"?\s*[\s,;]\s*"?([-+]?\d*[.,]?\d+(?:[eE][-+]?\d+)?)"?[\s,;]*')


@dataclass(frozen=True)
class Gold:
    """Judgements by word, spelled as the corpus spells it; `written` has the file's spelling."""

    graded: dict[str, float]
    binary: dict[str, float]
    written: dict[str, str] = field(default_factory=dict)

    def among(self, words: Iterable[str]) -> "Gold":
        kept = self.written.keys() & set(words)
        return Gold(self.graded, self.binary, {word: self.written[word] for word in kept})


def read_gold(graded: Judgements | None, binary: Judgements | None, reading: Reading) -> Gold:
    if graded is None and binary is None:
        raise InputError("Give the human judgements with --graded FILE, --binary FILE or both.")
    gold = Gold({}, {})
    for source, values in ((graded, gold.graded), (binary, gold.binary)):
        for place, written, value in _entries(source) if source is not None else ():
            word = normalize([written], reading)[0]
            if not math.isfinite(value) or (values is gold.binary and value not in (0, 1)):
                wanted = "0 or 1 in --binary" if values is gold.binary else "a finite number"
                raise InputError(f"{place}: {written!r} has {value:g}, and must have {wanted}.")
            if values.setdefault(word, value) != value:
                raise InputError(f"{place}: {written!r} comes twice with two values. Keep one.")
            gold.written[word] = written
        if source is not None and not values:
            raise InputError(f"{source} has no judgements. Write a word and a number on each line.")
    return gold


def _entries(source: Judgements) -> Iterator[tuple[str, str, float]]:
    if isinstance(source, Mapping):
        yield from (("The judgements", word, float(value)) for word, value in source.items())
        return
    with open_text(Path(source)) as stream:
        lines = [(n, line.strip()) for n, line in enumerate(stream, 1) if line.strip(" \t\n,;")]
    for number, line in lines:
        if match := _ENTRY.fullmatch(line):
            yield f"{source}, line {number}", match[1], float(match[2].replace(",", "."))
        elif number != lines[0][0]:  # the first line may be a header
            raise InputError(f"{source}, line {number}: expected a word and a number: {line!r:.80}")
