"""Texts to sentences and words, by rules that hold in any script with spaces."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from senseshift.arrays import Ints
from senseshift.compiled import kernel
from senseshift.options.reading import Reading

# Marks, joiners and soft hyphens lie inside words; so does an apostrophe between letters.
_INSIDE = r"[\p{L}\p{M}\p{N}_\u{200C}\u{200D}\u{AD}]*"
_WORD = rf"[\p{{L}}\p{{N}}]{_INSIDE}(?:['’]\p{{L}}{_INSIDE})*"

# A stop after initials (J., U.S.) or a title without vowels (Mr., St.) ends no sentence.
_ABBREVIATION = r"(?:(?:\p{L}\.)+|[A-Z][b-df-hj-np-tv-xz]{1,2}\.)"
_SENTENCE_END = r"""(?:[.!?…।॥؟۔።։]+["'”’»«“)\]]*\s|[。！？]|\n\s*\n|$)"""
_SENTENCE = rf"(?s)(?:{_ABBREVIATION}|\S)(?:\s{_ABBREVIATION}|.)*?{_SENTENCE_END}"

# Other spaces, such as the no-break one, are the user's own and stay inside a token.
_LINE, _TOKEN = r"[^\r\n]+", r"[^ \t]+"


@dataclass(frozen=True)
class Shard:
    """Tokenised texts. `tokens` index the shard's own `words`."""

    words: list[str]
    tokens: Ints
    token_spans: Ints
    text: Ints
    text_starts: Ints
    sentence_lengths: Ints
    sentence_counts: Ints


def tokenize(texts: Sequence[str], reading: Reading) -> Shard:
    table = (
        pl.DataFrame({"sentence": texts}, schema={"sentence": pl.String})
        .with_row_index("text")
        .with_columns(
            pl.col("sentence").str.extract_all(_LINE if reading.pretokenized else _SENTENCE)
        )
        .explode("sentence")
        .with_columns(forms=_forms(pl.col("sentence"), reading))
        .filter(pl.col("forms").list.len() > 0)
    )
    forms = table["forms"].explode().drop_nulls()
    # Each distinct form is normalised once, not each token.
    distinct = forms.unique(maintain_order=True)
    tokens = forms.cast(pl.Enum(distinct)).to_physical().to_numpy().astype(np.int32)
    lengths = table["forms"].list.len().to_numpy().astype(np.int64)
    text, text_starts = _utf8(table["sentence"].str.strip_chars(" \t\r\n"))
    return Shard(
        words=normalize(distinct, reading),
        tokens=tokens,
        token_spans=_locate(text, text_starts, lengths, tokens, *_utf8(distinct)),
        text=text,
        text_starts=text_starts,
        sentence_lengths=lengths,
        sentence_counts=np.bincount(table["text"].to_numpy(), minlength=len(texts)),
    )


def normalize(forms: Sequence[str] | pl.Series, reading: Reading) -> list[str]:
    """Spell words as the corpus does. Lower case, not case folding, keeps Maße from Masse."""
    words = pl.Series(forms, dtype=pl.String)
    if not reading.pretokenized:
        words = words.str.replace_many(["’", "\xad"], ["'", ""])
        words = words.str.to_lowercase().str.normalize("NFC")
    return words.to_list()


def _utf8(texts: pl.Series) -> tuple[Ints, Ints]:
    """The texts' bytes end to end, and where each starts, with the total last."""
    lengths = texts.str.len_bytes().to_numpy()
    starts = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
    return np.frombuffer(texts.str.join("").item().encode(), np.uint8), starts


@kernel
def _locate(
    text: Ints, text_starts: Ints, lengths: Ints, tokens: Ints, forms: Ints, form_starts: Ints
) -> Ints:
    """Each token's start and end byte in its sentence, by looking for its form from the left."""
    spans, position = np.empty((len(tokens), 2), np.uint32), 0
    for sentence in range(len(lengths)):
        first = at = text_starts[sentence]
        for _ in range(lengths[sentence]):
            form = form_starts[tokens[position]]
            size, matched = form_starts[tokens[position] + 1] - form, 0
            while matched < size:
                if text[at + matched] == forms[form + matched]:
                    matched += 1
                else:
                    at, matched = at + 1, 0
            spans[position, 0], spans[position, 1] = at - first, at - first + size
            at, position = at + size, position + 1
    return spans


def _forms(sentences: pl.Expr, reading: Reading) -> pl.Expr:
    return sentences.str.extract_all(_TOKEN if reading.pretokenized else _WORD)
