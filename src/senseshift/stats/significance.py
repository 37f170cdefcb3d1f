"""p-values from as few permutations as each decision needs, and their false discovery rate.

A word's permutations end when `ENOUGH` of them have reached its statistic (Besag and Clifford
1991), or earlier if the word would be a discovery however the rest fell. So the discoveries are
exactly those of drawing to the end.
"""

import math

import numpy as np

from senseshift.options.method import LEVEL
from senseshift.runtime.arrays import Bools, Floats, Ints

ENOUGH = 10


def p_values(draws: Ints, exceeding: Ints) -> Floats:
    return np.asarray((exceeding + 1) / (draws + 1))


def q_values(p: Floats, family: Bools) -> Floats:
    """Benjamini and Hochberg (1995) within the family. NaN stays NaN.

    Any other word is corrected as if it alone joined the family, so it moves nobody's q.
    """
    q, known = np.full(len(p), np.nan), ~np.isnan(p)
    q[family & known] = _adjusted(members := p[family & known])
    q[p == 1] = 1
    for word in np.flatnonzero(known & ~family & (p < 1)):
        q[word] = _adjusted(np.append(members, p[word]))[-1]
    return q


def _adjusted(p: Floats) -> Floats:
    """SciPy has this too, but takes half a second to import it."""
    order, q = np.argsort(-p), np.empty(len(p))
    q[order] = np.minimum.accumulate(p[order] * (len(p) / np.arange(len(p), 0, -1)))
    return q


def draws_wanted(draws: Ints, exceeding: Ints, family: Bools) -> Ints:
    """How many more permutations to allow each word: 0 where its decision is settled."""
    missing = np.maximum(ENOUGH - exceeding, 0)
    discovered = q_values(p_values(draws + missing, exceeding + missing), family) <= LEVEL
    undecided = (missing > 0) & ~discovered
    hopeful = max((discovered | undecided)[family].sum(), 1) / max(family.sum(), 1)
    needed = np.maximum(math.ceil((ENOUGH + 1) / (LEVEL * hopeful)), 2 * draws)
    return np.where(undecided, needed - draws, 0)


def cutoff(p: Floats) -> float:
    """The p-value that a word needs among these to be a discovery."""
    return float(
        LEVEL * max((q_values(p, np.ones(len(p), bool)) <= LEVEL).sum(), 1) / max(len(p), 1)
    )
