"""Encodes the corpus as a step that is kept, and reused only while its files are the same."""

import hashlib
import json
import uuid
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import distributions, version
from pathlib import Path
from typing import Any

from senseshift.checkpoints import UNFINISHED, Checkpoint
from senseshift.corpus.encoded import Corpus
from senseshift.corpus.encoding import encode
from senseshift.corpus.sources import describe_source
from senseshift.errors import collect_notes, note
from senseshift.options.reading import Reading
from senseshift.workers import Workers

LIBRARIES = ("senseshift", "numpy", "scipy", "numba", "polars", "scikit-learn")


def read_corpus(
    sources: Sequence[Any],
    inputs: Sequence[Mapping[str, Any]],
    reading: Reading,
    work: Path,
    workers: Workers,
) -> tuple[Corpus, Checkpoint]:
    """The corpus, and the checkpoint that later steps follow from.

    That one goes by the encoded text itself, so models are reused also for a data frame or
    standard input, which must be read again.
    """
    start = Checkpoint.start(work).then("start", _code_digest())
    if reading.tokenizer is None and all("sha256" in source for source in inputs):
        catalog = reading.metadata and describe_source(reading.metadata)
        lemmas = [package.version for package in distributions(name="simplemma")]
        stored = start.then("corpus", inputs, reading.record(), catalog, lemmas)
    else:
        stored = start.then(UNFINISHED, uuid.uuid4().hex)  # swept away when the run ends

    def write(folder: Path) -> None:
        with collect_notes() as notes:
            encode(sources, folder, reading, workers)
        digest = _digest(path for path in sorted(folder.iterdir()) if path.suffix != ".parquet")
        (folder / "reading.json").write_text(
            json.dumps({"notes": notes, "digest": digest}), "ascii"
        )

    reused = stored.done
    stored.fill(write)
    with stored.reading():
        corpus = Corpus(stored.path)
        record = json.loads((stored.path / "reading.json").read_bytes())
    for message in record["notes"] if reused else ():
        note(message)
    return corpus, start.then("text", record["digest"])


def _code_digest() -> list[str]:
    """Work done by other code is never reused, even under the same version number."""
    package = Path(__file__).parent.parent
    return [_digest(sorted(package.rglob("*.py"))), *map(version, LIBRARIES)]


def _digest(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()
