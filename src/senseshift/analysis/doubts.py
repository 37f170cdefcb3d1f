"""Warns where periods differ so much in size or kind that results are doubtful."""

from collections.abc import Sequence

import numpy as np

from senseshift.arrays import Floats, Ints
from senseshift.change.significance import LEVEL
from senseshift.corpus.encoded import Part
from senseshift.errors import listing, note

FEW_TOKENS, LOPSIDED, LITTLE_SHARED, BREAK = 100_000, 8, 0.7, 3


def note_doubts(
    parts: Sequence[Part], scored_ids: Ints, q: Floats, drift: Sequence[float | None]
) -> None:
    if small := [part.label for part in parts if part.token_count < FEW_TOKENS]:
        note(
            f"Under {FEW_TOKENS:,} tokens in {listing(small)}: "
            "only large changes in common words will show."
        )

    tokens = np.array([part.token_count for part in parts])
    if tokens.max() > LOPSIDED * tokens.min():
        note(
            f"The periods differ in size: {parts[tokens.argmax()].label} has "
            f"{tokens.max() / tokens.min():.0f} times the text of {parts[tokens.argmin()].label}. "
            "Senses that are missing from the smaller one may be missing by chance."
        )

    lengths = tokens / [len(part.documents) for part in parts]
    if lengths.max() > LOPSIDED * lengths.min() and min(len(p.documents) for p in parts) > 1:
        note(
            f"The periods differ in kind: documents are {lengths.max() / lengths.min():.0f} times "
            f"as long in {parts[lengths.argmax()].label} as in {parts[lengths.argmin()].label}."
        )

    if foreign := [
        p.label for p in parts if p.counts[scored_ids].sum() < LITTLE_SHARED * p.token_count
    ]:
        note(
            f"The periods differ in kind: shared words make up under {LITTLE_SHARED:.0%} of the "
            f"text of {listing(foreign)}. Check the language, the spelling and the scanning."
        )

    tested = q[~np.isnan(q)]
    if len(tested) and (share := (tested <= LEVEL).mean()) > 0.5:
        note(
            f"{share:.0%} of the tested words differ beyond noise, so the periods differ in topic "
            "or style throughout. A marked word may reflect that: read its examples."
        )

    steps = np.array(drift[1:], float)
    if len(steps) > 2 and steps.max() > max(BREAK * np.median(steps), 0.01):
        note(
            f"All words move at once at {parts[steps.argmax() + 1].label}, as after a break in "
            "genre, spelling or scanning. The common move is taken out, but be wary of changes "
            "dated there."
        )
