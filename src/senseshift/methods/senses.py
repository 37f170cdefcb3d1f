"""`--method senses`: an encoder reads every word's uses, and the test is of the senses' shares."""

from dataclasses import replace

import numpy as np

from senseshift.embed.by_encoder import encode_uses
from senseshift.embed.encoders.encoder import Encoder
from senseshift.embed.familiarity import familiarity
from senseshift.methods.inputs.periods import Periods
from senseshift.methods.inputs.plan import Plan, make_plan
from senseshift.methods.interface import Measured, Trajectories
from senseshift.methods.spaces.voters import vote_at_cuts
from senseshift.methods.steps.contexts import design_of, scan_usage
from senseshift.methods.steps.moves import measure_moves
from senseshift.methods.steps.roles import with_few_references
from senseshift.methods.steps.subjects import compare_subjects
from senseshift.methods.steps.tests import run_tests
from senseshift.methods.steps.verdict import figures_of, judge
from senseshift.options.encoder import ENGLISH, MULTILINGUAL
from senseshift.options.settings import Settings
from senseshift.runtime.arrays import Floats
from senseshift.runtime.checkpoints import Runtime
from senseshift.runtime.errors import InputError
from senseshift.senses.clusters import MOST_SENSES
from senseshift.senses.induction import calibrate_on, induce
from senseshift.spaces.signals import SIGNALS
from senseshift.stats.effects import noise_level
from senseshift.stats.votes import benefit_of_doubt, smooth_vote, soft_vote
from senseshift.store.columns import by_word
from senseshift.store.record import EncoderFacts
from senseshift.uses.sampler import sample_uses, size_for_senses

ENCODER_SIGNALS = ("effect", "encoder_matched", "encoder_pairwise")
CONTEXT_SIGNALS = ("cos", "usage")
RISK = "A marked word's senses did shift, but a sense can gain just because its subject did."


def plan(settings: Settings) -> Plan:
    if settings.encoder.encoder_layer == 0:
        raise InputError("Layer 0 does not see a word's context. Give a higher --encoder-layer.")
    best = ENGLISH if settings.reading.language_code == "en" else MULTILINGUAL
    encoder = settings.encoder.with_defaults(encoder=best)
    voters = (*ENCODER_SIGNALS, *CONTEXT_SIGNALS)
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

    uses = sample_uses(parts, roles.words, design.units, size_for_senses(len(parts)), seed, runtime)
    vectors = encode_uses(uses, read, encoder, settings.reading, runtime)
    skill = familiarity(uses, vectors, reference, encoder, settings.reading, runtime)
    calibration = calibrate_on(uses, vectors, reference)
    senses = induce(uses, vectors, calibration, read, workers)
    moves = measure_moves(uses, vectors, calibration, read, seed, workers)

    # Senses are found blind to the period, so the words that have one can leave the correction.
    divided = replace(roles, family=roles.family & (senses.counts > 1))
    no_drift = np.zeros((len(parts), MOST_SENSES), np.float32)
    tests = run_tests(uses, senses, divided, no_drift, seed, workers)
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
        scan.aligned,
        roles.words,
        roles.regular,
        scan.tests.cuts,
        given,
        lambda values: smooth_vote(values, values[reference]),
        plan,
        workers,
    )
    doubt = benefit_of_doubt(soft_vote([moves.z, scan.tests.z]), moves.p[reference])
    score = _weighed(voted.votes, skill) * doubt
    columns = {**voted.values, **figures, "senses": senses.counts}
    noise = noise_level(scan.tests.moments, scan.tests.deviation)
    settled = plan.settled(design.training, signals=list(voted.votes), seeds=design.seeds)
    return Measured(
        scores=by_word(roles.words, score=score, changed=changed, **columns),
        votes=by_word(roles.words, **voted.votes, noise=noise),
        spaces=scan.aligned,
        landmark_count=scan.landmark_count,
        verdict=verdict,
        settings=replace(settled, encoder=encoder.settled),
        subjects=compare_subjects(scan.uses, scan.contexts, settings, seed, RISK),
        drift=scan.drift,
        epochs=scan.epochs,
        pooled=scan.pooled,
        units=design.units,
        senses=senses,
        encoder=EncoderFacts(encoder.revision, skill),
        trajectories=Trajectories(tests.cuts, tests.ranges, tests.gradual, *tests.trajectories[1:]),
    )


def _weighed(votes: dict[str, Floats], skill: float | None) -> Floats:
    """The encoder's votes count for as much as it knows the text, and the corpus's for the rest."""
    sides = (
        [v for n, v in votes.items() if n in ENCODER_SIGNALS],
        [v for n, v in votes.items() if n not in ENCODER_SIGNALS],
    )
    if not all(sides):
        return soft_vote(votes.values())
    (encoder, corpus), trust = map(soft_vote, sides), 0.5 if skill is None else max(skill, 0) ** 2
    mixed = trust * encoder + (1 - trust) * corpus
    return np.where(np.isnan(mixed), soft_vote([encoder, corpus]), mixed)
