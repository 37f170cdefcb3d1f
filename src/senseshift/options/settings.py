"""All the options of a comparison."""

from dataclasses import dataclass
from typing import Any

from senseshift.options.method import Method
from senseshift.options.reading import Division, Reading
from senseshift.options.training import Training

GROUPS = (Reading, Division, Training, Method)


@dataclass(frozen=True)
class Settings:
    reading: Reading
    division: Division
    training: Training
    method: Method

    def record(self) -> dict[str, Any]:
        """Every option by its keyword, as `run.json` keeps them."""
        groups = (self.reading, self.division, self.training, self.method)
        return {name: value for group in groups for name, value in group.record().items()}
