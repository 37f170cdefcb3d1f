"""From tokens with lemmas and tags to sentences and documents."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from senseshift.options.reading import Reading
from senseshift.read.dates import with_year
from senseshift.read.documents import (
    NO_LEMMA,
    NO_POS,
    PART_CHARACTERS,
    Document,
    Metadata,
    Sentence,
    Span,
    Tally,
)
from senseshift.read.files.streams import File


class Token(NamedTuple):
    span: Span
    form: str
    lemma: str | None
    pos: str | None


Passage = tuple[str, Sequence[Token]]
"""A sentence's text and its tokens."""


def annotated_documents(
    items: Iterable[Metadata | Passage], file: File, reading: Reading, tally: Tally
) -> Iterator[Document]:
    """Gather sentences into documents. Each piece of metadata starts another."""
    chooser = _Chooser(reading, tally)
    metadata: Metadata = {}
    sentences: list[Sentence] = []
    size, number, continuing = 0, 0, False

    def part() -> Iterator[Document]:
        nonlocal sentences, size, number, continuing
        if sentences:
            number += not continuing
            label = metadata.get("id") or (f"text {number}" if number > 1 else None)
            name = f"{file.name}, {label}" if label else file.name
            yield Document(name, sentences, with_year(metadata), continuing)
            sentences, size, continuing = [], 0, True

    for item in items:
        if not isinstance(item, tuple):
            yield from part()
            metadata, continuing = item, False
        elif item[1]:
            sentences.append(chooser.sentence(*item))
            if (size := size + len(item[0])) >= PART_CHARACTERS:
                yield from part()
    yield from part()


class _Chooser:
    """Makes of each token the word that was asked for."""

    def __init__(self, reading: Reading, tally: Tally) -> None:
        self.reading, self.tally = reading, tally

    def sentence(self, text: str, tokens: Sequence[Token]) -> Sentence:
        if not self.reading.pretokenized:  # punctuation is no word here, as in plain text
            tokens = [token for token in tokens if any(map(str.isalnum, token.form))]
        words = [self._word(token) for token in tokens]
        return Sentence(text, words, [t.span for t in tokens], [t.pos for t in tokens])

    def _word(self, token: Token) -> str:
        word = token.form
        if self.reading.layer == "lemma" and token.lemma:
            word = token.lemma
        elif self.reading.layer == "lemma":
            self.tally.add(NO_LEMMA, word)
        if self.reading.pos and token.pos:
            word = f"{word}_{token.pos}"
        elif self.reading.pos:
            self.tally.add(NO_POS, word)
        return word
