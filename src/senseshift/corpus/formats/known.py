"""The formats of a corpus's files: each has a reader, and the suffixes that name it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from senseshift.corpus.documents import Document, Tally
from senseshift.corpus.files.opening import File, kind
from senseshift.corpus.formats.tables import read_table
from senseshift.corpus.formats.tei import read_tei
from senseshift.corpus.formats.texts import read_text
from senseshift.corpus.formats.treebanks import read_conllu
from senseshift.corpus.formats.usage_graphs import read_uses
from senseshift.corpus.formats.vertical import read_vertical
from senseshift.options.reading import Reading


@dataclass(frozen=True)
class Format:
    read: Callable[[File, Reading, Tally], Iterator[Document]]
    suffixes: tuple[str, ...]
    annotated: bool = False


FORMATS = {
    "text": Format(read_text, ("", ".txt", ".text", ".md")),
    "csv": Format(partial(read_table, "csv"), (".csv", ".tsv", ".tab")),
    "xlsx": Format(partial(read_table, "xlsx"), (".xlsx", ".xlsm")),
    "jsonl": Format(partial(read_table, "jsonl"), (".jsonl", ".ndjson", ".json")),
    "parquet": Format(partial(read_table, "parquet"), (".parquet", ".pq")),
    "conllu": Format(read_conllu, (".conllu", ".conll"), annotated=True),
    "vertical": Format(read_vertical, (".vrt", ".vert", ".wlp"), annotated=True),
    "tei": Format(read_tei, (".xml", ".tei"), annotated=True),
    "uses": Format(read_uses, ()),
}

UNREAD = {
    **dict.fromkeys((".tar", ".tgz", ".7z", ".rar"), "Unpack it, and give the folder"),
    **dict.fromkeys((".pdf", ".doc", ".docx", ".odt", ".rtf", ".epub"), "Save it as plain text"),
    **dict.fromkeys((".xls", ".ods", ".numbers"), "Save it as xlsx or CSV"),
    **dict.fromkeys((".vec", ".npy", ".bin"), "If it holds vectors, give it where vectors go"),
}
"""What to do with files that people take for a corpus, and that have no reader."""


def format_by_name(file: File) -> str | None:
    suffix = kind(file)
    return next((name for name, format in FORMATS.items() if suffix in format.suffixes), None)
