"""What every reader yields, and where it counts what it could not use."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from senseshift.runtime.errors import listing, note

PART_CHARACTERS = 1 << 21

Metadata = Mapping[str, str | None]
Span = tuple[int, int]


class Sentence(NamedTuple):
    """A sentence that is tokenised already. Each word has its start and end in the text."""

    text: str
    words: Sequence[str]
    spans: Sequence[Span]
    tags: Sequence[str | None] = ()
    """Their parts of speech, where the corpus has them."""


@dataclass(frozen=True, slots=True)
class Document:
    """A text with its metadata. A long file arrives in parts, each `continuing` the last."""

    name: str
    content: str | Sequence[Sentence]
    metadata: Metadata = field(default_factory=dict)
    continuing: bool = False

    @property
    def text(self) -> str:
        content = self.content
        return content if isinstance(content, str) else "\n".join(s.text for s in content)


class Tally:
    """Counts events by kind, so that ten thousand files make one note and not ten thousand."""

    EXAMPLES = 3

    def __init__(self) -> None:
        self._counts: Counter[tuple[str, str]] = Counter()
        self._examples: dict[tuple[str, str], list[str]] = defaultdict(list)

    def add(self, event: str, example: str, count: int = 1, remedy: str = "") -> None:
        """`event` has a # where its count goes."""
        self._counts[event, remedy] += count
        examples = self._examples[event, remedy]
        if len(examples) < self.EXAMPLES and example not in examples:
            examples.append(example)

    def report(self, source: object) -> None:
        for (event, remedy), count in self._counts.items():
            what, examples = event.replace("#", f"{count:,}", 1), self._examples[event, remedy]
            note(f"{source}: {what} (see {listing(examples)}). {remedy}".rstrip())
