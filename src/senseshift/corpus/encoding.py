"""Streams sources through the tokeniser into an encoded corpus."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from senseshift.arrays import Ints
from senseshift.corpus.documents import Document
from senseshift.corpus.encoded import ARRAYS, Corpus
from senseshift.corpus.sources import Source, as_path, read_source
from senseshift.corpus.tokenizer import Shard, tokenize
from senseshift.errors import InputError
from senseshift.options.reading import Reading
from senseshift.workers import Workers

SHARD_CHARACTERS = 1 << 21


def encode(sources: Sequence[Source], folder: Path, reading: Reading, workers: Workers) -> Corpus:
    """Read and tokenise the sources, one after another, into `folder`."""
    advance = workers.stage("Reading")
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as files:
        writer = _Writer(folder, files)
        for number, source in enumerate(sources, 1):
            before = writer.token_count
            batches = _batches(read_source(source, reading))
            for documents, shard in workers.run(partial(_work, b, reading) for b in batches):
                writer.add(documents, shard)
                advance(len(shard.tokens))
            if writer.token_count == before:
                raise InputError(
                    f"{as_path(source) or f'Corpus {number}'} is empty: it holds no words. Give a "
                    "text file, a folder of them, or a table with a column of text."
                )
            writer.end_source()
        writer.finish()
    return Corpus(folder)


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += len(document.text)
        if size >= SHARD_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _work(documents: list[Document], reading: Reading) -> tuple[list[Document], Shard]:
    return documents, tokenize([document.text for document in documents], reading)


class _Writer:
    """Appends shards to the corpus's files. Words are numbered in order of first use."""

    def __init__(self, folder: Path, files: ExitStack) -> None:
        self.folder = folder
        self.files = {
            name: files.enter_context((folder / f"{name}.bin").open("wb")) for name in ARRAYS
        }
        self.index: dict[str, int] = {}
        self.names: list[pl.Series] = []
        self.metadata: list[pl.DataFrame] = []
        self.token_count = self.text_bytes = self.document_count = 0
        self.end_source()

    def add(self, documents: list[Document], shard: Shard) -> None:
        index = self.index
        numbers = np.array([index.setdefault(word, len(index)) for word in shard.words], np.int32)
        self._append("tokens", numbers[shard.tokens])

        sentence_starts = _starts(shard.sentence_lengths, self.token_count)
        self._append("sentence_starts", sentence_starts[:-1])
        self.token_count = int(sentence_starts[-1])

        self._append("token_spans", shard.token_spans)
        self._append("text_starts", self.text_bytes + shard.text_starts[:-1])
        self._append("text", shard.text)
        self.text_bytes += len(shard.text)

        opens = np.array([not document.continuing for document in documents])
        first_sentences = _starts(shard.sentence_counts, 0)[:-1]
        self._append("document_starts", sentence_starts[first_sentences[opens]])
        self._describe([document for document in documents if not document.continuing])

    def end_source(self) -> None:
        self._append("source_starts", [self.document_count])

    def finish(self) -> None:
        self._append("sentence_starts", [self.token_count])
        self._append("document_starts", [self.token_count])
        self._append("text_starts", [self.text_bytes])
        (self.folder / "words.json").write_text(json.dumps(list(self.index)), encoding="ascii")
        pl.concat(self.names).to_frame().write_parquet(self.folder / "names.parquet")
        metadata = pl.concat(self.metadata, how="diagonal").drop(_ROW)
        metadata.write_parquet(self.folder / "metadata.parquet")

    def _describe(self, documents: list[Document]) -> None:
        keys = dict.fromkeys([_ROW, *(key for d in documents for key in d.metadata)], pl.String)
        columns = {key: [document.metadata.get(key) for document in documents] for key in keys}
        self.metadata.append(pl.DataFrame(columns, schema=keys))
        self.names.append(pl.Series("name", [d.name for d in documents], pl.String))
        self.document_count += len(documents)

    def _append(self, name: str, values: ArrayLike) -> None:
        self.files[name].write(np.asarray(values, ARRAYS[name]).tobytes())


# A placeholder column, so that documents without metadata still take up their rows.
_ROW = "\0row"


def _starts(lengths: Ints, first: int) -> Ints:
    return np.concatenate([[first], first + np.cumsum(lengths, dtype=np.int64)])
