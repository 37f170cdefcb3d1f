"""The default method: signals vote on the size of a change, and a test says how sure it is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from senseshift.analysis.inputs.periods import Periods
from senseshift.analysis.inputs.plan import Plan, make_plan
from senseshift.analysis.methods.interface import Measured, Trajectories
from senseshift.analysis.results.record import Verdict
from senseshift.analysis.results.table import TEST_COLUMNS, Columns, by_word
from senseshift.analysis.uses.doubts import note_doubts
from senseshift.analysis.uses.testing import Tests, run_tests
from senseshift.analysis.uses.units import make_units
from senseshift.analysis.uses.use_vectors import find_uses, measure_drift
from senseshift.analysis.vectors.aligning import align_all, vector_trajectories
from senseshift.analysis.vectors.models import seeds_for, sized, train_periods
from senseshift.analysis.vectors.pairing import count_landmarks
from senseshift.analysis.vectors.voters import Voted, vote_at_cuts, vote_rule
from senseshift.change.alignment import check_landmark_count, standardize
from senseshift.change.inference.drift import drift_steps
from senseshift.change.inference.significance import LEVEL, cutoff
from senseshift.change.signals import SIGNALS
from senseshift.change.votes import evidence
from senseshift.corpus.encoded import Part, pool
from senseshift.options.settings import Settings
from senseshift.options.training import Training
from senseshift.runtime.arrays import Bools
from senseshift.runtime.checkpoints import Runtime
from senseshift.runtime.errors import note
from senseshift.runtime.workers import Workers
from senseshift.spaces.space import Space
from senseshift.spaces.training import vocabulary

TESTED_USES = 2000


def plan(settings: Settings) -> Plan:
    defaults = {"signals": "cos,usage", "landmarks": "stable", "threshold": 2.0}
    return make_plan(settings, ("usage", *SIGNALS), **defaults)


def measure(periods: Periods, plan: Plan, runtime: Runtime) -> Measured:
    if not (parts := periods.parts):
        return _from_vectors(periods.spaces, plan, runtime.workers)
    options, workers = plan.settings.method, runtime.workers
    training = sized(plan.settings.training, parts)
    units, unit_name = make_units(parts, options.unit, options.stratify)
    words, regular = _scored_words(parts, training, plan)
    seeds = options.seeds or seeds_for(training, sum(part.token_count for part in parts))
    *spaces, pooled = train_periods(parts, training, plan.settings.reading, seeds, runtime)

    uses = find_uses(parts, words, units, pooled, training.window, TESTED_USES, runtime)
    drift = measure_drift(uses, np.flatnonzero(regular), workers)
    tests = run_tests(uses, regular, drift, training.seed, workers)
    aligned, landmark_count = align_all(spaces, plan.landmarks)
    voted = vote_at_cuts(aligned, words, regular, tests.cuts, tests.sizes.excess, plan, workers)
    if tests.tested.any():
        columns, verdict = _by_test(voted, tests, regular, plan.threshold, unit_name)
    else:
        note(f"No word occurs in enough {unit_name} to be tested.")
        columns, verdict = _by_vote(voted, plan.threshold, unit_name)
    note_doubts(parts, uses.word_ids[regular], tests.q, drift_steps(drift))
    return Measured(
        scores=by_word(words, **columns),
        votes=by_word(words, **voted.votes, **({"noise": tests.noise} if verdict.tested else {})),
        spaces=aligned,
        landmark_count=landmark_count,
        verdict=verdict,
        settings=plan.settled(training, signals=list(voted.votes), seeds=seeds),
        drift=drift_steps(drift),
        epochs=[space.record["settings"]["epochs"] for space in spaces],
        pooled=pooled,
        trajectories=Trajectories(tests.cuts, tests.gradual, *tests.trajectories[1:]),
    )


def _from_vectors(spaces: Sequence[Space], plan: Plan, workers: Workers) -> Measured:
    spaces = [replace(space, matrix=standardize(space.matrix)) for space in spaces]
    words = [w for w, n in Counter(w for space in spaces for w in space.words).items() if n > 1]
    count_landmarks(plan.landmarks, words)
    unknown, regular = np.full((len(words), len(spaces)), np.nan), np.ones(len(words), bool)
    aligned, landmark_count = align_all(spaces, plan.landmarks)
    distances, cuts = vector_trajectories(aligned, words)
    voted = vote_at_cuts(aligned, words, regular, cuts, unknown[:, 0], plan, workers)
    columns, verdict = _by_vote(voted, plan.threshold, None)
    return Measured(
        scores=by_word(words, **columns),
        votes=by_word(words, **voted.votes),
        spaces=aligned,
        landmark_count=landmark_count,
        verdict=verdict,
        settings=plan.settled(plan.settings.training, signals=list(voted.votes)),
        trajectories=Trajectories(cuts, unknown[:, 0], distances, unknown, unknown),
    )


def _scored_words(parts: Sequence[Part], training: Training, plan: Plan) -> tuple[list[str], Bools]:
    """The words that are frequent in two periods, and then other targets; and which are which.

    Targets take no part in any model or scale, so naming one moves no other word's score.
    """
    corpus, least = parts[0].corpus, training.min_count or 1
    frequent = np.sum([part.counts >= least for part in parts], axis=0)
    regular = [corpus.words[w] for w in vocabulary(pool(parts), least) if frequent[w] > 1]
    check_landmark_count(count_landmarks(plan.landmarks, regular), training.dim or 1)
    named = [word for word in plan.targets if word in corpus.index]
    spread = [w for w in named if sum(part.counts[corpus.index[w]] > 0 for part in parts) > 1]
    words = list(dict.fromkeys([*regular, *spread]))
    return words, np.arange(len(words)) < len(regular)


def _by_vote(voted: Voted, threshold: float, units: str | None) -> tuple[Columns, Verdict]:
    bar = threshold / (threshold + 1)
    untested = dict.fromkeys(TEST_COLUMNS, np.full(len(voted.score), np.nan))
    columns = {"score": voted.score, "changed": voted.score > bar, **voted.values, **untested}
    return columns, Verdict(vote_rule(bar), units=units)


def _by_test(
    voted: Voted, tests: Tests, regular: Bools, threshold: float, units: str
) -> tuple[Columns, Verdict]:
    typical_words = tests.tested & regular
    sizes = np.where(tests.tested, tests.sizes[1:], np.nan)
    typical = float(np.median(sizes[0][typical_words])) if typical_words.any() else 0.0
    columns = {
        "score": voted.score * np.nan_to_num(evidence(tests.z, cutoff(tests.p[typical_words]))),
        "changed": (tests.q <= LEVEL) & (sizes[0] > threshold * typical),
        **voted.values,
        **dict(zip(TEST_COLUMNS, (tests.p, tests.q, *sizes), strict=True)),
    }
    rule = (
        f"A word is marked as changed if its contexts differ between the periods more than they "
        f"do when the {units} are permuted (false discovery rate {LEVEL:.0%}), and by "
        f"more than {threshold:g} times as much as those of the median word."
    )
    return columns, Verdict(rule, True, typical, int((~tests.tested).sum()), units)
