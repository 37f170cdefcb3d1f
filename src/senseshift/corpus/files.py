"""Opens users' files, compressed or not, and turns failures into clear messages."""

import hashlib
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from xopen import xopen

from senseshift.errors import InputError

COMPRESSED = (".gz", ".xz", ".bz2", ".zst")


def kind(path: Path) -> str:
    """The suffix that says what a file holds: `.csv` for `texts.CSV.gz`."""
    name = Path(path.name.lower())
    return (name.with_suffix("") if name.suffix in COMPRESSED else name).suffix


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    with _explained(path), xopen(path, "rb", threads=0) as stream:
        yield stream


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[IO[str]]:
    """Open as text, less any byte-order mark. Files that `--encoding` does not cover are UTF-8."""
    codec = "utf-8-sig" if encoding is None or encoding.lower() in ("utf-8", "utf8") else encoding
    try:
        "".encode(codec)
    except LookupError:
        raise InputError(f"--encoding {encoding!r} is unknown. Try utf-8 or cp1252.") from None
    try:
        with _explained(path), xopen(path, "rt", threads=0, encoding=codec) as stream:
            yield stream
    except UnicodeError:
        remedy = ", or name its encoding, such as --encoding cp1252" if encoding else ""
        raise InputError(
            f"{path} is not {encoding or 'utf-8'} text. Save it as UTF-8{remedy}."
        ) from None


def fingerprint(path: Path) -> dict[str, Any]:
    """Identify a file, or a folder's files, by content."""
    digest, size = hashlib.sha256(), 0
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if not file.is_file():
            continue
        if path.is_dir():
            digest.update(file.relative_to(path).as_posix().encode(errors="replace") + b"\0")
        with _explained(file), file.open("rb") as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
                size += len(block)
    return {"name": path.name, "bytes": size, "sha256": digest.hexdigest()}


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the name and the folder.") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise InputError(f"Cannot read {path}: {reason}.") from None
