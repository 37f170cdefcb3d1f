"""`senseshift.load`."""

import os
from pathlib import Path

from senseshift.analysis.findings import load_findings
from senseshift.api.result import Result
from senseshift.spaces.sources import open_space
from senseshift.spaces.space import Space
from senseshift.storage import SPACE


def load(path: str | os.PathLike[str]) -> Result | Space:
    """Open a result folder, a space folder or a vector file."""
    path = Path(path)
    if path.is_file() or (path / SPACE.manifest).exists():
        return open_space(path)
    return load_result(path)


def load_result(folder: Path) -> Result:
    return Result(load_findings(folder))
