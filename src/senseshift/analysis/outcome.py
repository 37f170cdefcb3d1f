"""What a method is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from senseshift.analysis.pairing import Landmarks
from senseshift.change.signals import Signal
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
    workers: Workers


@dataclass(frozen=True)
class Outcome:
    scores: pl.DataFrame
    """`word`, `score`, `changed`, and whatever else the method measures."""
    spaces: Sequence[Space]
    settings: Mapping[str, Any]
    """Values that the method chose."""
    verdict: str
    """The rule behind `changed`, in a sentence."""
    details: Mapping[str, Any] = field(default_factory=dict)
