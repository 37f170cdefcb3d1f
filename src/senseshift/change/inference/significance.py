"""p-values from as few permutations as each decision needs, and their false discovery rate.

A word's permutations end when `ENOUGH` of them have reached its statistic (Besag and Clifford
1991), or earlier if the word would be a discovery however the rest fell. So the discoveries are
exactly those of drawing to the end.
"""

import numpy as np
from scipy.stats import false_discovery_control

from senseshift.runtime.arrays import Floats, Ints

LEVEL = 0.05
ENOUGH = 10


def p_values(draws: Ints, exceeding: Ints) -> Floats:
    return np.asarray((exceeding + 1) / (draws + 1))


def draws_wanted(draws: Ints, exceeding: Ints) -> Ints:
    """How many more permutations to allow each word: 0 where its decision is settled."""
    missing = np.maximum(ENOUGH - exceeding, 0)
    at_worst = p_values(draws + missing, exceeding + missing)
    discovered = false_discovery_control(at_worst) <= LEVEL
    undecided = (missing > 0) & ~discovered
    if not undecided.any():
        return np.zeros_like(draws)
    kindest_cutoff = LEVEL * (discovered | undecided).mean()
    needed = np.maximum(np.ceil((ENOUGH + 1) / kindest_cutoff).astype(np.int64), 2 * draws)
    return np.where(undecided, needed - draws, 0)


def cutoff(p: Floats) -> float:
    """The p-value that a word needs among these to be a discovery."""
    return float(LEVEL * max((false_discovery_control(p) <= LEVEL).sum(), 1) / max(len(p), 1))
