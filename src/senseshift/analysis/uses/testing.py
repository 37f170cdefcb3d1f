"""Tests every scored word, in rounds: only words whose decision is open get more permutations."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import false_discovery_control

from senseshift.analysis.uses.use_vectors import UseVectors
from senseshift.change.inference.effects import (
    MOMENTS,
    Effects,
    effects,
    is_gradual,
    lengthened,
    moments,
    noise_level,
    shortest,
    trajectory,
)
from senseshift.change.inference.permutation import permute
from senseshift.change.inference.samples import FEWEST_UNITS
from senseshift.change.inference.significance import ENOUGH, draws_wanted, p_values
from senseshift.runtime.arrays import Bools, Floats, Ints
from senseshift.runtime.checkpoints import Arrays
from senseshift.runtime.workers import Advance, Workers

LEAST_DRAWS, FIRST_DRAWS = 200, 1000
_UNITS_PER_CALL = 10_000_000  # keeps a kernel call short, so that Ctrl-C is heard


@dataclass(frozen=True)
class Tests:
    """A value for each word; NaN where there is none."""

    tested: Bools
    cuts: Ints
    z: Floats
    noise: Floats
    p: Floats
    q: Floats
    sizes: Effects
    gradual: Floats
    trajectories: Effects


def run_tests(
    uses: UseVectors, regular: Bools, drift: Floats, seed: int, workers: Workers
) -> Tests:
    """Only the `regular` words set the scale of the effects."""
    words = np.arange(len(uses.word_ids))
    first = uses.run("Testing words", _test, words, workers, drift, seed)
    tested, cuts, draws, exceeding = first("counts").T
    tested = tested > 0
    while True:
        wanted = np.zeros_like(draws)
        wanted[tested] = draws_wanted(draws[tested], exceeding[tested])
        if not len(undecided := np.flatnonzero(wanted)):
            break
        more = uses.run(
            "Settling close calls", _retest, undecided, workers, drift, seed,
            each=(draws, exceeding, wanted),
        )  # fmt: skip
        draws[undecided], exceeding[undecided] = more("counts").T

    p, q = np.where(tested, p_values(draws, exceeding), np.nan), np.full(len(words), np.nan)
    q[tested] = false_discovery_control(p[tested])
    floor = shortest(first("moments")[regular])
    sizes, over_time = (lengthened(first(name), floor) for name in ("moments", "over_time"))
    z, noise, gradual = first("z"), noise_level(sizes, first("deviation")), first("gradual")
    return Tests(tested, cuts, z, noise, p, q, effects(sizes), gradual, effects(over_time))


def _test(uses: UseVectors, block: Ints, drift: Floats, seed: int, advance: Advance) -> Arrays:
    size, periods = len(block), uses.period_count
    counts, (z, deviation, gradual) = np.zeros((size, 4), np.int64), np.full((3, size), np.nan)
    sizes = np.full((size, MOMENTS), np.nan)
    over_time = np.full((size, periods, MOMENTS), np.nan)
    for row, word in enumerate(block):
        sample = uses.sample(word).without(drift)
        tested = len(cuts := sample.cuts(FEWEST_UNITS)) > 0
        # A word in too few units gets no p-value, but its z still says how little is known.
        if len(cuts := cuts if tested else sample.cuts(1)):
            cut, draws, exceeding, z[row], deviation[row] = permute(
                sample, cuts, _seed(uses, word, seed, 0), LEAST_DRAWS, FIRST_DRAWS, ENOUGH
            )
            counts[row] = tested, cut, draws, exceeding
            sizes[row] = moments(sample, (sample.periods >= cut).astype(np.int64))
            if periods > 2:
                gradual[row] = is_gradual(*sample.centred().period_means(periods), cut)
        over_time[row] = trajectory(sample, periods)
        advance(1)
    return {
        "counts": counts,
        "z": z,
        "deviation": deviation,
        "moments": sizes,
        "over_time": over_time,
        "gradual": gradual,
    }


def _retest(
    uses: UseVectors, block: Ints, drift: Floats, seed: int,
    draws: Ints, exceeding: Ints, wanted: Ints, advance: Advance,
) -> Arrays:  # fmt: skip
    counts = np.column_stack([draws, exceeding])
    for word, count, goal in zip(block, counts, draws + wanted, strict=True):
        sample = uses.sample(word).without(drift)
        cuts, per_call = sample.cuts(FEWEST_UNITS), _UNITS_PER_CALL // (20 + len(sample.weights))
        while count[0] < goal and count[1] < ENOUGH:
            most, enough = int(min(goal - count[0], per_call + 1)), int(ENOUGH - count[1])
            count += permute(sample, cuts, _seed(uses, word, seed, count[0]), 1, most, enough)[1:3]
            advance(0)
        advance(1)
    return {"counts": counts}


def _seed(uses: UseVectors, word: int, seed: int, drawn: int) -> int:
    """Each word has its own stream, whatever the blocks and whichever other words are tested."""
    entropy = np.random.SeedSequence([seed, int(uses.word_ids[word]), int(drawn)])
    return int(entropy.generate_state(1, np.uint64)[0]) >> 1
