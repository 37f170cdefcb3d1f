"""Reads plain text files of any length."""

import re
from collections.abc import Iterator
from pathlib import Path

from senseshift.corpus.documents import Document
from senseshift.corpus.files import open_text
from senseshift.errors import InputError
from senseshift.options.reading import Reading

PART_CHARACTERS = 1 << 21

# Where a long file may be parted, best first. Each pattern runs up to the last such place.
_LINE_END, _SPACE = re.compile(r".*\n", re.S), re.compile(r".*\s", re.S)
_PROSE_BREAKS = (re.compile(r".*\n\s*\n", re.S), re.compile(r".*\w{4}[.!?]\s", re.S))


def read_text(path: Path, name: str, reading: Reading) -> Iterator[Document]:
    """One document, in parts that end where a sentence does."""
    breaks = (_LINE_END,) if reading.pretokenized else (*_PROSE_BREAKS, _LINE_END, _SPACE)
    with open_text(path, reading.encoding) as stream:
        text, continuing = stream.read(PART_CHARACTERS), False
        if "\0" in text:
            raise InputError(
                f"{path} is not plain text: it holds zero bytes. Save it as UTF-8 text, "
                "or give --encoding utf-16 if that is what it is."
            )
        while more := stream.read(PART_CHARACTERS):
            if head := next(filter(None, (pattern.match(text) for pattern in breaks)), None):
                yield Document(name, head.group(), continuing=continuing)
                text, continuing = text[head.end() :], True
            text += more
        yield Document(name, text, continuing=continuing)
