"""What a method is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import polars as pl

from senseshift.analysis.pairing import Landmarks
from senseshift.arrays import Floats, Ints
from senseshift.change.signals import Signal
from senseshift.checkpoints import Checkpoint
from senseshift.options.settings import Settings
from senseshift.spaces.space import Space
from senseshift.workers import Workers


@dataclass(frozen=True)
class Plan:
    """The settings, with the user's lists read and checked before any long work starts."""

    settings: Settings
    targets: list[str]
    landmarks: Landmarks
    voters: list[str]
    own_signals: Mapping[str, Signal]
    checkpoint: Checkpoint
    """The step that all others follow from: the corpus, once it is encoded."""
    workers: Workers


class Courses(NamedTuple):
    """Each word over time. The last three have a column for each period."""

    cuts: Ints
    gradual: Floats
    distance: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class Outcome:
    """Arrays have a row for each row of `scores`."""

    scores: pl.DataFrame
    """`word`, `score`, `changed`, and whatever else the method measures."""
    votes: Mapping[str, Floats]
    spaces: Sequence[Space]
    settings: Mapping[str, Any]
    """Values that the method chose."""
    verdict: str
    """The rule behind `changed`, in a sentence."""
    details: Mapping[str, Any]
    periods: Sequence[Mapping[str, Any]] = ()
    pooled: Space | None = None
    courses: Courses | None = None


def untested_verdict(bar: float) -> str:
    return (
        f"A word is marked as changed if its mean vote is above {bar:.3g}. This verdict is "
        "untested: it marks the top of the ranking even if nothing has changed."
    )
