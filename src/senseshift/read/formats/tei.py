"""Reads TEI as a stream of events. No entity outside the file is ever resolved."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from senseshift.options.reading import Reading
from senseshift.read.dates import parse_year, with_year
from senseshift.read.documents import Document, Metadata, Tally
from senseshift.read.files import limits
from senseshift.read.files.streams import File, open_bytes, open_text
from senseshift.read.formats.annotated import Passage, Token, annotated_documents
from senseshift.runtime.errors import InputError

_WORKS = {"TEI", "TEI.2", "ETS"}
_NOT_TEXT = {"note", "gap", "fw", "del", "figDesc", "desc", "teiHeader"}
_ALTERNATIVES, _UNEDITED = {"choice", "app"}, {"sic", "orig", "abbr"}
_BLOCKS = {"text", "p", "ab", "s", "u", "head", "lg", "sp", "speaker", "stage", "item", "cell"}
_BLOCKS |= {"div", "opener", "closer", "trailer", "titlePart", "byline", "dateline", "signed"}
_SPACES = {"l", "lb", "pb", "cb", "space", "gap"}
_HYPHENS = ("-", "¬", "⸗", "\xad")
_DATED = ("sourceDesc", "creation", "setting", "standOff", "correspAction")
"""Where a date may stand. The last two tell of the work itself, and so go before the others."""
_WHITE = re.compile(r"[ \t\r\n]+")

_Work = tuple[Metadata, list[Passage]]


def read_tei(file: File, reading: Reading, tally: Tally) -> Iterator[Document]:
    """A document for each `<TEI>`, or for each speech of a parliament's sitting."""
    works = _works(file, reading, tally)
    if reading.annotated:
        items = _annotated(works, file, tally)
        yield from annotated_documents(items, file, reading, tally)
        return
    for number, (metadata, blocks) in enumerate(works, 1):
        label = metadata.get("id") or (f"text {number}" if number > 1 else None)
        name = f"{file.name}, {label}" if label else file.name
        if blocks:
            yield Document(name, "\n\n".join(text for text, _ in blocks), with_year(metadata))
        else:
            tally.add("skipped # works that have no text", name)


def _annotated(works: Iterator[_Work], file: File, tally: Tally) -> Iterator[Metadata | Passage]:
    for metadata, blocks in works:
        if bare := sum(not tokens for _, tokens in blocks):
            if bare == len(blocks):
                raise InputError(f"{file} has no <w> elements. Leave out --layer lemma and --pos.")
            tally.add("left out # passages that have no <w> elements", file.name, bare)
        yield metadata
        yield from blocks


def _works(file: File, reading: Reading, tally: Tally) -> Iterator[_Work]:
    parser = expat.ParserCreate()
    events = _Events(file, reading, tally)
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = events.start, events.end
    parser.CharacterDataHandler = events.data
    parser.SkippedEntityHandler = lambda name, _: events.unresolved(f"&{name};")
    parser.ExternalEntityRefHandler = lambda _, __, name, ___: events.unresolved(str(name))
    given = reading.encoding != "utf-8"  # otherwise the file's own declaration holds
    with open_text(file, reading.encoding) if given else open_bytes(file) as stream:
        fed, chunk = 0, stream.read(1 << 20).lstrip()
        try:
            while chunk:
                parser.Parse(chunk)
                fed += len(chunk)
                limits.check_length(fed - parser.CurrentByteIndex, file)  # one endless tag
                yield from events.take()
                chunk = stream.read(1 << 20)
            parser.Parse(b"", True)
        except InputError:
            raise
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise InputError(
                f"{file} is not well-formed XML: {error}. Mend it there; or give --encoding if it "
                "is not UTF-8, or --format vertical if it has a token on each line."
            ) from None
        yield from events.take()


