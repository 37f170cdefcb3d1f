"""Reads CoNLL-U."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import conllu
from conllu.exceptions import ParseException

from senseshift.corpus.dates import DATE_COLUMNS
from senseshift.corpus.documents import Document, Metadata, Tally
from senseshift.corpus.files import limits
from senseshift.corpus.files.opening import File, read_lines
from senseshift.corpus.formats.annotated import Passage, Token, annotated_documents
from senseshift.corpus.text.spans import locate
from senseshift.options.reading import Reading
from senseshift.runtime.errors import InputError

# Under names that the library does not know, the columns that are not needed stay unparsed.
_FIELDS = ("id", "form", "lemma", "upos", "xpos", "6", "7", "8", "9", "spacing")
_OF_A_SENTENCE = ("text", "sent_id", "newpar", "translit", "global.")


def read_conllu(file: File, reading: Reading, tally: Tally) -> Iterator[Document]:
    return annotated_documents(_items(file, reading.encoding), file, reading, tally)


def _items(file: File, encoding: str) -> Iterator[Metadata | Passage]:
    """`# newdoc` starts a document, and so does a comment that gives another date."""
    current: dict[str, str | None] = {}
    for number, block in _blocks(file, encoding):
        try:
            sentence = conllu.parse_token_and_metadata(block, fields=_FIELDS)
        except (ParseException, ValueError) as error:
            raise InputError(f"{file}, in the sentence at line {number}: {error}") from None
        comments = {
            key.removeprefix("meta::").removeprefix("newdoc").strip(" _") or "id": value
            for key, value in sentence.metadata.items()
            if not key.startswith(_OF_A_SENTENCE)
        }
        opens = any(key.startswith("newdoc") for key in sentence.metadata)
        redated = any(comments[key] != current.get(key) for key in comments.keys() & DATE_COLUMNS)
        if opens or redated or (comments and not current):
            yield (current := comments if opens else current | comments)
        yield _passage(sentence)


def _blocks(file: File, encoding: str) -> Iterator[tuple[int, str]]:
    """Each sentence's lines, and the number of the first."""
    lines: list[str] = []
    size = 0
    for number, line in enumerate(chain(read_lines(file, encoding), [""]), 1):
        if line := line.strip().lstrip("\ufeff"):
            if not line.startswith("#") and (columns := line.count("\t") + 1) != len(_FIELDS):
                raise InputError(
                    f"{file}, line {number}: CoNLL-U has ten columns with tabs between them, and "
                    f"this line has {columns}. For other columns, give --format vertical."
                )
            # The library would take two spaces inside a form for the end of its column.
            lines.append(line if line[0] == "#" else " ".join(filter(None, line.split(" "))))
            limits.check_length(size := size + len(line), file)
        elif lines:
            yield number - len(lines), "\n".join(lines)
            lines, size = [], 0


def _passage(sentence: Any) -> Passage:
    """Words that are written as one, such as `de le` in `du`, share its place in the text."""
    written, words, covered = [], [], 0
    for token in sentence:
        if isinstance(number := token["id"], tuple):
            if number[1] == "-":
                written.append(token)
                covered = number[2]
            continue
        if not number or number > covered:
            written.append(token)
        words.append((len(written) - 1, token))
    text = sentence.metadata.get("text") or "".join(
        token["form"] + ("" if "SpaceAfter=No" in token.get("spacing", "") else " ")
        for token in written
    )
    spans = locate(text, [token["form"] for token in written])
    return text.rstrip(), [
        Token(spans[place], word["form"], _given(word, "lemma"), _given(word, "upos", "xpos"))
        for place, word in words
    ]


def _given(token: Any, *fields: str) -> str | None:
    return next((token[name] for name in fields if token.get(name) not in (None, "", "_")), None)
