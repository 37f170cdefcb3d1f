"""Signals to votes, and votes to one score."""

from collections.abc import Iterable

import numpy as np

from senseshift.arrays import Floats


def vote(values: Floats, among: Floats | None = None) -> Floats:
    """Pr(X ≤ x), by the empirical CDF of `among` or of the values themselves. NaN stays NaN."""
    among = values if among is None else among
    known = np.sort(among[~np.isnan(among)])
    shares = np.searchsorted(known, values, side="right") / max(len(known), 1)
    return np.where(np.isnan(values), np.nan, shares)


def soft_vote(votes: Iterable[Floats]) -> Floats:
    """Each word's mean vote. A NaN abstains."""
    stacked = np.array(list(votes))
    voters = (~np.isnan(stacked)).sum(axis=0)
    return np.asarray(np.nansum(stacked, axis=0) / np.where(voters > 0, voters, np.nan))
