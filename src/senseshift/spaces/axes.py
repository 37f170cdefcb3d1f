"""Places words between two sets of seed words (Turney and Littman 2003)."""

from collections.abc import Sequence

import numpy as np

from senseshift.runtime.arrays import Floats
from senseshift.runtime.errors import InputError, listing, note
from senseshift.spaces.algebra.distances import Rows
from senseshift.spaces.space import Space, suggest


def shared_seeds(spaces: Sequence[Space], seeds: Sequence[str], option: str) -> list[str]:
    """The seeds that every space has, so that the axis means the same in each."""
    spelled = list(dict.fromkeys(map(spaces[0].spelling, seeds)))
    missing = [seed for seed in spelled if not all(seed in space for space in spaces)]
    where = "every period" if len(spaces) > 1 else "the space"
    if len(missing) == len(spelled):
        close = suggest(missing[0], spaces[0].words) if missing and len(spaces) == 1 else ""
        raise InputError(f"No seed of {option} is in {where}: {listing(missing, 5)}. {close}")
    if missing:
        note(f"Left out seeds of {option} that are not in {where}: {listing(missing)}.")
    return [seed for seed in spelled if seed not in missing]


def axis_scores(space: Space, positive: Sequence[str], negative: Sequence[str]) -> Floats:
    """Each word's mean cosine with the positive seeds, less that with the negative ones."""
    if both := [seed for seed in positive if seed in negative]:
        raise InputError(f"A seed stands at one end of the axis, not at both: {listing(both)}.")
    rows = Rows(space.matrix)
    up, down = (
        sum(rows.cosines(rows.vector(space.row(seed))) for seed in seeds) / len(seeds)
        for seeds in (positive, negative)
    )
    return np.asarray(up - down)
