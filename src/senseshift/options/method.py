"""Options for measuring change."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from senseshift.options.fields import Options, option

METHODS = ("schme",)


@dataclass(frozen=True, kw_only=True)
class Method(Options):
    method: str = option("schme", "How change is measured.", choices=METHODS)
    targets: str | os.PathLike[str] | Iterable[str] | None = option(
        None, "Words to score and show even when rare, one a line.", metavar="FILE"
    )
    signals: str | Sequence[str | Callable[[Any], Any]] | None = option(
        None, "The signals that vote, such as cos,map,freq", metavar="NAMES"
    )
    landmarks: int | str | os.PathLike[str] | Iterable[str] | None = option(
        None,
        "The words to align on: all, the N most frequent, or those in a file.",
        metavar="all|N|FILE",
    )
    neighbors: int = option(10, "Neighbours that map and centroid use.", minimum=2, maximum=1000)
    threshold: float | None = option(None, "The vote above which a word has changed.", minimum=0.0)
