"""The scan of usage: vectors trained on the corpus itself, and a test of each word's contexts."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from senseshift.analysis.inputs.periods import Periods
from senseshift.analysis.inputs.plan import Plan
from senseshift.analysis.uses.doubts import note_doubts
from senseshift.analysis.uses.roles import Roles, assign_roles
from senseshift.analysis.uses.testing import Tests, run_tests
from senseshift.analysis.uses.units import make_units
from senseshift.analysis.uses.use_vectors import UseVectors, find_uses, measure_drift
from senseshift.analysis.vectors.aligning import align_all
from senseshift.analysis.vectors.models import seeds_for, sized, train_periods
from senseshift.analysis.vectors.pairing import count_landmarks
from senseshift.change.alignment import check_landmark_count
from senseshift.change.inference.drift import drift_steps
from senseshift.corpus.occurrences import Units
from senseshift.options.training import Training
from senseshift.runtime.checkpoints import Runtime
from senseshift.spaces.space import Space

TESTED_USES = 2000


@dataclass(frozen=True)
class Design:
    """What is settled, and checked, before any long work."""

    training: Training
    seeds: int
    units: Units
    unit_name: str
    roles: Roles


@dataclass(frozen=True)
class Scan:
    uses: UseVectors
    tests: Tests
    aligned: list[Space]
    landmark_count: int
    pooled: Space
    drift: list[float | None]
    epochs: list[int | None]


def design_of(periods: Periods, plan: Plan) -> Design:
    parts, options = periods.parts, plan.settings.method
    training = sized(plan.settings.training, parts)
    units, unit_name = make_units(parts, options)
    roles = assign_roles(parts, training.min_count or 1, plan.targets, options.only_targets)
    regular = list(compress(roles.words, roles.regular))
    check_landmark_count(count_landmarks(plan.landmarks, regular), training.dim or 1)
    seeds = options.seeds or seeds_for(training, sum(part.token_count for part in parts))
    return Design(training, seeds, units, unit_name, roles)


def scan_usage(periods: Periods, design: Design, plan: Plan, runtime: Runtime) -> Scan:
    parts, training, roles, workers = periods.parts, design.training, design.roles, runtime.workers
    *spaces, pooled = train_periods(parts, training, plan.settings.reading, design.seeds, runtime)
    uses = find_uses(
        parts, roles.words, design.units, pooled, training.window, TESTED_USES, runtime
    )
    drift = measure_drift(uses, np.flatnonzero(roles.regular), workers)
    tests = run_tests(uses, roles, drift, training.seed, workers)
    note_doubts(parts, uses.word_ids[roles.regular], steps := drift_steps(drift))
    epochs = [space.record["settings"]["epochs"] for space in spaces]
    return Scan(uses, tests, *align_all(spaces, plan.landmarks), pooled, steps, epochs)
