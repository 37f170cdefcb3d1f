"""Reads the `uses.csv` files of word usage graphs, such as DWUG's and DURel's."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate

from senseshift.options.reading import Reading
from senseshift.read.dates import with_year
from senseshift.read.documents import Document, Sentence, Tally
from senseshift.read.files.grids import fold, named_rows
from senseshift.read.files.streams import File, read_lines
from senseshift.read.text.tokenizer import split_words
from senseshift.runtime.errors import InputError, listing

TARGET = "indexes_target_token"
_NEEDED = ("lemma", "grouping", "context", TARGET)
_OFFSETS = re.compile(r"\s*(\d{1,9}):(\d{1,9})\s*")

# How many places a character took where the offsets were counted, if not one.
_COUNTINGS: tuple[Callable[[str], int], ...] = (
    lambda letter: 1,
    lambda letter: 0 if unicodedata.combining(letter) else 1 + (letter in "æÆœŒ"),  # modernised
    lambda letter: 0 if unicodedata.combining(letter) else 1,
    lambda letter: 1 + (letter in "äöüÄÖÜ"),  # before aͤ became ä
    lambda letter: len(letter.encode("utf-16-le", "surrogatepass")) // 2,
    lambda letter: len(letter.encode(errors="replace")),
)


def is_uses(file: File, encoding: str) -> bool:
    named = file.name.rpartition("/")[2].lower().startswith("uses.")
    return named and TARGET in next(read_lines(file, encoding), "").lower()


def uses_rows(file: File, encoding: str, tally: Tally) -> Iterator[tuple[str, dict[str, str]]]:
    """The files have tabs and no quoting, whatever their suffix says."""
    records = enumerate((line.rstrip("\n").split("\t") for line in read_lines(file, encoding)), 1)
    for place, cells in named_rows(records, file, "line", TARGET, tally):
        row = {fold(name): cell or "" for name, cell in cells.items()}
        if "target" in row:  # as some sets call it
            row.setdefault("lemma", row["target"])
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
        given = (int(offsets[1]), int(offsets[2])) if offsets else None
        if not (given and lemma and (span := _span(text, *given, lemma))):
            raise InputError(
                f"{file}, {place}: a use needs a lemma, and offsets such as 17:25 within its "
                f"{len(text):,} characters of context, not {lemma!r:.50} and {row[TARGET]!r:.50}."
            )
        start, end = span
        if start == end:
            tally.add("left out # uses whose offsets cover no word", f"{file.name}, {place}")
            continue
        if span != given:
            tally.add("moved the offsets of # uses onto their word", f"{file.name}, {place}")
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


def _span(text: str, start: int, end: int, lemma: str) -> tuple[int, int] | None:
    """The offsets as they are, unless they miss the word and another counting finds it.

    An empty span gets the one word that starts as the lemma does, if there is just one.
    """
    stem = lemma.partition("_")[0].lower()
    if start == end:
        alike = list(re.finditer(rf"(?i)(?<!\w){re.escape(stem)}\w*", text))
        return alike[0].span() if len(alike) == 1 else (0, 0)
    for counting in _COUNTINGS if not text.isascii() else ():
        places = [0, *accumulate(map(counting, text))]
        first, last = (bisect_right(places, at) - 1 for at in (start, end))
        fits = (places[first], places[last]) == (start, end) and _is_word(text, first, last)
        if fits and (counting is _COUNTINGS[0] or text[first].lower() == stem[:1]):
            return first, last
    return (start, end) if start < end <= len(text) else None


def _is_word(text: str, start: int, end: int) -> bool:
    edges = (text[max(at, 0) : at + 1] for at in (start - 1, start, end - 1, end))
    lettered = [bool(c) and (c.isalnum() or bool(unicodedata.combining(c))) for c in edges]
    return lettered == [False, True, True, False]
