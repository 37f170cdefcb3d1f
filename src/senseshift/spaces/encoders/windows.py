"""Cuts text into rows of pieces that a model can read, and finds the uses in them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from tokenizers import Encoding

from senseshift.corpus.passages import TAG
from senseshift.runtime.arrays import Ints

CONTEXT_WORDS = 12

Use = tuple[str, str, str]
"""The text before a word, the word, and the text after it."""


class Window(NamedTuple):
    """What the model reads at once. The piece at `places[n]` is part of the use `uses[n]`."""

    ids: Ints
    uses: Ints
    places: Ints


def shown(use: Use, mark: bool) -> tuple[str, int, int]:
    """What the model reads, and where the word is in it. Tags such as `_nn` are left out."""
    before, form, after = (re.sub(r"\s+", " ", re.sub(TAG, r"\1", text)) for text in use)
    before = " ".join(before.removeprefix("… ").split(" ")[-CONTEXT_WORDS - 1 :])
    after = " ".join(after.removesuffix(" …").split(" ")[: CONTEXT_WORDS + 1])
    form = f"<t> {form} </t>" if mark else form
    return before + form + after, len(before), len(before) + len(form)


def window_around(
    text: Encoding, use: int, span: tuple[int, int], longest: int, whole: bool
) -> Window:
    """The special tokens, and as many of the others as fit, from the word outwards.

    With `whole`, every piece counts as part of the use.
    """
    (start, end), special = span, [number is None for number in text.sequence_ids]
    gaps = [
        -2 if own else max(a - end, start - b, -1)
        for own, (a, b) in zip(special, text.offsets, strict=True)
    ]
    kept = np.sort(np.argsort(gaps, kind="stable")[:longest])
    places = np.flatnonzero(np.array(gaps)[kept] == -1)
    if whole or not len(places):  # a tokeniser may drop a word; its surroundings then stand in
        places = np.arange(len(kept))
    return Window(np.array(text.ids)[kept], np.full(len(places), use), places)


def windows_over(text: Encoding, uses: Ints, spans: Ints, longest: int) -> Iterator[Window]:
    """One window, or for a text that is too long, equal parts with the special tokens in each."""
    ids, offsets = np.array(text.ids), np.array(text.offsets).reshape(-1, 2)
    parts = [np.arange(len(ids))]
    if len(ids) > longest:
        special = np.array([number is None for number in text.sequence_ids])
        own, frame = np.flatnonzero(~special), np.flatnonzero(special)
        count = -(-len(own) // (longest - len(frame)))
        parts = [np.union1d(frame, part) for part in np.array_split(own, count)]
    for part in parts:
        starts, ends = offsets[part].T
        use, places = np.nonzero((starts < spans[:, 1:]) & (ends > spans[:, :1]))
        if len(use):
            yield Window(ids[part], uses[use], places)
