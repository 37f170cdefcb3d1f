"""Signals to votes, and votes to one score."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import ndtr, ndtri

from senseshift.runtime.arrays import Bools, Floats

FEWEST_TO_FIT = 100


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


def beyond_rarity(values: Floats, counts: Sequence[Floats], among: Bools) -> Floats:
    """Values less what words with the same counts have. Noise falls with the root of a count."""
    known = among & ~np.isnan(values)
    if known.sum() < FEWEST_TO_FIT:
        return values
    terms = np.column_stack(
        [
            np.maximum(count, count[known].min()) ** -power
            for count in counts
            for power in (0.5, 1.0)
        ]
    )
    terms = np.column_stack([np.ones(len(values)), terms])
    return np.asarray(values - terms @ np.linalg.lstsq(terms[known], values[known])[0])


def evidence(z: Floats, p_cutoff: float) -> Floats:
    """From 0 to 1, and ½ at the z that a discovery needs: it holds back the doubtful words."""
    return np.asarray(ndtr(z + ndtri(p_cutoff)))
