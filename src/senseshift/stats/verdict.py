"""Which words are shown to have changed by more than the bar, at a false discovery rate."""

import numpy as np

from senseshift.options.method import LEVEL
from senseshift.runtime.arrays import Bools, Floats
from senseshift.stats.significance import q_values


def marked(p_above: Floats, q: Floats, low: Floats, family: Bools) -> Bools:
    """Correct the p-values of the claim itself, that an effect is above the bar.

    A word must also pass the permutation test, with its `q`, and have an interval above 0. One that
    fails stays in the correction with p = 1: to drop it afterwards would raise the rate.
    """
    p = np.where((q <= LEVEL) & (low > 0), p_above, 1)
    return q_values(np.where(np.isnan(q), np.nan, p), family) <= LEVEL
