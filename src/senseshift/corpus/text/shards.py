"""A shard is a batch of documents that one task tokenises, from a file into a file."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import chain
from pathlib import Path
from zlib import crc32

import numpy as np
import polars as pl

from senseshift.corpus.documents import Document, Sentence
from senseshift.corpus.text.scanning import character_roles, find_words, number_words
from senseshift.corpus.text.tokenizer import (
    character_starts,
    prepared,
    split_sentences,
    split_words,
    strings,
)
from senseshift.options.reading import Reading
from senseshift.runtime.arrays import Ints

DAMAGED = "\ufffd"
_TRAILING = pl.col("text").str.slice(pl.col("text").str.strip_chars_end().str.len_chars())
_LINE_ENDS = _TRAILING.str.count_matches("\n", literal=True).clip(0, 2)


@dataclass(frozen=True)
class Shard:
    """Tokenised documents. `tokens` index the shard's own `words`."""

    spellings: Ints
    tokens: Ints
    token_spans: Ints
    tags: Ints
    text: Ints
    text_starts: Ints
    sentence_lengths: Ints
    sentence_documents: Ints
    line_ends: Ints

    @property
    def words(self) -> list[str]:
        return pl.read_ipc(self.spellings.tobytes()).to_series().to_list()


def write_batch(documents: Sequence[Document], path: Path) -> Ints:
    """Store documents that are all plain or all tokenised. Gives the damaged characters of each."""
    if isinstance(documents[0].content, str):
        texts = strings([document.text for document in documents])
        table = pl.DataFrame({"document": np.arange(len(texts)), "text": texts})
    else:
        sentences = [s for d in documents for s in d.content if isinstance(s, Sentence)]
        owners = np.repeat(np.arange(len(documents)), [len(d.content) for d in documents])
        table = pl.DataFrame({"document": owners, "text": strings([s.text for s in sentences])})
        table = table.with_columns(length=np.array([len(s.words) for s in sentences], np.int64))
        with _tokens_path(path).open("wb") as stream:
            _token_table(sentences).write_ipc(stream)
    with path.open("wb") as stream:
        table.write_ipc(stream)
    damaged = table["text"].str.count_matches(DAMAGED, literal=True)
    return np.bincount(table["document"], damaged, len(documents)).astype(np.int64)


def tokenize_batch(path: Path, reading: Reading) -> Path:
    """The task. It leaves its input in place, so that it can be run again."""
    table = pl.read_ipc(path.read_bytes())
    if "length" in table.columns:
        tokens = pl.read_ipc(_tokens_path(path).read_bytes())
        shard = _from_tokens(table.with_columns(line_ends=0), tokens, reading)
    else:
        table = (
            table.with_columns(split_sentences(pl.col("text"), reading))
            .explode("text")
            .drop_nulls()
            .with_columns(pl.col("text").str.strip_chars(" \t\r\n"), line_ends=_LINE_ENDS)
        )
        shard = _with_tokenizer(table, reading) if reading.tokenizer else _scanned(table, reading)
    with _shard_path(path).open("wb") as stream:
        for declared in fields(Shard):
            np.save(stream, getattr(shard, declared.name))
    return path


def take_shard(path: Path) -> Shard:
    """Read what the task made of a batch, and delete the files of both."""
    with _shard_path(path).open("rb") as stream:
        shard = Shard(*(np.load(stream) for _ in fields(Shard)))
    for used in (path, _tokens_path(path), _shard_path(path)):
        used.unlink(missing_ok=True)
    return shard


def _scanned(table: pl.DataFrame, reading: Reading) -> Shard:
    text, starts = _utf8(table["text"])
    spans, lengths = find_words(text, starts, character_roles(reading.pretokenized))
    tokens, forms = number_words(text, starts, spans, lengths)
    # Each distinct form is normalised once, not each token.
    words = prepared(pl.Series([forms.tobytes().decode()]).str.split("\n")[0].head(-1), reading)
    return _shard(
        table.with_columns(length=lengths), words, tokens, spans, np.zeros(len(tokens), np.uint16)
    )


def _with_tokenizer(table: pl.DataFrame, reading: Reading) -> Shard:
    sentences = [split_words(text, reading) for text in table["text"]]
    lengths = np.array([len(sentence.words) for sentence in sentences], np.int64)
    return _from_tokens(table.with_columns(length=lengths), _token_table(sentences), reading)


def _from_tokens(table: pl.DataFrame, tokens: pl.DataFrame, reading: Reading) -> Shard:
    text, starts = _utf8(table["text"])
    characters = character_starts(text)
    first = np.repeat(np.searchsorted(characters, starts[:-1]), table["length"])[:, None]
    spans = characters[first + tokens.select("start", "end").to_numpy()] - characters[first]
    forms = tokens["word"].unique(maintain_order=True)
    numbers = tokens["word"].cast(pl.Enum(forms)).to_physical().to_numpy()
    codes = {tag: 1 + crc32(tag.encode()) % 0xFFFF for tag in tokens["tag"].drop_nulls().unique()}
    tags = tokens["tag"].replace_strict(codes, default=0, return_dtype=pl.UInt16).to_numpy()
    return _shard(table, prepared(forms, reading), numbers, spans, tags)


def _shard(table: pl.DataFrame, words: pl.Series, tokens: Ints, spans: Ints, tags: Ints) -> Shard:
    table = table.filter(pl.col("length") > 0)
    spellings = np.frombuffer(words.to_frame().write_ipc(None).getbuffer(), np.uint8)
    by_sentence = (table[name].to_numpy() for name in ("length", "document", "line_ends"))
    return Shard(spellings, tokens, spans, tags, *_utf8(table["text"]), *by_sentence)


def _token_table(sentences: Sequence[Sentence]) -> pl.DataFrame:
    ends = chain.from_iterable(span for sentence in sentences for span in sentence.spans)
    starts, stops = np.fromiter(ends, np.int64).reshape(-1, 2).T
    words = strings([word for sentence in sentences for word in sentence.words])
    tags = strings([tag for s in sentences for tag in s.tags or [None] * len(s.words)])
    return pl.DataFrame({"word": words, "tag": tags, "start": starts, "end": stops})


def _utf8(texts: pl.Series) -> tuple[Ints, Ints]:
    """The texts' bytes end to end, and where each starts, with the total last."""
    lengths = texts.str.len_bytes().to_numpy()
    starts = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
    return np.frombuffer(texts.str.join("").cast(pl.Binary).item(), np.uint8), starts


def _tokens_path(path: Path) -> Path:
    return path.with_suffix(".tokens")


def _shard_path(path: Path) -> Path:
    return path.with_suffix(".shard")
