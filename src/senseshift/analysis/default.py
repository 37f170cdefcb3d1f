"""The default method: signals vote on the size of a change, and a test says how sure it is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from senseshift.analysis.doubts import note_doubts
from senseshift.analysis.models import epochs_for, seeds_for, sized, train_averaged
from senseshift.analysis.outcome import Courses, Outcome, Plan, untested_verdict
from senseshift.analysis.pairing import count_landmarks
from senseshift.analysis.sides import align_all, split_at, vector_courses
from senseshift.analysis.table import TEST_COLUMNS
from senseshift.analysis.testing import Tests, run_tests
from senseshift.analysis.units import make_units
from senseshift.analysis.usage import find_usage, measure_drift
from senseshift.analysis.voters import able_voters, measure
from senseshift.arrays import Bools, Floats, Ints
from senseshift.change.alignment import check_landmark_count, standardize
from senseshift.change.drift import drift_steps
from senseshift.change.signals import SIGNALS
from senseshift.change.significance import LEVEL, cutoff
from senseshift.change.votes import beyond_rarity, evidence, soft_vote, vote
from senseshift.corpus.encoded import Part
from senseshift.errors import listing, note
from senseshift.options.training import Training
from senseshift.spaces.space import Space
from senseshift.spaces.training import Job, vocabulary

VOTERS, LANDMARKS, THRESHOLD = "cos,usage", "stable", 2.0
SIGNAL_NAMES = ("usage", *SIGNALS)
TESTED_USES = 2000


def from_corpus(parts: Sequence[Part], plan: Plan) -> Outcome:
    options, corpus, workers = plan.settings.method, parts[0].corpus, plan.workers
    training = sized(plan.settings.training, parts)
    units, unit_name = make_units(parts, options.unit, options.stratify)
    everything = Part(corpus, "all periods", np.sort(np.concatenate([p.documents for p in parts])))

    # Targets take no part in any model or scale, so naming one moves no other word's score.
    frequent = np.sum([part.counts >= (training.min_count or 1) for part in parts], axis=0)
    regular = [
        corpus.words[w] for w in vocabulary(everything, training.min_count) if frequent[w] > 1
    ]
    check_landmark_count(count_landmarks(plan.landmarks, regular), training.dim or 1)
    named = [word for word in plan.targets if word in corpus.index]
    spread = [w for w in named if sum(part.counts[corpus.index[w]] > 0 for part in parts) > 1]
    words = list(dict.fromkeys([*regular, *spread]))
    is_regular = np.arange(len(words)) < len(regular)

    seeds = options.seeds or seeds_for(training, everything.token_count)
    *spaces, pooled = _train(parts, everything, training, seeds, plan)
    usage = find_usage(
        parts, words, units, pooled, training.window, TESTED_USES, plan.checkpoint, workers
    )
    drift = measure_drift(usage, np.flatnonzero(is_regular), workers)
    tests = run_tests(usage, is_regular, drift, training.seed, workers)
    outcome = _vote(spaces, words, is_regular, tests.cuts, tests.sizes.excess, plan)
    if tests.tested.any():
        outcome = _with_tests(outcome, tests, is_regular, unit_name)
    else:
        note(f"No word occurs in enough {unit_name} to be tested.")
    steps = drift_steps(drift)
    note_doubts(parts, usage.word_ids[is_regular], tests.q, steps)
    return replace(
        outcome,
        pooled=pooled,
        settings={**training.record(), **outcome.settings, "seeds": seeds},
        details={**outcome.details, "units": unit_name},
        periods=[
            {"drift": step, "epochs": space.record["settings"]["epochs"]}
            for step, space in zip(steps, spaces, strict=True)
        ],
        courses=Courses(tests.cuts, tests.gradual, *tests.trajectories[1:]),
    )


def from_spaces(spaces: Sequence[Space], plan: Plan) -> Outcome:
    spaces = [replace(space, matrix=standardize(space.matrix)) for space in spaces]
    words = [
        w for w, count in Counter(w for space in spaces for w in space.words).items() if count > 1
    ]
    count_landmarks(plan.landmarks, words)
    return _vote(spaces, words, np.ones(len(words), bool), None, np.full(len(words), np.nan), plan)


def _train(
    parts: Sequence[Part], everything: Part, training: Training, seeds: int, plan: Plan
) -> list[Space]:
    """A space for each part and one for them all. A timeline's thinnest periods get empty ones."""
    dim, min_count = training.dim or 1, training.min_count or 1
    thin = [part for part in parts if (part.counts >= min_count).sum() < 2 * dim]
    if len(parts) - len(thin) < 2 or len(parts) == 2:
        thin = []
    if thin:
        labels = listing(part.label for part in thin)
        note(f"Too little text for vectors of their own in {labels}. Their uses are still tested.")

    # A timeline's periods train for as many epochs as two halves would: time follows tokens.
    sizes = {part: part.token_count * len(parts) / 2 for part in parts}
    jobs = [
        Job(
            part,
            np.zeros(0, np.int64) if part in thin else vocabulary(part, min_count),
            training.with_epochs(epochs_for(size)),
            plan.settings.reading,
        )
        for part, size in (sizes | {everything: everything.token_count}).items()
    ]
    able = [job for job in jobs if job.part not in thin]
    trained = iter(train_averaged(able, seeds, plan.checkpoint, plan.workers))
    nothing = np.zeros((0, dim), np.float32)
    return [job.space(nothing) if job.part in thin else next(trained) for job in jobs]


