"""`--method senses`: an encoder reads every word's uses, and the test is of the senses' shares."""

from dataclasses import replace

import numpy as np

from senseshift.analysis.inputs.periods import Periods
from senseshift.analysis.inputs.plan import Plan, make_plan
from senseshift.analysis.methods.interface import Measured, Trajectories
from senseshift.analysis.methods.scanning import design_of, scan_usage
from senseshift.analysis.results.record import EncoderFacts
from senseshift.analysis.results.table import by_word
from senseshift.analysis.senses.encoding import encode_uses
from senseshift.analysis.senses.familiarity import familiarity
from senseshift.analysis.senses.finding import calibrated, with_senses
from senseshift.analysis.senses.signals import measure_moves
from senseshift.analysis.uses.judging import figures_of, judge
from senseshift.analysis.uses.roles import with_few_references
from senseshift.analysis.uses.sampled import spread_sample
from senseshift.analysis.uses.subjects import compare_subjects
from senseshift.analysis.uses.testing import run_tests
from senseshift.analysis.vectors.voters import vote_at_cuts
from senseshift.change.inference.effects import noise_level
from senseshift.change.senses.clustering import MOST_SENSES
from senseshift.change.signals import SIGNALS
from senseshift.change.votes import benefit_of_doubt, smooth_vote, soft_vote
from senseshift.options.encoder import ENGLISH, MULTILINGUAL, SenseEncoder
from senseshift.options.settings import Settings
from senseshift.runtime.arrays import Floats
from senseshift.runtime.checkpoints import Runtime
from senseshift.runtime.errors import InputError
from senseshift.spaces.encoders.encoder import Encoder

ENCODER_SIGNALS = ("effect", "encoder_matched", "encoder_pairwise")
OWN_SIGNALS = ("cos", "usage")
RISK = "A marked word's senses did shift, but a sense can gain just because its subject did."


def plan(settings: Settings) -> Plan:
    if settings.encoder.encoder_layer == 0:
        raise InputError("Layer 0 does not see a word's context. Give a higher --encoder-layer.")
    best = ENGLISH if settings.reading.language_code == "en" else MULTILINGUAL
    encoder = SenseEncoder(**vars(settings.encoder)).with_defaults(encoder=best)
    voters = (*ENCODER_SIGNALS, *OWN_SIGNALS)
    defaults = {"signals": voters, "landmarks": "stable", "threshold": 2.0}
    known = dict.fromkeys((*voters, *SIGNALS))
    made = make_plan(replace(settings, encoder=encoder), known, **defaults)
    if "senses" in made.own_signals:
        raise InputError("The table has a column 'senses' already. Rename your signal.")
    return made


def measure(periods: Periods, plan: Plan, runtime: Runtime) -> Measured:
    parts, settings, workers = periods.parts, plan.settings, runtime.workers
    design, encoder = design_of(periods, plan), Encoder(settings.encoder, workers)
    roles, seed = with_few_references(design.roles, parts), design.training.seed
    reference, read = map(np.flatnonzero, (roles.reference, roles.listed | roles.reference))

    sampled = spread_sample(parts, roles.words, design.units, seed, runtime)
    groups = read[roles.regular[read]], read[~roles.regular[read]]
    vectors = encode_uses(sampled, groups, encoder, settings.reading, runtime)
    skill = familiarity(sampled, vectors, reference, encoder, settings.reading, runtime)
    calibration = calibrated(sampled, vectors, reference)
    uses = with_senses(sampled, vectors, calibration, read, workers)
    moves = measure_moves(sampled, vectors, calibration, read, seed, workers)

    # Senses are found blind to the period, so the words that have one can leave the correction.
    divided = replace(roles, family=roles.family & (uses.sense_counts > 1))
    tests = run_tests(uses, divided, np.zeros((len(parts), MOST_SENSES), np.float32), seed, workers)
    changed, verdict = judge(tests, divided, plan, design.unit_name, "senses")
    figures = figures_of(tests, roles)

    # An encoder is weak on senses that it never saw, so the corpus's own vectors vote too.
    scan = scan_usage(periods, replace(design, roles=roles), plan, runtime)
    given = {
        "effect": figures["effect"],
        "encoder_matched": moves.matched,
        "encoder_pairwise": moves.pairwise,
        "usage": scan.tests.sizes.excess,
    }
    voted = vote_at_cuts(
        scan.aligned, roles.words, roles.regular, scan.tests.cuts, given,
        lambda values: smooth_vote(values, values[reference]), plan, workers,
    )  # fmt: skip
    doubt = benefit_of_doubt(soft_vote([moves.z, scan.tests.z]), moves.p[reference])
    score = _weighed(voted.votes, skill) * doubt
    columns = {**voted.values, **figures, "senses": uses.sense_counts}
    noise = noise_level(scan.tests.moments, scan.tests.deviation)
    settled = plan.settled(design.training, signals=list(voted.votes), seeds=design.seeds)
    return Measured(
        scores=by_word(roles.words, score=score, changed=changed, **columns),
        votes=by_word(roles.words, **voted.votes, noise=noise),
        spaces=scan.aligned,
        landmark_count=scan.landmark_count,
        verdict=verdict,
        settings=replace(settled, encoder=encoder.settled),
        subjects=compare_subjects(scan.uses, settings, seed, RISK),
        drift=scan.drift,
        epochs=scan.epochs,
        pooled=scan.pooled,
        units=design.units,
        senses=uses,
        encoder=EncoderFacts(encoder.revision, skill),
        trajectories=Trajectories(tests.cuts, tests.ranges, tests.gradual, *tests.trajectories[1:]),
    )


def _weighed(votes: dict[str, Floats], skill: float | None) -> Floats:
    """The encoder's votes count for as much as it knows the text, and the corpus's for the rest."""
    sides = [
        [v for n, v in votes.items() if (n in ENCODER_SIGNALS) == own] for own in (True, False)
    ]
    if not all(sides):
        return soft_vote(votes.values())
    (encoder, corpus), trust = map(soft_vote, sides), 0.5 if skill is None else max(skill, 0) ** 2
    mixed = trust * encoder + (1 - trust) * corpus
    return np.where(np.isnan(mixed), soft_vote([encoder, corpus]), mixed)
