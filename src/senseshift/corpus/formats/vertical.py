"""Reads vertical files, which have a token or a tag on each line: VRT, CWB, Sketch Engine, COHA."""

import re
from collections.abc import Iterator
from xml.sax.saxutils import unescape

from senseshift.corpus.documents import Document, Metadata, Tally
from senseshift.corpus.files import limits
from senseshift.corpus.files.opening import File, read_lines
from senseshift.corpus.formats.annotated import Passage, Token, annotated_documents
from senseshift.options.reading import Reading
from senseshift.runtime.errors import InputError

_TAG = re.compile(r"<(/?)([A-Za-z_?!][^\s>/]*+)(.*)>")
_ATTRIBUTE = re.compile(r"""\s([\w.:-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++))""")
_DECLARED_COLUMNS = "positional-attributes:"
_DOCUMENTS, _SENTENCES = ("text", "doc", "document", "article"), ("s", "sentence")
_BREAKS = (*_DOCUMENTS, *_SENTENCES, "p", "paragraph", "head")
_COLUMN_NAMES = {"word": ("word", "form"), "lemma": ("lemma",), "pos": ("pos", "upos", "tag")}
_ENTITIES = {"&quot;": '"', "&apos;": "'"}
_TEXT_NUMBER = re.compile(r"(?:@@|##)(\d+)")  # how COHA starts a text


def read_vertical(file: File, reading: Reading, tally: Tally) -> Iterator[Document]:
    return annotated_documents(_Parser(file, reading, tally).items(), file, reading, tally)


class _Parser:
    def __init__(self, file: File, reading: Reading, tally: Tally) -> None:
        self.file, self.reading, self.tally = file, reading, tally
        self.columns = self._columns(reading.vertical_columns) if reading.vertical_columns else None
        self.open: dict[str, dict[str, str]] = {}  # the attributes of the tags around a document
        self.pieces: list[str] = []
        self.tokens: list[Token] = []
        self.glued = self.marks_sentences = False

    def items(self) -> Iterator[Metadata | Passage]:
        for number, line in enumerate(read_lines(self.file, self.reading.encoding), 1):
            text = line.strip().lstrip("\ufeff")
            if (tag := _TAG.fullmatch(text)) and ">\t" not in text:
                yield from self._tag(tag[2].lower(), tag[3], closes=bool(tag[1]))
            elif text:
                yield from self._token(line.rstrip("\n"), number)
            elif not self.marks_sentences:
                yield self._end_sentence()
        yield self._end_sentence()

    def _tag(self, name: str, rest: str, closes: bool) -> Iterator[Metadata | Passage]:
        self.glued = self.glued or name == "g"
        self.marks_sentences = self.marks_sentences or name in _SENTENCES
        if _DECLARED_COLUMNS in rest and not self.reading.vertical_columns:
            self.columns = self._columns(rest.partition(_DECLARED_COLUMNS)[2])
        if name in _BREAKS:
            yield self._end_sentence()
        if name in _DOCUMENTS:
            self.open[name] = {
                key: unescape("".join(values), _ENTITIES).strip()
                for key, *values in _ATTRIBUTE.findall("" if closes else rest)
            }
            yield {key: value or None for own in self.open.values() for key, value in own.items()}

    def _token(self, line: str, number: int) -> Iterator[Metadata | Passage]:
        cells = (unescape(line, _ENTITIES) if "&" in line else line).split("\t")
        columns = self.columns or self._default_columns(line, number)
        form, lemma, pos = (cells[n].strip() if 0 <= n < len(cells) else "" for n in columns)
        if text_number := _TEXT_NUMBER.fullmatch(form):
            yield from (self._end_sentence(), {"id": text_number[1]})
        elif form == "@":
            self.tally.add("took # masked tokens (@) for breaks", self.file.name)
            yield self._end_sentence()
        elif not form:
            self.tally.add("skipped # lines that have no word", f"{self.file.name}, line {number}")
        else:
            space = " " * (bool(self.tokens) and not self.glued)
            start = (self.tokens[-1].span[1] if self.tokens else 0) + len(space)
            limits.check_length(start, self.file)
            self.pieces.append(space + form)
            self.tokens.append(Token((start, start + len(form)), form, _first(lemma), _first(pos)))
            self.glued = False
            if form in (".", "!", "?") and not self.marks_sentences:
                yield self._end_sentence()

    def _end_sentence(self) -> Passage:
        passage = "".join(self.pieces), self.tokens
        self.pieces, self.tokens = [], []
        return passage

    def _columns(self, declared: str) -> list[int]:
        """Where the word, the lemma and the part of speech stand; -1 for one that is not there."""
        names = [name.strip("/") for name in re.split(r"\s*,\s*|\s+", declared.strip().lower())]
        places = [
            next((names.index(name) for name in aliases if name in names), -1)
            for aliases in _COLUMN_NAMES.values()
        ]
        if places[0] < 0:
            raise InputError(
                f"The columns of {self.file}, {declared.strip(' -')!r:.100}, include no `word`. "
                "Name them in order, such as --vertical-columns word,lemma,pos."
            )
        return places

    def _default_columns(self, line: str, number: int) -> list[int]:
        """The word comes first. Which of the others is the lemma differs between corpora."""
        first, tab, _ = line.partition("\t")
        numbered = tab and first.isdecimal() and number == 1
        if self.reading.annotated or numbered:
            raise InputError(
                f"{self.file} does not name its columns, and line {number} is {line!r:.100}. "
                "Name them in order, such as --vertical-columns word,lemma,pos."
            )
        return [0, -1, -1]


def _first(value: str) -> str | None:
    """An annotation, or the first of a set such as `|run|ran|`."""
    first = value.strip("|").partition("|")[0]
    return None if first in ("", "_", "<unknown>") else first
