"""`--method usage`: signals vote on the size of a change, and a test says how sure it is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from senseshift.methods.inputs.periods import Periods
from senseshift.methods.inputs.plan import Plan, make_plan
from senseshift.methods.interface import Measured, Trajectories
from senseshift.methods.spaces.aligned import align_all, vector_trajectories
from senseshift.methods.spaces.pair import count_landmarks
from senseshift.methods.spaces.voters import vote_at_cuts, vote_rule
from senseshift.methods.steps.contexts import design_of, scan_usage
from senseshift.methods.steps.subjects import compare_subjects
from senseshift.methods.steps.verdict import figures_of, judge
from senseshift.options.settings import Settings
from senseshift.runtime.checkpoints import Runtime
from senseshift.runtime.workers import Workers
from senseshift.spaces.alignment import standardize
from senseshift.spaces.signals import SIGNALS
from senseshift.spaces.space import Space
from senseshift.stats.effects import noise_level
from senseshift.stats.significance import cutoff
from senseshift.stats.votes import evidence, vote
from senseshift.store.columns import TEST_COLUMNS, by_word
from senseshift.store.record import Verdict

RISK = (
    "A marked word may have changed its company and not its meaning; --method senses asks "
    "whether its senses shifted."
)


def plan(settings: Settings) -> Plan:
    defaults = {"signals": "cos,usage", "landmarks": "stable", "threshold": 2.0}
    return make_plan(settings, ("usage", *SIGNALS), **defaults)


def measure(periods: Periods, plan: Plan, runtime: Runtime) -> Measured:
    if not periods.parts:
        return _from_vectors(periods.spaces, plan, runtime.workers)
    design = design_of(periods, plan)
    scan, roles = scan_usage(periods, design, plan, runtime), design.roles
    tests = scan.tests
    changed, verdict = judge(tests, roles, plan, design.unit_name, "usage")
    voted = vote_at_cuts(
        scan.aligned,
        roles.words,
        roles.reference,
        tests.cuts,
        {"usage": tests.sizes.excess},
        lambda values: vote(values, values[roles.reference]),
        plan,
        runtime.workers,
    )
    score, noise = voted.score, {}
    if verdict.tested:
        score = score * np.nan_to_num(
            evidence(tests.z, cutoff(tests.p[tests.tested & roles.family]))
        )
        noise = {"noise": noise_level(tests.moments, tests.deviation)}
    figures = figures_of(tests, roles)
    return Measured(
        scores=by_word(roles.words, score=score, changed=changed, **voted.values, **figures),
        votes=by_word(roles.words, **voted.votes, **noise),
        spaces=scan.aligned,
        landmark_count=scan.landmark_count,
        verdict=verdict,
        settings=plan.settled(design.training, signals=list(voted.votes), seeds=design.seeds),
        subjects=compare_subjects(
            scan.uses, scan.contexts, plan.settings, design.training.seed, RISK
        ),
        drift=scan.drift,
        epochs=scan.epochs,
        pooled=scan.pooled,
        units=design.units,
        trajectories=Trajectories(tests.cuts, tests.ranges, tests.gradual, *tests.trajectories[1:]),
    )


def _from_vectors(spaces: Sequence[Space], plan: Plan, workers: Workers) -> Measured:
    spaces = [replace(space, matrix=standardize(space.matrix)) for space in spaces]
    words = [w for w, n in Counter(w for space in spaces for w in space.words).items() if n > 1]
    count_landmarks(plan.landmarks, words)
    unknown, regular = np.full((len(words), len(spaces)), np.nan), np.ones(len(words), bool)
    aligned, landmark_count = align_all(spaces, plan.landmarks)
    distances, cuts = vector_trajectories(aligned, words)
    voted = vote_at_cuts(
        aligned, words, regular, cuts, {"usage": unknown[:, 0]}, vote, plan, workers
    )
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
