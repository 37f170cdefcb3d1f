"""Chooses the words that an encoder reads, so that a corpus of any size takes a bounded time."""

import numpy as np

from senseshift.change.contexts import Contexts
from senseshift.design.design import Design
from senseshift.embed.by_encoder import share_to_encode, tokens_to_read
from senseshift.embed.encoders.encoder import Encoder
from senseshift.embed.familiarity import Trial
from senseshift.options.method import ALL_WORDS
from senseshift.runtime.arrays import Bools, Ints
from senseshift.runtime.checkpoints import Runtime
from senseshift.runtime.errors import inform, some

LEAST_TOKENS, MOST_TOKENS = 5_000_000, 10_000_000
"""By default the encoder may read half the text, within these bounds."""


def unread_words(design: Design, contexts: Contexts) -> Bools:
    """A word's promise is how far its contexts moved, times the uses that could show a change."""
    promise = np.nan_to_num(
        contexts.excess * design.sense_uses.sizes[: len(contexts.excess)], nan=-np.inf
    )
    order = _in_order(design, np.argsort(-promise, kind="stable"))
    return np.isin(np.arange(len(design.roles.words)), order[_affordable(design, order)[0] :])


def announce_reading(
    design: Design, encoder: Encoder, trial: Trial | None, runtime: Runtime
) -> None:
    """Before the words are chosen, the commonest stand in for them."""
    order = _in_order(design, np.arange(len(design.roles.words)))
    count, tokens = _affordable(design, order)
    amount = f"about {float(f'{tokens:.2g}'):,.0f} tokens"
    if trial and count:
        reading = design.settings.reading
        new = share_to_encode(design.sense_uses, order[:count], encoder, reading, runtime.work)
        minutes = round(new * tokens * trial.pace / runtime.workers.capacity() / 60)
        amount += f", in about {some(minutes, 'minute')}" if minutes else ", in under a minute"
    if count == len(order):
        inform(f"The encoder will read the uses of all {count:,} words: {amount}.")
        return
    asked = f"{count:,} " * isinstance(design.settings.method.max_words, int)
    inform(
        f"Of {len(order):,} words, the encoder will read the {asked}likeliest to have changed: "
        f"{amount}. The others are read when you ask about them, or by --max-words all."
    )


def _in_order(design: Design, order: Ints) -> Ints:
    """The listed words that have uses, with the targets first."""
    order = order[design.roles.listed[order] & (design.sense_uses.sizes[order] > 0)]
    return order[np.argsort(~_are_targets(design)[order], kind="stable")]


def _affordable(design: Design, order: Ints) -> tuple[int, int]:
    """How many of these words are read, and in how many tokens. The reference words always are."""
    reference, asked = np.flatnonzero(design.roles.reference), design.settings.method.max_words
    tokens = tokens_to_read(design.sense_uses, np.append(reference, order))[len(reference) - 1 :]
    if asked is None:
        text = sum(part.token_count for part in design.periods.parts)
        count = int((tokens[1:] <= np.clip(text // 2, LEAST_TOKENS, MOST_TOKENS)).sum())
    else:
        count = len(order) if asked == ALL_WORDS else min(int(asked), len(order))
    count = max(count, int(_are_targets(design)[order].sum()))
    return count, int(tokens[count])


def _are_targets(design: Design) -> Bools:
    targets = set(design.settings.targets)
    return np.array([word in targets for word in design.roles.words])