def _vote(
    spaces: Sequence[Space],
    words: list[str],
    regular: Bools,
    cuts: Ints | None,
    usage: Floats,
    plan: Plan,
) -> Outcome:
    """The outcome as it stands without a test."""
    spaces, landmark_count = align_all(spaces, plan.landmarks)
    courses = None
    if cuts is None:
        distances, cuts = vector_courses(spaces, words)
        unknown = np.full(distances.shape, np.nan)
        courses = Courses(cuts, unknown[:, 0], distances, unknown, unknown)
    sides = split_at(spaces, words, np.maximum(cuts, 1))
    signals = {name: SIGNALS[name] for name in SIGNALS if name == "cos" or name in plan.voters}
    pair = sides.for_signals(plan.settings.method.neighbors, plan.workers)
    values = {"usage": usage}
    for name, measured in measure({**signals, **plan.own_signals}, pair).items():
        values[name] = np.full(len(words), np.nan)
        values[name][sides.complete] = measured

    votes = {}
    for name in able_voters(plan.voters, values):
        judged = values[name]
        if name in ("cos", "map", "centroid") and sides.counts is not None:
            judged = beyond_rarity(judged, list(sides.counts), regular)
        votes[name] = vote(judged, judged[regular])
    given = plan.settings.method.threshold
    threshold = THRESHOLD if given is None else given
    score, bar = soft_vote(votes.values()), threshold / (threshold + 1)
    untested = dict.fromkeys(TEST_COLUMNS, np.full(len(words), np.nan))
    return Outcome(
        scores=pl.DataFrame(
            {"word": words, "score": score, "changed": score > bar, **values, **untested}
        ),
        votes=votes,
        spaces=spaces,
        settings={"signals": list(votes), "threshold": threshold},
        verdict=untested_verdict(bar),
        details={"tested": False, "landmark_count": landmark_count},
        courses=courses,
    )


def _with_tests(outcome: Outcome, tests: Tests, regular: Bools, unit_name: str) -> Outcome:
    threshold, typical_words = outcome.settings["threshold"], tests.tested & regular
    sizes = {
        name: np.where(tests.tested, values, np.nan)
        for name, values in zip(TEST_COLUMNS[2:], tests.sizes[1:], strict=True)
    }
    typical = float(np.median(sizes["effect"][typical_words])) if typical_words.any() else 0.0
    weight = np.nan_to_num(evidence(tests.z, cutoff(tests.p[typical_words])))
    scores = outcome.scores.with_columns(
        pl.col("score") * pl.Series(weight),
        pl.Series("changed", (tests.q <= LEVEL) & (sizes["effect"] > threshold * typical)),
        *(
            pl.Series(name, values)
            for name, values in {"p_value": tests.p, "q_value": tests.q, **sizes}.items()
        ),
    )
    verdict = (
        f"A word is marked as changed if its contexts differ between the periods more than they "
        f"do when the {unit_name} are dealt at random (false discovery rate {LEVEL:.0%}), and by "
        f"more than {threshold:g} times as much as those of the median word."
    )
    details = {
        "tested": True,
        "typical_effect": typical,
        "untested_words": int((~tests.tested).sum()),
    }
    return replace(
        outcome,
        scores=scores,
        votes={**outcome.votes, "noise": tests.noise},
        verdict=verdict,
        details={**outcome.details, **details},
    )
