"""Two periods or more in, findings out."""

from collections.abc import Sequence
from typing import Any

from senseshift.analysis.evidence.gathering import gather
from senseshift.analysis.flags.flagging import with_flags
from senseshift.analysis.inputs.opening import open_inputs
from senseshift.analysis.inputs.periods import read_periods
from senseshift.analysis.methods.known import method_of
from senseshift.analysis.results.findings import Findings
from senseshift.analysis.tabulating import rank_words, record_of, trajectory_table
from senseshift.options.settings import Settings
from senseshift.runtime.checkpoints import Runtime
from senseshift.runtime.errors import collect_notes, quoting
from senseshift.spaces.encoders.encoder import backend_for


def analyse(sources: Sequence[Any], settings: Settings, runtime: Runtime) -> Findings:
    """With a `Timeline` for their division, the settings ask for a timeline."""
    method = method_of(settings)
    with collect_notes() as warnings, quoting(not settings.method.no_quotes):
        inputs = open_inputs(sources, settings)
        plan = method.plan(inputs.settings)
        if plan.settings.encoder.encoder:
            backend_for(plan.settings.encoder)  # a wrong name shows before the long work
        periods = read_periods(inputs, plan, runtime)
        measured = method.measure(periods, plan, runtime)
        ranking = with_flags(rank_words(periods, measured), periods, measured, runtime)
        evidence = gather(periods, measured, ranking, runtime)
    return Findings(
        record=record_of(inputs, periods, measured, warnings),
        table=ranking,
        votes=measured.votes,
        trajectories=trajectory_table(ranking, periods, measured),
        spaces=measured.spaces,
        vocabulary=periods.counts.sort("word"),  # the order of first use would spell the text out
        evidence=evidence,
        corpus=next((part.corpus.base or part.corpus for part in periods.parts), None),
    )
