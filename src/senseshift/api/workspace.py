"""Gives a run its workers and a folder for working files."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from senseshift.options.running import Running
from senseshift.storage import Format
from senseshift.workers import Workers, local_workers


@contextmanager
def workspace(
    running: Running, kind: Format, output: str | os.PathLike[str] | None
) -> Iterator[tuple[Path, Workers]]:
    """Working files go inside the output folder, or without one into a temporary folder."""
    created = output is not None and not Path(output).exists()
    parent = None if output is None else kind.claim(Path(output))
    try:
        with (
            TemporaryDirectory(dir=parent, ignore_cleanup_errors=True) as work,
            local_workers(running.threads, running.progress) as workers,
        ):
            yield Path(work), workers
    except BaseException:
        if created and parent:
            shutil.rmtree(parent.parent, ignore_errors=True)
        raise
