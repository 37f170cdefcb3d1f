"""Reads the `uses.csv` files of word usage graphs, such as DWUG's and DURel's."""

import re
from collections.abc import Iterator

from senseshift.corpus.dates import with_year
from senseshift.corpus.documents import Document, Sentence, Tally
from senseshift.corpus.files.grids import fold, named_rows
from senseshift.corpus.files.opening import File, read_lines
from senseshift.corpus.text.tokenizer import split_words
from senseshift.options.reading import Reading
from senseshift.runtime.errors import InputError, listing

TARGET = "indexes_target_token"
_NEEDED = ("lemma", "grouping", "context", TARGET)
_OFFSETS = re.compile(r"\s*(\d{1,9}):(\d{1,9})\s*")


def is_uses(file: File, encoding: str) -> bool:
    named = file.name.rpartition("/")[2].lower().startswith("uses.")
    return named and TARGET in next(read_lines(file, encoding), "").lower()


def uses_rows(file: File, encoding: str, tally: Tally) -> Iterator[tuple[str, dict[str, str]]]:
    """The files have tabs and no quoting, whatever their suffix says."""
    records = enumerate((line.rstrip("\n").split("\t") for line in read_lines(file, encoding)), 1)
    for place, cells in named_rows(records, file, "line", TARGET, tally):
        row = {fold(name): cell or "" for name, cell in cells.items()}
        if missing := [name for name in _NEEDED if name not in row]:
            raise InputError(
                f"{file} has no column {listing(missing)}. A usage graph's table has "
                f"{listing(_NEEDED)}, with tabs between them."
            )
        yield place, row


def read_uses(file: File, reading: Reading, tally: Tally) -> Iterator[Document]:
    """Each use is a document of one sentence, in which the target's word is its lemma."""
    for place, row in uses_rows(file, reading.encoding, tally):
        text, offsets, lemma = row["context"], _OFFSETS.fullmatch(row[TARGET]), row["lemma"].strip()
        start, end = map(int, offsets.groups()) if offsets else (0, 0)
        if not (start < end <= len(text) and lemma):
            raise InputError(
                f"{file}, {place}: a use needs a lemma, and offsets such as 17:25 within its "
                f"{len(text):,} characters of context, not {lemma!r:.50} and {row[TARGET]!r:.50}."
            )
        before, after = split_words(text[:start], reading), split_words(text[end:], reading)
        words = [*before.words, lemma, *after.words]
        spans = [*before.spans, (start, end), *((a + end, b + end) for a, b in after.spans)]
        metadata = {
            name: cell.strip() or None
            for name, cell in row.items()
            if not name.startswith(("context", "indexes_"))
        }
        name = metadata.get("identifier") or f"{file.name}, {place}"
        yield Document(name, [Sentence(text, words, spans)], with_year(metadata))
