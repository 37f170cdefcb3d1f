"""What every reader yields."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Document:
    """A text with its metadata. A long file arrives in parts, each `continuing` the last."""

    name: str
    text: str
    metadata: Mapping[str, str | None] = field(default_factory=dict)
    continuing: bool = False
