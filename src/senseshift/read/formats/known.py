"""The formats of a corpus's files: each has a reader, and the suffixes that name it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from senseshift.options.reading import Reading
from senseshift.read.documents import Document, Tally
from senseshift.read.files.streams import File, kind
from senseshift.read.files.xml import root_name
from senseshift.read.formats.alto import read_alto
from senseshift.read.formats.parliaments import read_speeches
from senseshift.read.formats.rich_text import read_document
from senseshift.read.formats.tables import read_table
from senseshift.read.formats.tei import read_tei
from senseshift.read.formats.texts import read_text
from senseshift.read.formats.treebanks import read_conllu
from senseshift.read.formats.usage_graphs import read_uses
from senseshift.read.formats.vertical import read_vertical


@dataclass(frozen=True)
class Format:
    read: Callable[[File, Reading, Tally], Iterator[Document]]
    suffixes: tuple[str, ...]
    annotated: bool = False


_ABOUT_TEXTS = ("listPerson", "listOrg", "taxonomy", "mets", "issue", "batch", "schema")


def _read_xml(file: File, reading: Reading, tally: Tally) -> Iterator[Document]:
    """TEI and ALTO share a suffix, with each other and with the files that describe them."""
    root = root_name(file) if math.isfinite(file.allowance) else ""  # a pipe is read only once
    if root in _ABOUT_TEXTS:
        tally.add("skipped # files that are not texts", file.name)
    else:
        yield from (read_alto if root == "alto" else read_tei)(file, reading, tally)


FORMATS = {
    "text": Format(read_text, ("", ".txt", ".text", ".md")),
    "csv": Format(partial(read_table, "csv"), (".csv", ".tsv", ".tab")),
    "xlsx": Format(partial(read_table, "xlsx"), (".xlsx", ".xlsm")),
    "jsonl": Format(partial(read_table, "jsonl"), (".jsonl", ".ndjson", ".json")),
    "parquet": Format(partial(read_table, "parquet"), (".parquet", ".pq")),
    "conllu": Format(read_conllu, (".conllu", ".conll", ".conllup"), annotated=True),
    "vertical": Format(read_vertical, (".vrt", ".vert", ".wlp"), annotated=True),
    "tei": Format(_read_xml, (".xml", ".tei"), annotated=True),
    "uses": Format(read_uses, ()),
    "alto": Format(read_alto, (".alto",)),
    "html": Format(partial(read_document, "html"), (".html", ".htm", ".xhtml")),
    "docx": Format(partial(read_document, "docx"), (".docx",)),
    "pdf": Format(partial(read_document, "pdf"), (".pdf",)),
    "speeches": Format(read_speeches, ()),
}

UNREAD = {
    **dict.fromkeys((".tar", ".tgz", ".7z", ".rar"), "Unpack it, and give the folder"),
    **dict.fromkeys((".doc", ".odt", ".rtf", ".epub"), "Save it as plain text or docx"),
    **dict.fromkeys((".xls", ".ods", ".numbers"), "Save it as xlsx or CSV"),
    **dict.fromkeys((".vec", ".npy", ".bin"), "If it holds vectors, give it where vectors go"),
}
"""What to do with files that people take for a corpus, and that have no reader."""


def format_by_name(file: File) -> str | None:
    suffix = kind(file)
    return next((name for name, format in FORMATS.items() if suffix in format.suffixes), None)
