"""Shows a figure with its interval."""

from collections.abc import Mapping
from typing import Any


def interval_cells(figures: Mapping[str, Any], name: str) -> list[object]:
    value, low, high = (figures[name + end] for end in ("", "_low", "_high"))
    return [value, None if value is None else f"{low:.3f} to {high:.3f}"]