@dataclass
class _Element:
    name: str
    attributes: dict[str, str]
    in_text: bool = False
    skipped: bool = False
    chosen: bool = False  # whether one of its alternatives has been taken
    start: int = 0
    inner: list[dict[str, str]] = field(default_factory=list)  # the words in a word, or the <seg>s
    content: list[str] | None = None  # gathered for a field of the header


@dataclass
class _Events:
    file: File
    reading: Reading
    tally: Tally
    stack: list[_Element] = field(default_factory=list)
    works: list[_Work] = field(default_factory=list)
    header: dict[str, str] = field(default_factory=dict)
    blocks: list[Passage] = field(default_factory=list)
    text: io.StringIO = field(default_factory=io.StringIO)
    words: list[tuple[int, int, dict[str, str]]] = field(default_factory=list)
    size: int = 0
    spaced: bool = False  # a space is due before the next letter
    joining: bool = False  # a word goes on after a line's end
    date_rank: int = 0
    speeches: list[_Work] = field(default_factory=list)

    def take(self) -> list[_Work]:
        works, self.works = self.works, []
        return works

    def start(self, name: str, attributes: dict[str, str]) -> None:
        name = name.rpartition(":")[2]
        self._check(name)
        parent = self.stack[-1] if self.stack else _Element("", {})
        skipped = parent.skipped or name in _NOT_TEXT
        if parent.name in _ALTERNATIVES:
            skipped = skipped or parent.chosen or name in _UNEDITED
            parent.chosen = parent.chosen or not skipped
        element = _Element(name, attributes, parent.in_text or name == "text", skipped)
        element.content = [] if self._is_field(element) else parent.content
        self.stack.append(element)
        if name in _WORKS and not element.in_text:
            self.header, self.date_rank = {}, 0
        elif element.in_text and not parent.skipped:
            self._open_in_text(element)

    def end(self, _: str) -> None:
        element = self.stack.pop()
        if element.content is not None and element.content is not self.stack[-1].content:
            self._keep_field(element, " ".join("".join(element.content).split()))
        elif element.name in _WORKS and not element.in_text:
            self._end_work()
        elif element.in_text and not element.skipped:
            self._close_in_text(element, self.stack[-1])

    def data(self, text: str) -> None:
        element = self.stack[-1]
        limits.check_length(self.size, self.file)
        if element.content is not None:
            element.content.append(text)
            self.size += len(text)
        elif element.in_text and not element.skipped and element.name not in _ALTERNATIVES:
            text = _WHITE.sub(" ", text)
            self.spaced = self.spaced or text.startswith(" ")
            if letters := text.strip(" "):
                space = " " * (self.spaced and not self.joining and self.text.tell() > 0)
                self.size += self.text.write(space + letters)
                self.spaced, self.joining = text.endswith(" "), False

    def unresolved(self, name: str) -> int:
        self.tally.add("left out # entities that are defined outside their file", name)
        return 1

    def _check(self, name: str) -> None:
        if not self.stack and name not in (*_WORKS, "teiCorpus", "teiCorpus.2"):
            raise InputError(
                f"{self.file} is XML but not TEI: it starts with <{name:.50}>. If it has a token "
                "on each line, give --format vertical. If not, convert it to text or a table."
            )
        if len(self.stack) >= limits.XML_DEPTH:
            raise InputError(
                f"{self.file} nests its elements more than {limits.XML_DEPTH} deep, which is the "
                "limit. Check that its tags are closed."
            )

    def _end_work(self) -> None:
        if not self.speeches:
            self.works.append((self.header, self.blocks))
        elif self.blocks:
            self.tally.add("left out # headings between speeches", self.file.name, len(self.blocks))
        self.works += [({**self.header, **own}, blocks) for own, blocks in self.speeches]
        self.header, self.blocks, self.speeches, self.size = {}, [], [], 0

    def _close_in_text(self, element: _Element, parent: _Element) -> None:
        name, given = element.name, element.attributes
        if name in _BLOCKS or (name, parent.name) == ("seg", "u"):
            self._end_block()
        if (name, parent.name) in (("seg", "u"), ("w", "w")):
            parent.inner.append(given)
        elif name == "u" and element.inner:  # in ParlaMint, a speech is a <u> of <seg>s
            own = {
                "id": given.get("xml:id"),
                "speaker_id": given.get("who", "").lstrip("#") or None,
            }
            own["speaker_role"] = "".join(given.get("ana", "").split()[:1]).lstrip("#") or None
            self.speeches.append((own, self.blocks[element.start :]))
            del self.blocks[element.start :]
        elif name == "w" and self.text.tell() > element.start:
            # Words that are written as one, such as `de le` in `du`, share its place.
            own_words = [given] if "lemma" in given else element.inner or [given]
            self.words += [(element.start, self.text.tell(), word) for word in own_words]
        self.spaced = self.spaced or name == "l"
        self.joining = self.joining or given.get("join") in ("right", "both")

    def _open_in_text(self, element: _Element) -> None:
        name, attributes = element.name, element.attributes
        self.joining = self.joining or attributes.get("join") in ("left", "both")
        if name == "gap":
            self.tally.add("# gaps in the transcription may have cut words", self.file.name)
        if name in _BLOCKS and not element.skipped:
            self._end_block()
            element.start = len(self.blocks)
        elif name in _SPACES and attributes.get("break") == "no":
            self.joining = True
            self.text.seek(max(0, self.text.tell() - 1))
            if self.text.read() in _HYPHENS:
                self.text.truncate(self.text.seek(self.text.tell() - 1))
        elif name in _SPACES:
            self.text.seek(max(0, self.text.tell() - 1))
            if name == "lb" and self.text.read() in _HYPHENS:  # cleaning decides what it joins
                self.text.write("\n")
                self.joining = True
            self.text.seek(0, io.SEEK_END)
            self.spaced = True
        elif name == "w":
            element.start = self.text.tell()
            if self.words and self.words[-1][1] == element.start:  # two words and no space
                self.spaced = self.spaced or "join" not in attributes | self.words[-1][2]

    def _end_block(self) -> None:
        text, tokens = self.text.getvalue(), []
        for start, end, given in self.words if self.reading.annotated else ():
            if form := text[start:end].lstrip(" "):
                end, universal = (
                    min(end, len(text)),
                    re.search(r"UPosTag=(\w+)", given.get("msd", "")),
                )
                pos = universal[1] if universal else given.get("pos") or given.get("type")
                lemma = given.get("lemma", "").strip("|").partition("|")[0] or None
                tokens.append(Token((end - len(form), end), form, lemma, pos))
        if text:
            self.blocks.append((text, tokens))
        self.text, self.words, self.joining = io.StringIO(), [], False

    def _is_field(self, element: _Element) -> bool:
        if element.in_text or not self.stack:
            return False
        if element.name in ("title", "author"):
            return self.stack[-1].name == "titleStmt"
        dated = element.name in ("date", "origDate", "event")
        return dated and self._date_rank() > 0

    def _date_rank(self) -> int:
        """0 for a date that is not the text's, such as that of a birth or of a receipt."""
        around = {outer.name: outer.attributes for outer in self.stack}
        if around.keys() & {"person", "org", "place"} or not around.keys() & set(_DATED):
            return 0
        if "correspAction" in around:
            return 2 * (around["correspAction"].get("type") != "received")
        return 1 + ("standOff" in around)

    def _keep_field(self, element: _Element, text: str) -> None:
        """The first title and author, and the earliest date: later ones are those of editions."""
        if element.name in ("title", "author"):
            self.header.setdefault(element.name, text)
            return
        date = next(filter(None, map(element.attributes.get, ("when", "from", "notBefore"))), text)
        year, earlier = parse_year(date), parse_year(self.header.get("date", ""))
        rank = self._date_rank()
        if earlier is None or (year is not None and (-rank, year) < (-self.date_rank, earlier)):
            self.header["date"], self.date_rank = date, rank
