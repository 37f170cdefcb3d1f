"""Reads a page of ALTO, in which libraries keep what their scanners have read."""

import re
from collections.abc import Iterator

from senseshift.options.reading import Reading
from senseshift.read.documents import Document, Tally
from senseshift.read.files.streams import File
from senseshift.read.files.xml import parse_xml


def read_alto(file: File, reading: Reading, tally: Tally) -> Iterator[Document]:
    """A word that the page marks as broken is whole again, even across two blocks."""
    pieces: list[str] = []
    gap, broken, whole = "", False, None
    for element in parse_xml(file).iter():
        name, given = element.tag.rpartition("}")[2], element.attrib
        if name == "String" and broken:
            content = given.get("CONTENT", "")
            closing = re.sub(r"^.*\w", "", content)
            pieces[-1] = (
                whole.removesuffix(closing) + closing
                if whole
                else pieces[-1].rstrip("-¬⸗\xad") + content
            )
            gap, broken, whole = " ", False, None
            tally.add("joined # words that ALTO marks as broken", file.name)
        elif name == "String":
            pieces += [gap, given.get("CONTENT", "")]
            gap, broken = " ", given.get("SUBS_TYPE") == "HypPart1"
            whole = given.get("SUBS_CONTENT") if broken else None
        elif name == "HYP":
            broken = bool(pieces)
        elif name in ("TextLine", "TextBlock"):
            gap = max(gap.strip(" "), "\n" * (1 + (name == "TextBlock")))
    if text := "".join(pieces).strip():
        yield Document(file.name, text)
    else:
        tally.add("skipped # pages that have no text", file.name)
