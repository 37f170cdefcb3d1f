"""Vectors for words in context from a Hugging Face encoder. Needs the `transformer` extra."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import numpy as np

from senseshift.corpus.passages import TAG, Passages
from senseshift.options.encoder import Pretrained
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.checkpoints import installed
from senseshift.runtime.errors import InputError
from senseshift.runtime.workers import Advance, Workers, local_workers
from senseshift.spaces.encoders import loading
from senseshift.spaces.encoders.loading import choose_device, choose_precision, pretrained

# isort: split
# After `loading`, which says how to install them.
import torch
import transformers

CONTEXT_WORDS, MOST_TOKENS = 12, 128
PASSAGE_TOKENS, PASSAGE_LAYERS = 256, 3
CPU_BATCH_TOKENS, GPU_BATCH_TOKENS = 512, 16_384

POOLINGS = {
    "mean": lambda rows: rows.mean(axis=0),
    "min": lambda rows: rows.min(axis=0),
    "max": lambda rows: rows.max(axis=0),
    "last": lambda rows: rows[-1],
}

Use = tuple[str, str, str]
"""The text before a word, the word, and the text after it."""


class Tokenized(NamedTuple):
    ids: list[int]
    pooled: list[int]  # the places of the tokens that make the vector


def shown(use: Use, mark: bool) -> tuple[str, int, int]:
    """What the model reads, and where the word is in it. Tags such as `_nn` are left out."""
    before, form, after = (re.sub(r"\s+", " ", re.sub(TAG, r"\1", text)) for text in use)
    before = " ".join(before.removeprefix("… ").split(" ")[-CONTEXT_WORDS - 1 :])
    after = " ".join(after.removesuffix(" …").split(" ")[: CONTEXT_WORDS + 1])
    form = f"<t> {form} </t>" if mark else form
    return before + form + after, len(before), len(before) + len(form)


class Encoder:
    """The weights are loaded on first use, and only those of the layers that are read."""

    def __init__(self, options: Pretrained, workers: Workers | None = None) -> None:
        self.name, self.mark = str(options.encoder), options.mark_target
        self.config = pretrained(transformers.AutoConfig, self.name)
        self.revision = loading.revision(self.name)
        layers, asked = getattr(self.config, "num_hidden_layers", 0), options.encoder_layer
        if not layers:
            raise InputError(f"{self.name} is not a text encoder. Choose {loading.ALTERNATIVE}.")
        usual = layers if self.mark else max(1, round(options.default_depth * layers))
        self.layer = usual if asked is None else asked
        if self.layer > layers:
            raise InputError(
                f"--encoder-layer is {self.layer}, but {self.name} has {layers} layers."
            )
        choose = partial(_hardware, options)
        self.device, self.precision = (
            next(workers.run([choose])) if workers and workers.remote else choose()
        )
        folder = Path(self.name).is_dir() and str(Path(self.name).resolve())
        # Each worker picks its own device, but all compute alike.
        self._for_workers = replace(options, encoder=folder or self.name, precision=self.precision)
        self._loading = Lock()
        chosen: dict[str, Any] = {
            "encoder_layer": self.layer,
            "precision": self.precision,
            "device": self.device,
        }
        self.settled = replace(
            options, encoder=Path(folder).name if folder else self.name, **chosen
        )

    def __reduce__(self) -> tuple[Any, ...]:
        from senseshift.spaces.encoders.remote import RemoteEncoder

        return RemoteEncoder, (self._for_workers, self.revision)

    def identity(self) -> list[Any]:
        """All that the vectors depend on, the weights' revision included."""
        versions = installed("torch", "transformers", "tokenizers")
        return [self.settled.record(), self.revision, versions]

    @contextmanager
    def workers(self, run: Workers) -> Iterator[Workers]:
        """A thread for each task, so that a vector does not depend on their number."""
        if run.remote:
            yield run
            return
        before = torch.get_num_threads()
        with local_workers(run.count if self.device == "cpu" else 1, run.progress) as workers:
            torch.set_num_threads(1)
            try:
                yield workers
            finally:
                torch.set_num_threads(before)

    def load(self, workers: Workers) -> None:
        """Before the work is timed, so that a download does not count towards the time left."""
        if workers.remote:
            return
        workers.stage("Loading the encoder")
        with self._loading:
            _ = self._tokenizer, self._model

    def embed(self, uses: Sequence[Use], pooling: str, advance: Advance) -> Floats:
        """A row for each use. Uses of like length share a batch, so that little is padding."""
        with self._loading:
            model, items = self._model, self.tokenize(uses) if uses else []
        order = sorted(range(len(items)), key=lambda number: -len(items[number].ids))
        vectors = np.zeros((len(items), self.config.hidden_size), np.float32)
        while order:
            size = max(1, self._batch_tokens // len(items[order[0]].ids))
            batch, order = order[:size], order[size:]
            for number, states in zip(
                batch, self._states(model, [items[n].ids for n in batch]), strict=True
            ):
                vectors[number] = POOLINGS[pooling](states[items[number].pooled])
            advance(len(batch))
        return vectors

    def embed_passages(self, passages: Passages, advance: Advance) -> Floats:
        """A row for each use: the mean of its pieces over the top layers. Advances by passages.

        Only passages of one length share a batch, so no token is padding, and none is read twice.
        """
        with self._loading:
            most = min(PASSAGE_TOKENS, self._tokenizer.model_max_length)
            cut = {"truncation": True, "max_length": most, "return_overflowing_tokens": True}
            model, found = self._model, self._tokenizer(passages.texts, **cut)
        texts, lengths = found["overflow_to_sample_mapping"], [len(e) for e in found.encodings]
        order = np.argsort(passages.holders, kind="stable")
        uses_in = np.split(order, np.flatnonzero(np.diff(passages.holders[order])) + 1)
        sums = np.zeros((len(order), self.config.hidden_size), np.float32)
        counts = np.zeros(len(order), np.float32)
        for batch in _batches(np.array(lengths), self._batch_tokens):
            ids = torch.tensor([found["input_ids"][row] for row in batch], device=self.device)
            with torch.inference_mode():
                layers = model(input_ids=ids, output_hidden_states=True).hidden_states
                states = torch.stack(layers[-PASSAGE_LAYERS:]).float().mean(0).cpu().numpy()
            for row, own in zip(batch, states, strict=True):
                uses, pieces = uses_in[texts[row]], np.array(found.encodings[row].offsets)
                starts, ends = passages.spans[uses].T[:, :, None]
                use, piece = np.nonzero((pieces[:, 0] < ends) & (pieces[:, 1] > starts))
                np.add.at(sums, uses[use], own[piece])
                np.add.at(counts, uses[use], 1)
            advance(len(batch) * len(passages.texts) / len(texts))
        return np.asarray(sums / np.maximum(counts, 1)[:, None])

    @property
    def stand_ins(self) -> list[str]:
        """The tokens for a word that the model is not to see, or does not know."""
        with self._loading:
            return list(filter(None, (self._tokenizer.mask_token, self._tokenizer.unk_token)))

    @property
    def _batch_tokens(self) -> int:
        return CPU_BATCH_TOKENS if self.device == "cpu" else GPU_BATCH_TOKENS

    def tokenize(self, uses: Sequence[Use]) -> list[Tokenized]:
        texts = [shown(use, self.mark) for use in uses]
        encodings = self._tokenizer([text for text, *_ in texts], verbose=False).encodings
        most = min(MOST_TOKENS, self._tokenizer.model_max_length)
        return [
            _window(e, start, end, most, self.mark)
            for e, (_, start, end) in zip(encodings, texts, strict=True)
        ]

    def _states(self, model: Any, rows: list[list[int]]) -> Floats:
        width, padding = len(rows[0]), self._tokenizer.pad_token_id or 0
        ids = torch.tensor(
            [row + [padding] * (width - len(row)) for row in rows], device=self.device
        )
        mask = torch.tensor(
            [[1] * len(row) + [0] * (width - len(row)) for row in rows], device=self.device
        )
        with torch.inference_mode():
            output = model(input_ids=ids, attention_mask=mask)
        return np.asarray(output.last_hidden_state.float().cpu().numpy())

    @cached_property
    def _tokenizer(self) -> Any:
        return loading.load_tokenizer(self.name, self.config)

    @cached_property
    def _model(self) -> Any:
        model = loading.load_model(self.name, self.config, self.layer, self.precision)
        return model.to(self.device)


def _hardware(options: Pretrained) -> tuple[str, str]:
    device = choose_device(options.device)
    return device, choose_precision(options.precision, device)


def _batches(lengths: Ints, tokens: int) -> Iterator[Ints]:
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        yield from np.array_split(rows, min(-(-len(rows) * length // (2 * tokens)), len(rows)))


def _window(encoding: Any, start: int, end: int, most: int, pool_all: bool) -> Tokenized:
    """The special tokens, and as many of the others as fit, from the word outwards."""
    special = [number is None for number in encoding.sequence_ids]
    gaps = [
        -2 if own else max(a - end, start - b, -1)
        for own, (a, b) in zip(special, encoding.offsets, strict=True)
    ]
    kept = sorted(sorted(range(len(gaps)), key=gaps.__getitem__)[:most])
    # A tokeniser may drop a word altogether; its surroundings then stand in for it.
    word = [place for place, token in enumerate(kept) if gaps[token] == -1 and not pool_all]
    ids = encoding.ids
    return Tokenized([ids[token] for token in kept], word or list(range(len(kept))))
