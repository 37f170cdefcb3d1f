"""The folders that senseshift owns: how one is claimed, written whole, and opened."""

import json
import os
import re
import shutil
import uuid
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from filelock import FileLock, Timeout

from senseshift.runtime.errors import InputError

WORK = "work"
_OWNER, _LOCK, _STAGING, _READY = "senseshift.txt", "lock", ".staging", ".ready"

LOOSE = ("changes.csv", "report.html", "inputs.json")
"""Files that people may move, edit or delete. A result is whole without them."""


@dataclass(frozen=True)
class FolderKind:
    name: str
    manifest: str
    version: int
    drawn: tuple[str, ...] = ()
    """Files that other commands draw from the content, and that go when it changes."""

    @property
    def tag(self) -> str:
        return f"senseshift {self.name}"

    def describes(self, folder: Path) -> bool:
        """Whether the folder was written in this format, by any version."""
        places = (folder / _READY, folder)
        return any(_read_json(p / self.manifest).get("format") == self.tag for p in places)

    def owns(self, folder: Path) -> bool:
        """Also true where a run was begun and never finished."""
        owner = folder / WORK / _OWNER
        return self.describes(folder) or (owner.is_file() and owner.read_bytes() == self._sign)

    @contextmanager
    def claim(self, folder: Path) -> Iterator[Path]:
        """Hold the folder against other runs, if writing there harms nobody's files.

        Yields the folder for working files.
        """
        if folder.exists() and not (self.owns(folder) or _is_empty(folder)):
            raise InputError(
                f"{folder} exists and is not a {self.tag}, so it is left as it is. "
                "Name a new or empty folder."
            )
        self._refuse_newer(folder, _read_json(folder / self.manifest))
        (work := folder / WORK).mkdir(parents=True, exist_ok=True)
        if not (work / _OWNER).exists() or not (work / _OWNER).stat().st_size:
            (work / _OWNER).write_bytes(self._sign)
        with _locked(folder):
            self._take_over(folder)
            yield work

    @contextmanager
    def write(self, folder: Path, record: Mapping[str, Any]) -> Iterator[Path]:
        """Yield a place for new files, which then take over from the old ones all together."""
        with self.claim(folder):
            staging = folder / _STAGING
            shutil.rmtree(staging, ignore_errors=True)
            staging.mkdir()
            try:
                yield staging
                self.write_manifest(staging, record)
                staging.rename(folder / _READY)
            finally:
                shutil.rmtree(staging, ignore_errors=True)
            self._take_over(folder)

    def write_manifest(self, folder: Path, record: Mapping[str, Any]) -> None:
        files = {
            path.name: None if path.is_dir() or path.name in LOOSE else _checksum(path)
            for path in sorted(folder.iterdir())
        }
        manifest = {"format": self.tag, "format_version": self.version, **record, "files": files}
        text = json.dumps(manifest, indent=2, ensure_ascii=False)
        (folder / self.manifest).write_text(text + "\n", encoding="utf-8", errors="replace")

    @contextmanager
    def read(self, folder: Path) -> Iterator[tuple[dict[str, Any], list[str], int]]:
        """Yield the record, the files' names and the version. A failure in the block is damage."""
        if not self.describes(folder):
            if self is SPACE and RESULT.describes(folder):
                raise InputError(f"{folder} is a result. Name one of its spaces: {folder}/spaces/1")
            if self is RESULT and SPACE.describes(folder):
                raise InputError(f"{folder} is a space, and not a result of compare or timeline.")
            if self.owns(folder) and not (folder / self.manifest).exists():
                raise InputError(f"The run in {folder} has not finished. Run its command again.")
            fault = f"has no readable {self.manifest}" if folder.is_dir() else "is not a folder"
            raise InputError(f"{folder} {fault}: it is damaged, or not a {self.tag}.")
        if (folder / _READY).exists():
            with self.claim(folder):
                pass
        record = _read_json(folder / self.manifest)
        self._refuse_newer(folder, record)
        try:
            del record["format"]
            files, version = record.pop("files"), record.pop("format_version")
            for name, checksum in files.items():
                if checksum and (Path(name).name != name or _checksum(folder / name) != checksum):
                    raise ValueError(f"{name} is not as it was written")
            yield record, list(files), version
        except InputError:
            raise
        except Exception as error:
            raise InputError(
                f"The {self.name} in {folder} is damaged ({error}). Restore it or make it again."
            ) from error

    @property
    def _sign(self) -> bytes:
        return f"Working files for a {self.tag}. Safe to delete.\n".encode()

    def _refuse_newer(self, folder: Path, manifest: Mapping[str, Any]) -> None:
        version = manifest.get("format_version", self.version)
        if not isinstance(version, int) or version > self.version:
            raise InputError(
                f"{folder} has format version {version}, and this senseshift knows versions up "
                f"to {self.version}. Upgrade senseshift."
            )

    def _take_over(self, folder: Path) -> None:
        """Move complete files into place. If this is cut short, the next claim finishes it."""
        ready = folder / _READY
        if new := _read_json(ready / self.manifest):
            before = _read_json(folder / self.manifest)
            old = [*before.get("files", {}), *self.drawn * (before != new)]
            for path in list(folder.iterdir()):
                outdated = path.name in old and path.name not in new["files"]
                if outdated or (path.is_dir() and (ready / path.name).exists()):
                    shutil.rmtree(path) if path.is_dir() else path.unlink()
            for path in sorted(ready.iterdir(), key=lambda path: path.name == self.manifest):
                path.replace(folder / path.name)
        shutil.rmtree(ready, ignore_errors=True)


RESULT = FolderKind("result", "run.json", 2, ("landmarks.png",))
SPACE = FolderKind("space", "space.json", 1)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write a file that takes the place of the old one whole, or not at all."""
    new = path.with_name(f".{uuid.uuid4().hex}.new")
    try:
        with new.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        new.replace(path)
    finally:
        new.unlink(missing_ok=True)


def steps_in(work: Path) -> list[Path]:
    return sorted(
        path for path in work.glob("*-*") if re.fullmatch("[a-z]+-[0-9a-f]{24,}", path.name)
    )


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The system lets go of the lock when its process dies. One thread may take it twice."""
    lock = FileLock((folder / WORK / _LOCK).resolve(), timeout=0, is_singleton=True)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"Another run is using {folder}. Wait until it ends, or name another folder."
        ) from None
    try:
        yield
    finally:
        lock.release()


def _is_empty(folder: Path) -> bool:
    """Empty, but for what a run leaves if it is stopped as it claims the folder."""
    return folder.is_dir() and all(
        path == folder / WORK or (path == folder / WORK / _OWNER and not path.stat().st_size)
        for path in folder.rglob("*")
    )


def _checksum(path: Path) -> str:
    value = 0
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            value = zlib.crc32(block, value)
    return f"{value:08x}"


def _read_json(path: Path) -> dict[str, Any]:
    try:
        value = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return value if isinstance(value, dict) else {}
