"""The folders that senseshift owns: how one is claimed, written whole, and opened."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from senseshift.errors import InputError

WORK = "work"
_OWNER, _STAGING, _READY = "senseshift.txt", ".staging", ".ready"


@dataclass(frozen=True)
class Format:
    name: str
    manifest: str
    version: int

    def describes(self, folder: Path) -> bool:
        """Whether the folder was written in this format, by any version."""
        places = (folder / _READY, folder)
        return any(_read_json(p / self.manifest).get("format") == self.tag for p in places)

    @property
    def tag(self) -> str:
        return f"senseshift {self.name}"

    def claim(self, folder: Path) -> Path:
        """Make sure that writing here harms nobody's files, and return the working folder."""
        owner, sign = folder / WORK / _OWNER, f"Working files for a {self.tag}. Safe to delete.\n"
        begun = owner.is_file() and owner.read_bytes() == sign.encode()
        if folder.exists() and not (begun or self.describes(folder) or _is_empty(folder)):
            raise InputError(
                f"{folder} exists and is not a {self.tag}, so it is left as it is. "
                "Name a new or empty folder."
            )
        self._refuse_newer(folder, _read_json(folder / self.manifest))
        owner.parent.mkdir(parents=True, exist_ok=True)
        owner.write_bytes(sign.encode())
        return owner.parent

    @contextmanager
    def write(self, folder: Path, record: Mapping[str, Any]) -> Iterator[Path]:
        """Yield a place for new files, which then take over from the old ones all together."""
        work = self.claim(folder)
        self._take_over(folder)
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
        if [path.name for path in work.iterdir()] == [_OWNER]:
            shutil.rmtree(work)

    def write_manifest(self, folder: Path, record: Mapping[str, Any]) -> None:
        contents = sorted(path.name for path in folder.iterdir())
        manifest = {
            "format": self.tag,
            "format_version": self.version,
            **record,
            "contents": contents,
        }
        text = json.dumps(manifest, indent=2, ensure_ascii=False)
        (folder / self.manifest).write_text(text + "\n", encoding="utf-8", errors="replace")

    @contextmanager
    def read(self, folder: Path) -> Iterator[dict[str, Any]]:
        """Yield the record that was written. A failure inside the block is reported as damage."""
        if not self.describes(folder):
            fault = f"has no readable {self.manifest}" if folder.is_dir() else "is not a folder"
            raise InputError(f"{folder} {fault}, so it is not a {self.tag}. Check the name.")
        self._take_over(folder)
        manifest = _read_json(folder / self.manifest)
        self._refuse_newer(folder, manifest)
        try:
            yield {
                k: v
                for k, v in manifest.items()
                if k not in ("format", "format_version", "contents")
            }
        except InputError:
            raise
        except Exception as error:
            raise InputError(
                f"The {self.name} in {folder} is damaged ({error}). Restore it or make it again."
            ) from error

    def _refuse_newer(self, folder: Path, manifest: Mapping[str, Any]) -> None:
        version = manifest.get("format_version", self.version)
        if not isinstance(version, int) or version > self.version:
            raise InputError(
                f"{folder} has format version {version}, and this senseshift knows versions up "
                f"to {self.version}. Upgrade senseshift."
            )

    def _take_over(self, folder: Path) -> None:
        """Move complete files into place. If this is cut short, the next call finishes it."""
        ready = folder / _READY
        if new := _read_json(ready / self.manifest):
            old = _read_json(folder / self.manifest).get("contents", [])
            for path in list(folder.iterdir()):
                outdated = path.name in old and path.name not in new["contents"]
                if outdated or (path.is_dir() and (ready / path.name).exists()):
                    shutil.rmtree(path) if path.is_dir() else path.unlink()
            for name in [*new["contents"], self.manifest]:
                if Path(name).name == name and (ready / name).exists():
                    (ready / name).replace(folder / name)
        shutil.rmtree(ready, ignore_errors=True)


RESULT = Format("result", "run.json", 1)
SPACE = Format("space", "space.json", 1)


def _is_empty(folder: Path) -> bool:
    """Empty, but for what a run leaves if it is stopped as it claims the folder."""
    return folder.is_dir() and all(
        path.relative_to(folder) == Path(WORK)
        or (path == folder / WORK / _OWNER and not path.stat().st_size)
        for path in folder.rglob("*")
    )


def _read_json(path: Path) -> dict[str, Any]:
    try:
        value = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return value if isinstance(value, dict) else {}
