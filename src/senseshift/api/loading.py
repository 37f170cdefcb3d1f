"""`senseshift.load`."""

from pathlib import Path

from senseshift.analysis.results.folder import load_findings
from senseshift.api.result import Result
from senseshift.options.fields import FilePath
from senseshift.runtime.storage import SPACE
from senseshift.spaces.importing import open_space
from senseshift.spaces.space import Space


def load(path: FilePath) -> Result | Space:
    """Open a result folder, a space folder or a vector file."""
    path = Path(path)
    if path.is_file() or (path / SPACE.manifest).exists():
        return open_space(path)
    return load_result(path)


def load_result(folder: Path) -> Result:
    return Result(load_findings(folder))
