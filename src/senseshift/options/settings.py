"""All the options of a comparison."""

from dataclasses import dataclass, field
from typing import Any

from senseshift.options.encoder import Encoder
from senseshift.options.method import Method, Testing
from senseshift.options.reading import Division, Reading, Timeline
from senseshift.options.training import Training

GROUPS = (Reading, Division, Training, Method, Encoder)
TIMELINE_GROUPS = (Reading, Timeline, Training, Method, Encoder)
CHECK_GROUPS = (Reading, Training, Testing)


@dataclass(frozen=True)
class Settings:
    reading: Reading
    division: Division
    training: Training
    method: Method
    encoder: Encoder = field(default_factory=Encoder)

    def record(self) -> dict[str, Any]:
        """Every option by its keyword, as `run.json` keeps them."""
        return {
            name: value for group in vars(self).values() for name, value in group.record().items()
        }
