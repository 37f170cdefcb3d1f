"""The verdict on a word: where its interval lies, beside the bar."""

import numpy as np
from numpy.typing import NDArray

from senseshift.options.method import CHANGED, LEVEL, STABLE, UNCLEAR, UNTESTED
from senseshift.runtime.arrays import Bools, Floats
from senseshift.stats.posterior import Estimator, Observed, Sizes

DECIMALS = 2
MORE_TEXT = (10, 5, 3, 2)
CONTEXT_PERCENTILE = 80


def as_printed(sizes: Sizes, differs: Bools | bool = True) -> Sizes:
    """The verdict goes by what a reader sees. Unless a test says that it `differs`, it may be 0."""
    low, high = (np.round(end, DECIMALS) for end in (sizes.low * differs, sizes.high))
    return Sizes(np.clip(sizes.effect, low, high), low, high)


def verdicts(sizes: Sizes, bar: float) -> NDArray[np.str_]:
    cases = np.isnan(sizes.effect), sizes.low > bar, sizes.high < bar
    return np.select(cases, [UNTESTED, CHANGED, STABLE], UNCLEAR)


def contexts_disagree(percentile: Floats, p: Floats) -> Bools:
    """An encoder is nearly blind to a sense that it never met, and the word's contexts are not."""
    return np.asarray((percentile >= CONTEXT_PERCENTILE) & ~(p > LEVEL))  # p may be withheld


def text_needed(estimator: Estimator, words: Observed, bar: float, sampled: int) -> Floats:
    """How many times as much text would give a verdict. NaN if more than would be `sampled`."""
    needed = np.full(len(words.moments), np.nan)
    for times in MORE_TEXT:
        settled = verdicts(as_printed(estimator.sizes(words, times)), bar) != UNCLEAR
        needed[settled & (times * words.support <= sampled)] = times
    return needed
