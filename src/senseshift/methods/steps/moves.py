"""How far a word's uses moved, whether or not they fall into senses."""

from typing import NamedTuple

import numpy as np

from senseshift.corpus.positions import random_keys
from senseshift.methods.steps.tests import LEAST_DRAWS, word_seed
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.checkpoints import Arrays
from senseshift.runtime.workers import Advance, Workers
from senseshift.senses.calibration import Calibration
from senseshift.stats.distances import matched, pairwise
from senseshift.stats.permutation import permute
from senseshift.stats.samples import FEWEST_UNITS, by_unit
from senseshift.stats.significance import p_values
from senseshift.uses.table import Uses, Vectors


class Moves(NamedTuple):
    """A value for every sampled word, or NaN. A timeline is cut where the mean use moved most."""

    matched: Floats
    pairwise: Floats
    z: Floats  # of the distance between the mean uses, under permutation
    p: Floats


def measure_moves(
    uses: Uses,
    vectors: Vectors,
    calibration: Calibration,
    words: Ints,
    seed: int,
    workers: Workers,
) -> Moves:
    found = uses.run("Comparing uses", _moves, words, workers, vectors, calibration, seed)
    values = np.full((len(uses.word_ids), len(Moves._fields)), np.nan)
    values[words] = found("values")
    return Moves(*values.T)


def _moves(
    uses: Uses,
    block: Ints,
    vectors: Vectors,
    calibration: Calibration,
    seed: int,
    advance: Advance,
) -> Arrays:
    values = np.full((len(block), len(Moves._fields)), np.nan)
    for number, (rows, raw) in enumerate(vectors.by_word(uses, block)):
        own, word = calibration.normalised(raw), block[number]
        sample = by_unit(own, uses.unit_numbers[rows], *uses.units[1:]).exchangeable()
        if len(cuts := sample.cuts(FEWEST_UNITS)) or len(cuts := sample.cuts(1)):
            test = permute(sample, cuts, word_seed(uses, word, seed, 0), LEAST_DRAWS, 0, 0)
            order = np.argsort(random_keys(uses.positions[rows], seed), kind="stable")
            order = order[own[order].any(axis=1)]
            later = uses.periods(rows[order]) >= test.cut
            sides = own[order[~later]], own[order[later]]
            p = p_values(np.asarray(test.draws), np.asarray(test.exceeding))
            values[number] = matched(*sides), pairwise(*sides), test.z, p
        advance(1)
    return {"values": values}
