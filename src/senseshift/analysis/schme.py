"""SChME (Gruppi, Adalı and Chen 2020), with the paper's settings as its defaults."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from senseshift.analysis.models import train_models
from senseshift.analysis.outcome import Outcome, Plan, untested_verdict
from senseshift.analysis.pairing import Pairing, count_landmarks
from senseshift.analysis.voters import able_voters, measure
from senseshift.change.alignment import check_landmark_count
from senseshift.change.signals import SIGNALS
from senseshift.change.votes import soft_vote, vote
from senseshift.corpus.encoded import Part
from senseshift.errors import InputError
from senseshift.spaces.space import Space
from senseshift.spaces.training import Job, vocabulary

DIM, MIN_COUNT, EPOCHS = 300, 10, 5
VOTERS, LANDMARKS, THRESHOLD = "cos,map,freq", "all", 0.75
SIGNAL_NAMES = tuple(SIGNALS)


def from_corpus(parts: Sequence[Part], plan: Plan) -> Outcome:
    training = plan.settings.training.with_defaults(dim=DIM, min_count=MIN_COUNT)
    training = training.with_epochs(EPOCHS)
    old, new = (vocabulary(part, training.min_count, plan.targets) for part in parts)
    shared = [parts[0].corpus.words[word] for word in set(old) & set(new)]
    check_landmark_count(count_landmarks(plan.landmarks, shared), training.dim or DIM)
    _threshold(plan)
    jobs = [
        Job(part, words, training, plan.settings.reading)
        for part, words in zip(parts, (old, new), strict=True)
    ]
    outcome = from_spaces(train_models(jobs, plan.checkpoint, plan.workers), plan)
    return replace(outcome, settings={**training.record(), **outcome.settings})


def from_spaces(spaces: Sequence[Space], plan: Plan) -> Outcome:
    threshold, pairing = _threshold(plan), Pairing(*spaces)
    landmarks = pairing.landmark_rows(plan.landmarks)
    pairing = pairing.turned(landmarks)
    pair = pairing.for_signals(plan.settings.method.neighbors, plan.workers)
    values = measure({**SIGNALS, **plan.own_signals}, pair)
    votes = {name: vote(values[name]) for name in able_voters(plan.voters, values)}
    score = soft_vote(votes.values())
    return Outcome(
        scores=pl.DataFrame(
            {"word": pair.words, "score": score, "changed": score > threshold, **values}
        ),
        votes=votes,
        spaces=[pairing.old, pairing.new],
        settings={"signals": list(votes), "threshold": threshold},
        verdict=untested_verdict(threshold),
        details={"tested": False, "landmark_count": len(landmarks)},
    )


def _threshold(plan: Plan) -> float:
    options = plan.settings.method
    if options.unit or options.stratify or options.seeds:
        raise InputError("--unit, --stratify and --seeds belong to --method default, not to SChME.")
    threshold = options.threshold
    if threshold is not None and threshold > 1:
        raise InputError(f"SChME's --threshold is a vote from 0 to 1, not {threshold:g}.")
    return THRESHOLD if threshold is None else threshold
