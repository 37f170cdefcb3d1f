"""The words near a word that most set one period apart."""

import numpy as np

from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.compiled import kernel

KEPT = 8


def collocates(
    bags: Ints, starts: Ints, units: Ints, periods: Ints, weights: Floats, frequencies: Floats
) -> Ints:
    """For each word and period the best context words, padded with −1.

    `bags` has a row of context words for each use, padded with −1; `starts` parts the uses by
    word. A collocate must be found in two units, and more often than both its own frequency in
    the period and the word's other periods would lead one to expect.
    """
    period_count, vocabulary = frequencies.shape
    best = np.full((len(starts) - 1, period_count, KEPT), -1, np.int32)
    sums = np.zeros((vocabulary, period_count))
    holders = np.zeros((vocabulary, period_count), np.int32)
    last_unit, touched = np.full((2, vocabulary), -1)
    _collect(
        bags, starts, units, periods, weights, frequencies, sums, holders, last_unit, touched, best
    )
    return best


@kernel
def _collect(
    bags: Ints,
    starts: Ints,
    units: Ints,
    periods: Ints,
    weights: Floats,
    frequencies: Floats,
    sums: Floats,
    holders: Ints,
    last_unit: Ints,
    touched: Ints,
    best: Ints,
) -> None:
    for word in range(len(starts) - 1):
        slots, count = np.zeros(len(frequencies)), 0
        for use in range(starts[word], starts[word + 1]):
            for context in bags[use]:
                if context < 0:
                    continue
                if last_unit[context] < 0:
                    touched[count], count = context, count + 1
                holders[context, periods[use]] += last_unit[context] != units[use]
                sums[context, periods[use]] += weights[use]
                slots[periods[use]] += weights[use]
                last_unit[context] = units[use]

        scores, all_slots = np.zeros((len(frequencies), KEPT)), slots.sum()
        for context in touched[:count]:
            total = sums[context].sum()
            for period in range(len(frequencies)):
                seen, held = sums[context, period], holders[context, period]
                sums[context, period], holders[context, period] = 0, 0
                if held < 2:
                    continue
                elsewhere = (total - seen) / max(all_slots - slots[period], 1.0)
                expected = slots[period] * max(frequencies[period, context], elsewhere)
                # Roots make the noise of small and large counts alike.
                score, place = np.sqrt(seen) - np.sqrt(2 * expected) - 0.5, KEPT
                while place and scores[period, place - 1] < score:
                    place -= 1
                    if place + 1 < KEPT:
                        scores[period, place + 1] = scores[period, place]
                        best[word, period, place + 1] = best[word, period, place]
                    scores[period, place], best[word, period, place] = score, context
            last_unit[context] = -1
