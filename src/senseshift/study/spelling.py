"""Finds the words that a user names, as the result spells them."""

import polars as pl

from senseshift.analysis.results.findings import Findings
from senseshift.corpus.text.tokenizer import normalize, split_words
from senseshift.runtime.errors import InputError
from senseshift.spaces.space import suggest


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
    """One word, or several that are each in the corpus."""
    if (spelled := spelling(findings, text)) is not None:
        return (spelled,)
    reading = findings.record.settings.reading
    words = text.split() if isinstance(reading.tokenizer, str) else split_words(text, reading).words
    return tuple(find_word(findings, word) for word in words or [text])
