"""Finished steps in the working folder, each named by a hash of all that it depends on.

They let a run go on after a crash, and they carry data between the machines of a cluster.
"""

import hashlib
import json
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from senseshift.runtime.errors import InputError
from senseshift.runtime.storage import steps_in
from senseshift.runtime.workers import Advance, Workers, ignore

Arrays = Mapping[str, NDArray[Any]]
UNFINISHED = "unfinished"
LIBRARIES = ("senseshift", "numpy", "scipy", "numba", "polars", "scikit-learn")


@dataclass(frozen=True)
class Checkpoint:
    """A folder that appears whole or not at all. Small to pickle."""

    path: Path

    def then(self, kind: str, *inputs: object) -> "Checkpoint":
        """The checkpoint of a step that follows from this one and from further inputs."""
        digest = hashlib.sha256(self.path.name.encode())
        for item in inputs:
            if isinstance(item, np.ndarray):
                digest.update(f"{item.dtype}{item.shape}".encode())
                digest.update(np.ascontiguousarray(item).data)
            elif isinstance(item, tuple):
                digest.update(self.then("", *item).path.name.encode())
            elif isinstance(item, Checkpoint):
                digest.update(item.path.name.encode())
            else:
                digest.update(json.dumps(item, sort_keys=True).encode())
        return Checkpoint(self.path.with_name(f"{kind}-{digest.hexdigest()[:24]}"))

    @property
    def done(self) -> bool:
        return self.path.is_dir()

    def fill(self, write: Callable[[Path], object]) -> None:
        """Unless the step is done, have `write` fill an empty folder, and put that in place."""
        if self.done:
            return
        unfinished = self.path.with_name(f"{UNFINISHED}-{uuid.uuid4().hex}")
        unfinished.mkdir(parents=True)
        try:
            write(unfinished)
            if not self.done:  # on a cluster, a task that was thought lost may run twice
                unfinished.rename(self.path)
        finally:
            shutil.rmtree(unfinished, ignore_errors=True)

    def keep(self, compute: Callable[[], Arrays]) -> None:
        self.fill(lambda folder: save_arrays(folder, compute()))

    def __getitem__(self, name: str) -> NDArray[Any]:
        with self.reading():
            return np.asarray(np.load(self.path / f"{name}.npy", mmap_mode="r"))

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except (FileNotFoundError, EOFError, ValueError) as error:
            raise InputError(
                f"A working file in {self.path.name} is damaged ({error}). Run: senseshift cache "
                f"{self.path.parent.parent} --clear"
            ) from error


@dataclass(frozen=True)
class Runtime:
    """The machinery of one run. Nothing in it changes a result."""

    work: Path
    workers: Workers

    def checkpoint(self, kind: str, *inputs: object) -> Checkpoint:
        return Checkpoint(self.work.absolute() / "start").then(kind, _code_digest(), *inputs)


@dataclass(frozen=True)
class Step:
    checkpoint: Checkpoint
    compute: Callable[[Advance], Arrays]
    size: float
    """What `compute` advances by in all."""


def save_arrays(folder: Path, arrays: Arrays) -> None:
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)


def run_steps(stage: str, steps: Sequence[Step], workers: Workers) -> list[Checkpoint]:
    """Run those of the steps that are not done yet, largest first."""
    waiting = sorted((s for s in steps if not s.checkpoint.done), key=lambda step: -step.size)
    if waiting:
        advance = workers.stage(stage, sum(step.size for step in waiting))
        # Another machine cannot report as it goes, so its step counts when it is done.
        during, after = (ignore, advance) if workers.remote else (advance, ignore)
        for size in workers.finish(partial(_run, step, during) for step in waiting):
            after(size)
    return [step.checkpoint for step in steps]


def forget(work: Path, *kinds: str) -> None:
    """Delete the steps of these kinds, or all. A step is renamed first, so none is left in part."""
    for step in steps_in(work):
        if not kinds or step.name.rpartition("-")[0] in kinds:
            with suppress(OSError):  # Windows keeps a file that is mapped
                shutil.rmtree(step.rename(work / f"{UNFINISHED}-{uuid.uuid4().hex}"))


def library_versions() -> dict[str, str]:
    return {name: version(name) for name in LIBRARIES}


def digest_files(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


@cache
def _code_digest() -> list[object]:
    """Work done by other code is never reused, even under the same version number."""
    return [digest_files(sorted(Path(__file__).parents[1].rglob("*.py"))), library_versions()]


def _run(step: Step, advance: Advance) -> float:
    step.checkpoint.keep(partial(step.compute, advance))
    return step.size
