"""Gives a run its workers and a folder for working files."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from senseshift.corpus.sources.source import as_path
from senseshift.options.fields import FilePath
from senseshift.options.running import Running
from senseshift.runtime.checkpoints import UNFINISHED, Runtime, forget
from senseshift.runtime.errors import InputError
from senseshift.runtime.storage import FolderKind, steps_in
from senseshift.runtime.workers import local_workers


@contextmanager
def workspace(
    running: Running,
    kind: FolderKind,
    output: FilePath | None,
    sources: Sequence[object] = (),
) -> Iterator[Runtime]:
    """Working files are kept inside the output folder. Without one, they are temporary."""
    with ExitStack() as stack:
        if output is None:
            work = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        else:
            work = stack.enter_context(_claimed(kind, Path(output), sources))
        if running.scheduler is None:
            workers = local_workers(running.threads, running.progress)
        else:
            from senseshift.runtime.cluster import cluster_workers

            workers = cluster_workers(running.scheduler, work, running.progress)
        yield Runtime(work, stack.enter_context(workers))


@contextmanager
def _claimed(kind: FolderKind, folder: Path, sources: Sequence[object]) -> Iterator[Path]:
    for source in filter(None, map(as_path, sources)):
        if folder.resolve().is_relative_to(source.resolve()):
            raise InputError(f"{folder} is inside the input {source}. Name a folder outside it.")
    created, refused = not folder.exists(), False
    try:
        with kind.claim(folder) as work:
            forget(work, UNFINISHED)
            try:
                yield work
            except InputError:
                refused = all(
                    step.name.startswith(("corpus", UNFINISHED)) for step in steps_in(work)
                )
                raise
            finally:
                forget(work, UNFINISHED)
    finally:
        # A mistake that shows before any training leaves no folder behind.
        if created and refused:
            shutil.rmtree(folder, ignore_errors=True)
