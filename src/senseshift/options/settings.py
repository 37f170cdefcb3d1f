"""All the options of a comparison."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from senseshift.options.encoder import Pretrained
from senseshift.options.method import Measuring, Testing
from senseshift.options.reading import Division, Naming, Reading, Timeline
from senseshift.options.training import Training

GROUPS = (Reading, Division, Training, Measuring, Pretrained, Naming)
TIMELINE_GROUPS = (Reading, Timeline, Training, Measuring, Pretrained, Naming)
CHECK_GROUPS = (Reading, Training, Testing, Pretrained)


@dataclass(frozen=True)
class Settings:
    reading: Reading
    division: Division
    training: Training
    method: Measuring
    encoder: Pretrained = field(default_factory=Pretrained)
    naming: Naming = field(default_factory=Naming)

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        groups: Any = TIMELINE_GROUPS if "every" in record else GROUPS
        return cls(*(group.from_record(record) for group in groups))

    @property
    def targets(self) -> list[str]:
        """Once a run has settled them, and so has read their file."""
        assert isinstance(self.method.targets, list)
        return self.method.targets

    def record(self) -> dict[str, Any]:
        """Every option by its keyword, as `run.json` keeps them."""
        return {
            name: value for group in vars(self).values() for name, value in group.record().items()
        }
