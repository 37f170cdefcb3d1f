"""`--method senses`: an encoder reads the words' uses, and the test is of their senses."""

from dataclasses import replace

import numpy as np

from senseshift.change.accounts import account_for
from senseshift.change.contexts import compare_contexts
from senseshift.change.measured import Measured, measured_by
from senseshift.change.scores import CORPUS_SIGNALS, ENCODER_SIGNALS, score_senses, without_encoder
from senseshift.change.sense_effects import judge_senses, sense_trajectories
from senseshift.change.subjects import compare_subjects
from senseshift.design.design import Design, design_of
from senseshift.design.periods import Periods
from senseshift.design.plan import Plan, make_plan
from senseshift.design.roles import with_few_references
from senseshift.embed.by_encoder import encode_uses, with_bystanders
from senseshift.options.method import SHARE_BAR
from senseshift.options.reading import Timeline
from senseshift.options.settings import Settings
from senseshift.pipeline.budget import announce_reading, unread_words
from senseshift.pipeline.encoder import EncoderChoice, choose_encoder, language_of
from senseshift.pipeline.room import check_disk
from senseshift.runtime.checkpoints import Runtime
from senseshift.runtime.errors import InputError
from senseshift.senses.induction import Inducer, calibrated
from senseshift.spaces.signals import SIGNALS

VOTERS = ENCODER_SIGNALS + CORPUS_SIGNALS
RISK = "A marked word's senses did shift, but a sense can gain just because its subject did."


def plan(settings: Settings) -> Plan:
    encoder, threshold = settings.encoder, settings.method.threshold or 0
    if encoder.encoder_layer == 0:
        raise InputError("Layer 0 does not see a word's context. Give a higher --encoder-layer.")
    if not encoder.encoder and (encoder.mark_target or encoder.encoder_layer):
        raise InputError("--encoder-layer and --mark-target are for a model that --encoder names.")
    if threshold >= 1:
        raise InputError(
            f"--threshold is a share of a word's uses, under 1, and so cannot be {threshold:g}. "
            f"Leave it out for {SHARE_BAR}, or give one such as 0.2. For a multiple of the median "
            "word's effect, as before senseshift 0.2, add --method usage."
        )
    known = dict.fromkeys((*VOTERS, *SIGNALS))
    return make_plan(settings, known, signals=VOTERS, landmarks="stable", threshold=SHARE_BAR)


def measure(periods: Periods, plan: Plan, runtime: Runtime) -> Measured:
    design = design_of(periods, plan, runtime)
    choice = choose_encoder(design, language_of(periods, plan), runtime)
    return measure_senses(design, choice, runtime)


def measure_senses(design: Design, choice: EncoderChoice, runtime: Runtime) -> Measured:
    seeds = design.settings.method.seeds or 1  # the corpus's own vectors only help here
    plan = design.plan.with_groups(encoder=choice.encoder.settled).with_options(seeds=seeds)
    roles = with_few_references(design.roles, design.periods.parts)
    design = replace(design, plan=without_encoder(plan) if choice.doubt else plan, roles=roles)
    reference, workers = np.flatnonzero(roles.reference), runtime.workers

    announce_reading(design, choice.encoder, choice.trial, runtime)
    contexts = compare_contexts(design, runtime, decisive=False)
    subjects = compare_subjects(design, contexts.vectors, RISK)

    design = replace(design, roles=(roles := roles.without(unread_words(design, contexts))))
    rows = with_bystanders(uses := design.sense_uses, roles.needed)
    check_disk(design, runtime, encoded=len(rows))
    vectors = encode_uses(uses, rows, choice.encoder, design.settings.reading, runtime)
    both = (calibrated(uses, own, reference) for own in (vectors, contexts.vectors))
    inducer = Inducer(next(both), next(both), choice.class_head)
    accounts = account_for(uses, inducer, roles.needed, reference, design.worth, workers)
    judged = judge_senses(accounts, contexts, subjects, design, choice.error, choice.doubt)
    scored = score_senses(accounts, contexts, judged, design, choice.trust, workers)

    in_time = isinstance(design.settings.division, Timeline)
    trajectories = sense_trajectories(accounts, roles.listed) if in_time else None
    return replace(
        measured_by(design, contexts, subjects, judged, scored, trajectories),
        accounts=accounts,
        encoder=choice.facts,
        language=choice.language.code,
        choice=choice.said,
    )
