"""Finds the words that a user names, as the result spells them."""

import polars as pl

from senseshift.read.text.tokenizer import normalize, words_in
from senseshift.runtime.errors import InputError
from senseshift.spaces.space import suggest
from senseshift.store.findings import Findings

LONGEST = 8


def spelling(findings: Findings, word: str) -> str | None:
    known = pl.concat([findings.table["word"], findings.vocabulary["word"]])
    tidy = " ".join(word.split())
    spellings = word, tidy, normalize([tidy], findings.record.settings.reading)[0]
    return next((spelled for spelled in spellings if (known == spelled).any()), None)


def find_word(findings: Findings, word: str) -> str:
    if (spelled := spelling(findings, word)) is not None:
        return spelled
    hint = suggest(normalize([word], findings.record.settings.reading)[0], findings.table["word"])
    raise InputError(f"{word!r} is absent from this result. {hint}")


def find_phrase(findings: Findings, text: str) -> tuple[str, ...]:
    """One word, or several that are each in the corpus. Those that the run joined are one."""
    if (spelled := spelling(findings, text)) is not None:
        return (spelled,)
    reading = findings.record.settings.reading
    rest, words = words_in(text, reading) or [text], []
    while rest:
        longer = (
            size for size in range(min(len(rest), LONGEST), 1, -1) if _term(findings, rest[:size])
        )
        size = next(longer, 1)
        words.append(_term(findings, rest[:size]) or find_word(findings, rest[0]))
        rest = rest[size:]
    return tuple(words)


def _term(findings: Findings, words: list[str]) -> str | None:
    return spelling(findings, " ".join(words)) or spelling(findings, "-".join(words))
