"""Vectors for words in context, from one of senseshift's own encoders or from any other."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import lru_cache, partial
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from senseshift.corpus.passages import Passages
from senseshift.options.encoder import OWN_ENCODERS, Pooling, Pretrained
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.checkpoints import installed
from senseshift.runtime.errors import InputError
from senseshift.runtime.workers import Advance, Workers
from senseshift.spaces.encoders.adapter import SUFFIX, Adapter, shipped, shipped_for
from senseshift.spaces.encoders.backend import Backend, Model
from senseshift.spaces.encoders.windows import Use, Window, shown, window_around, windows_over

LONGEST_USE = 128  # in pieces, with its context

POOLINGS = {
    "mean": lambda rows: rows.mean(axis=0),
    "min": lambda rows: rows.min(axis=0),
    "max": lambda rows: rows.max(axis=0),
    "last": lambda rows: rows[-1],
}

_loading, _gpu = Lock(), Lock()


class Encoder:
    """The weights are loaded on first use. A cluster's tasks carry the encoder without them."""

    def __init__(self, options: Pretrained, workers: Workers | None = None) -> None:
        backend = backend_for(options)
        choose = partial(backend.hardware, options.device, options.precision)
        device, precision = next(workers.run([choose])) if workers and workers.remote else choose()
        self.revision, self._libraries = backend.revision, backend.libraries
        self.settled = replace(
            options,
            encoder=backend.name,
            encoder_layer=backend.layer,
            precision=precision,
            device=device,
        )
        # Each worker picks its own device, but all compute alike.
        given = Path(str(options.encoder))
        self._for_workers = replace(
            options,
            encoder=str(given.resolve() if given.exists() else options.encoder),
            precision=precision,
        )
        self._load = partial(backend.load, device, precision)
        self._loaded: Model | None = None

    def __getstate__(self) -> dict[str, Any]:
        load = partial(_workers_model, self._for_workers, self.revision)
        return vars(self) | {"_load": load, "_loaded": None}

    def identity(self) -> list[object]:
        """All that the vectors depend on, the weights' revision included."""
        return [self.settled.record(), self.revision, installed(*self._libraries)]

    @property
    def model(self) -> Model:
        with _loading:
            if self._loaded is None:
                self._loaded = self._load()
            return self._loaded

    def load(self, workers: Workers) -> None:
        """Before the work is timed, so that a download does not count towards the time left."""
        if not workers.remote:
            workers.stage("Loading the encoder")
            _ = self.model

    def embed(self, uses: Sequence[Use], pooling: str, advance: Advance) -> Floats:
        """A row for each use, read in a window of its own."""
        model, mark = self.model, self.settled.mark_target
        texts, longest = [shown(use, mark) for use in uses], min(LONGEST_USE, model.longest)
        windows = [
            window_around(pieces, number, texts[number][1:], longest, mark)
            for number, pieces in enumerate(model.tokenizer.encode_batch([t[0] for t in texts]))
        ]
        vectors = np.zeros((len(uses), model.width), np.float32)
        for window, rows in self._read(windows, advance):
            vectors[window.uses[0]] = POOLINGS[pooling](rows)
        return vectors

    def embed_passages(self, passages: Passages, advance: Advance) -> Floats:
        """A row for each use: the mean of its pieces. Advances by passages.

        A passage is read once for all its uses, unless each has to be marked in it.
        """
        texts, holders, spans = passages.texts, passages.holders, passages.spans
        if self.settled.mark_target:
            held = (texts[holder] for holder in holders)
            uses = [
                (text[:a], text[a:b], text[b:]) for text, (a, b) in zip(held, spans, strict=True)
            ]
            return self.embed(uses, "mean", lambda done: advance(done * len(texts) / len(uses)))
        model, order = self.model, np.argsort(holders, kind="stable")
        uses_in = np.split(order, np.searchsorted(holders[order], np.arange(1, len(texts))))
        windows = [
            window
            for pieces, own in zip(model.tokenizer.encode_batch(texts), uses_in, strict=True)
            for window in windows_over(pieces, own, spans[own], model.longest)
        ]
        sums = np.zeros((len(holders), model.width), np.float32)
        counts = np.zeros((len(holders), 1), np.float32)
        for window, rows in self._read(
            windows, lambda done: advance(done * len(texts) / len(windows))
        ):
            firsts = np.flatnonzero(np.diff(window.uses, prepend=-1))
            sums[window.uses[firsts]] += np.add.reduceat(rows, firsts)
            np.add.at(counts, window.uses, 1)
        return sums / np.maximum(counts, 1)

    def _read(self, windows: list[Window], advance: Advance) -> Iterator[tuple[Window, Floats]]:
        """Each window with its uses' pieces. A batch has one length, so that none is padding."""
        model, lengths = self.model, np.array([len(window.ids) for window in windows])
        with model.on_one_thread(), nullcontext() if self.settled.device == "cpu" else _gpu:
            for batch in _batches(lengths, model.batch_pieces):
                found = model.vectors(np.stack([windows[row].ids for row in batch]))
                for row, vectors in zip(batch, found, strict=True):
                    yield windows[row], vectors[windows[row].places]
                advance(len(batch))


def _batches(lengths: Ints, pieces: int) -> Iterator[Ints]:
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        yield from np.array_split(rows, min(-(-len(rows) * length // pieces), len(rows)))


def backend_for(options: Pretrained) -> Backend:
    """Each back end is imported only when it is wanted, since its libraries are slow to load."""
    from senseshift.spaces.encoders.tuned import TunedBackend

    name, path = str(options.encoder), Path(str(options.encoder))
    plain = options.mark_target or options.encoder_layer is not None
    if name in OWN_ENCODERS or path.suffix == SUFFIX:
        if plain:
            raise InputError(
                f"The encoder {name} is read whole, and without marks. --encoder-layer and "
                "--mark-target are for a Hugging Face model that --encoder names."
            )
        return TunedBackend(
            shipped(name) if name in OWN_ENCODERS else Adapter.read(path.name, path)
        )
    if not (plain or isinstance(options, Pooling)) and (adapter := shipped_for(path)):
        return TunedBackend(adapter, path)
    if not (find_spec("torch") and find_spec("transformers")):
        raise InputError(
            f"The encoder {name} needs torch and transformers. In the senseshift folder, run: "
            f'pip install ".[transformer]". Only {" and ".join(OWN_ENCODERS)} run without them, '
            "from the hub or from a folder with their base model's unchanged weights."
        )
    from senseshift.spaces.encoders.pretrained import PretrainedBackend

    return PretrainedBackend(options)


@lru_cache(1)
def _workers_model(options: Pretrained, revision: str) -> Model:
    """A worker loads the weights once, and only inside a task, so that a failure is that task's."""
    if (backend := backend_for(options)).revision != revision:
        raise InputError(
            f"A worker has another revision of the encoder {backend.name} than this machine. Give "
            "--encoder a folder that all machines share."
        )
    return backend.load(*backend.hardware(options.device, options.precision))
