"""How far a word's uses moved, whether or not they fall into senses."""

from typing import NamedTuple

import numpy as np

from senseshift.analysis.senses.finding import Vectors, each_word
from senseshift.analysis.uses.sampled import SampledUses
from senseshift.analysis.uses.testing import LEAST_DRAWS, word_seed
from senseshift.change.contextual import matched, pairwise
from senseshift.change.inference.permutation import permute
from senseshift.change.inference.samples import FEWEST_UNITS, by_unit
from senseshift.change.inference.significance import p_values
from senseshift.change.senses.calibration import Calibration
from senseshift.corpus.occurrences import random_keys
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.checkpoints import Arrays
from senseshift.runtime.workers import Advance, Workers


class Moves(NamedTuple):
    """A value for every sampled word, or NaN. A timeline is cut where the mean use moved most."""

    matched: Floats
    pairwise: Floats
    z: Floats  # of the distance between the mean uses, under permutation
    p: Floats


def measure_moves(
    uses: SampledUses, vectors: Vectors, calibration: Calibration, words: Ints, seed: int,
    workers: Workers,
) -> Moves:  # fmt: skip
    found = uses.run("Comparing uses", _moves, words, workers, vectors, calibration, seed)
    values = np.full((len(uses.word_ids), len(Moves._fields)), np.nan)
    values[words] = found("values")
    return Moves(*values.T)


def _moves(
    uses: SampledUses, block: Ints, vectors: Vectors, calibration: Calibration, seed: int,
    advance: Advance,
) -> Arrays:  # fmt: skip
    values = np.full((len(block), len(Moves._fields)), np.nan)
    for row, (raw, _, units) in enumerate(each_word(uses, vectors, block)):
        rows, word = calibration.units(raw), block[row]
        sample = by_unit(rows, units, *uses.units[1:]).exchangeable()
        if len(cuts := sample.cuts(FEWEST_UNITS)) or len(cuts := sample.cuts(1)):
            test = permute(sample, cuts, word_seed(uses, word, seed, 0), LEAST_DRAWS, 0, 0)
            order = np.argsort(random_keys(uses.occurrences.of(word)[0], seed), kind="stable")
            order = order[rows[order].any(axis=1)]
            later = uses.units.periods[units[order]] >= test.cut
            sides = rows[order[~later]], rows[order[later]]
            p = p_values(np.asarray(test.draws), np.asarray(test.exceeding))
            values[row] = matched(*sides), pairwise(*sides), test.z, p
        advance(1)
    return {"values": values}
