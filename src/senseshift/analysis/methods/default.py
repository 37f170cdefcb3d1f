"""The default method: signals vote on the size of a change, and a test says how sure it is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from senseshift.analysis.inputs.periods import Periods
from senseshift.analysis.inputs.plan import Plan, make_plan
from senseshift.analysis.methods.interface import Measured, Trajectories
from senseshift.analysis.results.record import Verdict
from senseshift.analysis.results.table import TEST_COLUMNS, by_word
from senseshift.analysis.uses.doubts import note_doubts
from senseshift.analysis.uses.judging import figures_of, judge
from senseshift.analysis.uses.roles import assign_roles
from senseshift.analysis.uses.subjects import compare_subjects
from senseshift.analysis.uses.testing import run_tests
from senseshift.analysis.uses.units import make_units
from senseshift.analysis.uses.use_vectors import find_uses, measure_drift
from senseshift.analysis.vectors.aligning import align_all, vector_trajectories
from senseshift.analysis.vectors.models import seeds_for, sized, train_periods
from senseshift.analysis.vectors.pairing import count_landmarks
from senseshift.analysis.vectors.voters import vote_at_cuts, vote_rule
from senseshift.change.alignment import check_landmark_count, standardize
from senseshift.change.inference.drift import drift_steps
from senseshift.change.inference.significance import cutoff
from senseshift.change.signals import SIGNALS
from senseshift.change.votes import evidence
from senseshift.options.settings import Settings
from senseshift.runtime.checkpoints import Runtime
from senseshift.runtime.workers import Workers
from senseshift.spaces.space import Space

TESTED_USES = 2000


def plan(settings: Settings) -> Plan:
    defaults = {"signals": "cos,usage", "landmarks": "stable", "threshold": 2.0}
    return make_plan(settings, ("usage", *SIGNALS), **defaults)


def measure(periods: Periods, plan: Plan, runtime: Runtime) -> Measured:
    if not (parts := periods.parts):
        return _from_vectors(periods.spaces, plan, runtime.workers)
    options, workers = plan.settings.method, runtime.workers
    training = sized(plan.settings.training, parts)
    units, unit_name = make_units(parts, options)
    roles = assign_roles(parts, training.min_count or 1, plan.targets, options.only_targets)
    regular = list(compress(roles.words, roles.regular))
    check_landmark_count(count_landmarks(plan.landmarks, regular), training.dim or 1)
    seeds = options.seeds or seeds_for(training, sum(part.token_count for part in parts))
    *spaces, pooled = train_periods(parts, training, plan.settings.reading, seeds, runtime)

    uses = find_uses(parts, roles.words, units, pooled, training.window, TESTED_USES, runtime)
    drift = measure_drift(uses, np.flatnonzero(roles.regular), workers)
    tests = run_tests(uses, roles, drift, training.seed, workers)
    changed, verdict = judge(tests, roles, plan.threshold, unit_name)
    aligned, landmark_count = align_all(spaces, plan.landmarks)
    voted = vote_at_cuts(
        aligned, roles.words, roles.reference, tests.cuts, tests.sizes.excess, plan, workers
    )
    note_doubts(parts, uses.word_ids[roles.regular], drift_steps(drift))
    score, noise = voted.score, {}
    if verdict.tested:
        score = score * np.nan_to_num(
            evidence(tests.z, cutoff(tests.p[tests.tested & roles.family]))
        )
        noise = {"noise": tests.noise}
    figures = figures_of(tests, roles)
    return Measured(
        scores=by_word(roles.words, score=score, changed=changed, **voted.values, **figures),
        votes=by_word(roles.words, **voted.votes, **noise),
        spaces=aligned,
        landmark_count=landmark_count,
        verdict=verdict,
        settings=plan.settled(training, signals=list(voted.votes), seeds=seeds),
        subjects=compare_subjects(uses, options, training.seed),
        drift=drift_steps(drift),
        epochs=[space.record["settings"]["epochs"] for space in spaces],
        pooled=pooled,
        trajectories=Trajectories(tests.cuts, tests.ranges, tests.gradual, *tests.trajectories[1:]),
    )


def _from_vectors(spaces: Sequence[Space], plan: Plan, workers: Workers) -> Measured:
    spaces = [replace(space, matrix=standardize(space.matrix)) for space in spaces]
    words = [w for w, n in Counter(w for space in spaces for w in space.words).items() if n > 1]
    count_landmarks(plan.landmarks, words)
    unknown, regular = np.full((len(words), len(spaces)), np.nan), np.ones(len(words), bool)
    aligned, landmark_count = align_all(spaces, plan.landmarks)
    distances, cuts = vector_trajectories(aligned, words)
    voted = vote_at_cuts(aligned, words, regular, cuts, unknown[:, 0], plan, workers)
    bar, figures = plan.threshold / (plan.threshold + 1), dict.fromkeys(TEST_COLUMNS, unknown[:, 0])
    return Measured(
        scores=by_word(
            words, score=voted.score, changed=voted.score > bar, **voted.values, **figures
        ),
        votes=by_word(words, **voted.votes),
        spaces=aligned,
        landmark_count=landmark_count,
        verdict=Verdict(vote_rule(bar)),
        settings=plan.settled(plan.settings.training, signals=list(voted.votes)),
        trajectories=Trajectories(cuts, None, unknown[:, 0], distances, unknown, unknown),
    )
