"""Remembers where a run's inputs were, in `inputs.json`, and finds them again."""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from senseshift.options.settings import Settings
from senseshift.read.sources.source import as_path

FILE = "inputs.json"
Places = Mapping[str, Path]
"""By `corpus 1`, `corpus 2` and so on, `metadata` and `encoder`."""


def places_of(sources: Sequence[Any], settings: Settings) -> Places:
    named = {f"corpus {number}": source for number, source in enumerate(sources, 1)}
    named |= {"metadata": settings.reading.metadata, "encoder": settings.encoder.encoder}
    paths = {name: as_path(source) for name, source in named.items()}
    return {name: path.resolve() for name, path in paths.items() if path and path.exists()}


def write_places(places: Places, folder: Path, staging: Path) -> None:
    """From the result's folder, so that a project can move as a whole and no home is named."""
    relative = {}
    for name, path in places.items():
        with suppress(ValueError):  # no path leads to another drive
            path = Path(os.path.relpath(path, folder.resolve()))
        relative[name] = path.as_posix()
    if relative:
        (staging / FILE).write_text(json.dumps(relative, indent=2) + "\n", "ascii")


def read_places(folder: Path) -> Places:
    """The file only saves asking, so one that is missing or spoilt gives no places."""
    try:
        stored = json.loads((folder / FILE).read_bytes())
        return {name: (folder.resolve() / path).resolve() for name, path in stored.items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}
