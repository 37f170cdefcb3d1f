"""How SChME's results depend on the number of landmarks: Figure 1 of its paper."""

import numpy as np
import polars as pl

from senseshift.analysis import schme
from senseshift.analysis.findings import Findings
from senseshift.analysis.pairing import Pairing
from senseshift.analysis.voters import able_voters, choose_voters, measure
from senseshift.change.signals import SIGNALS
from senseshift.change.votes import soft_vote, vote
from senseshift.errors import InputError, note
from senseshift.evaluation.changes import evaluate
from senseshift.evaluation.gold import Gold
from senseshift.workers import Workers

FIGURES = ("accuracy", "accuracy_low", "accuracy_high", "spearman", "spearman_low", "spearman_high")


def landmark_curve(
    findings: Findings, gold: Gold, signals: str | None, steps: int, workers: Workers
) -> pl.DataFrame:
    """Align the stored spaces again on more and more of the most frequent words."""
    if len(findings.spaces) != 2:
        raise InputError("landmarks needs the result of compare, with its two periods.")
    settings = findings.run["settings"]
    is_schme = settings["method"] == "schme"
    if signals is None:
        signals = (
            ",".join(name for name in settings["signals"] if name in SIGNALS) if is_schme else ""
        )
        if signals != ",".join(settings["signals"]):
            signals = signals or schme.VOTERS
            note(f"Only SChME's signals can be measured again, so the vote is that of {signals}.")
    voters, _ = choose_voters(signals, SIGNALS)
    threshold = settings["threshold"] if is_schme else schme.THRESHOLD

    pairing = Pairing(*findings.spaces)
    evaluate(findings.table, gold, "score")  # says once which words cannot be judged
    judged = gold.among(pairing.words)
    counts = np.unique(np.geomspace(len(pairing.words), pairing.old.dim, steps).round().astype(int))
    advance = workers.stage("Aligning", len(counts))
    quiet = Workers(workers.executor, workers.count)
    rows = []
    for count in counts.tolist():
        pair = pairing.turned(np.arange(count)).for_signals(settings["neighbors"], quiet)
        values = measure({name: SIGNALS[name] for name in voters}, pair)
        voters = able_voters(voters, values)
        score = soft_vote(vote(values[name]) for name in voters)
        table = pl.DataFrame({"word": pair.words, "score": score, "changed": score > threshold})
        figures = evaluate(table, judged)
        rows.append({"landmarks": count} | {name: figures[name] for name in FIGURES})
        advance(1)
    return pl.DataFrame(rows, {"landmarks": pl.Int64} | dict.fromkeys(FIGURES, pl.Float64))
