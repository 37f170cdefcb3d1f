"""Two periods or more in, findings out."""

from collections.abc import Sequence
from typing import Any

from senseshift.analysis.evidence.encoder_vote import open_encoder
from senseshift.analysis.evidence.gathering import gather
from senseshift.analysis.flags.flagging import with_flags
from senseshift.analysis.inputs.opening import open_inputs
from senseshift.analysis.inputs.periods import read_periods
from senseshift.analysis.methods.known import METHODS
from senseshift.analysis.results.findings import Findings
from senseshift.analysis.results.table import beside
from senseshift.analysis.tabulating import rank_words, record_of, trajectory_table
from senseshift.options.settings import Settings
from senseshift.runtime.checkpoints import Runtime
from senseshift.runtime.errors import collect_notes, quoting


def analyse(sources: Sequence[Any], settings: Settings, runtime: Runtime) -> Findings:
    """With a `Timeline` for their division, the settings ask for a timeline."""
    method = METHODS[settings.method.method]
    with collect_notes() as warnings, quoting(not settings.method.no_quotes):
        inputs = open_inputs(sources, settings)
        plan = method.plan(inputs.settings)
        # A wrong name shows before the long work.
        encoder = open_encoder(plan.settings.encoder, runtime.workers)
        periods = read_periods(inputs, plan, runtime)
        measured = method.measure(periods, plan, runtime)
        ranking = with_flags(rank_words(periods, measured), periods, measured, runtime)
        evidence, second_vote = gather(periods, measured, ranking, encoder, runtime)
    return Findings(
        record=record_of(inputs, periods, measured, encoder, warnings),
        table=beside(ranking, second_vote.scores),
        votes=beside(measured.votes, second_vote.votes),
        trajectories=trajectory_table(ranking, periods, measured),
        spaces=measured.spaces,
        vocabulary=periods.counts.sort("word"),  # the order of first use would spell the text out
        evidence=evidence,
        corpus=next((part.corpus.base or part.corpus for part in periods.parts), None),
    )
