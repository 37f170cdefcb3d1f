"""Gathers what `explain` and the report need from the corpus, so that they can do without it."""

import io
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from senseshift.analysis.evidence.encoder_vote import EncoderVote, chosen_words, encoder_vote
from senseshift.analysis.evidence.sampling import keep_uses
from senseshift.analysis.inputs.periods import Periods
from senseshift.analysis.methods.interface import Measured
from senseshift.analysis.results.findings import QUOTE_COLUMNS, Evidence, featured_words
from senseshift.analysis.results.senses import Background, context_senses, sense_columns
from senseshift.analysis.vectors.aligning import merge
from senseshift.change.alignment import standardize
from senseshift.corpus.periods import column
from senseshift.corpus.quotes import cite
from senseshift.runtime.arrays import Ints
from senseshift.runtime.checkpoints import Runtime

if TYPE_CHECKING:
    from senseshift.spaces.encoders.encoder import Encoder

BACKGROUND_WORDS = 300


def gather(
    periods: Periods, measured: Measured, table: pl.DataFrame, encoder: "Encoder | None",
    runtime: Runtime,
) -> tuple[Evidence | None, EncoderVote]:  # fmt: skip
    """The evidence, and the vote of the encoder that reads it. Vectors alone have neither."""
    if not (parts := periods.parts):
        return None, EncoderVote()
    settings, labels = measured.settings, [period.label for period in periods.each]
    if (pooled := measured.pooled) is None:
        merged = merge(measured.spaces)
        pooled = replace(merged, matrix=standardize(merged.matrix))
    chosen = chosen_words(table, settings) if encoder else []
    featured = featured_words(table, settings, len(parts)) + chosen
    kept = table.select("word", "status")
    if settings.method.only_targets:  # uses are read against those of other words
        others = pl.DataFrame({"word": pooled.words[:BACKGROUND_WORDS], "status": "scored"})
        kept = pl.concat([kept, others]).unique("word")
    uses, collocates = keep_uses(parts, kept, featured, pooled, settings.training.seed, runtime)
    vote = EncoderVote()
    if encoder:
        vote = encoder_vote(table, chosen, uses, labels, encoder, runtime)
        uses = uses.join(vote.senses.lazy(), ["word", "use"], "left", maintain_order="left")

    contexts = uses.drop(QUOTE_COLUMNS).collect()
    senses = _senses(contexts, Background.of(contexts.lazy(), pooled, periods.each), runtime)
    uses = uses.with_columns(sense_columns(contexts, senses, table, labels))
    corpus, by = parts[0].corpus, settings.division.by
    dated_by = column(corpus, by, "--by").name if by and settings.division.groups is None else None
    documents = cite(corpus, np.unique(contexts["document"]), dated_by)
    if settings.method.no_quotes:  # descriptions go too: a short column may be a headline or a post
        uses, documents = uses.drop(QUOTE_COLUMNS), documents.with_columns(description=pl.lit(""))
    uses.sink_parquet(file := io.BytesIO(), row_group_size=20_000, compression_level=1)
    return Evidence(file.getvalue(), collocates, documents, pooled), vote


def _senses(uses: pl.DataFrame, background: Background, runtime: Runtime) -> Ints:
    rows = uses.select("word", "period", "context").hash_rows().to_numpy()
    stored, stage = runtime.checkpoint("senses", rows, background.vectors), runtime.workers.stage
    stored.keep(
        lambda: {"senses": context_senses(uses, background, stage("Finding senses", len(uses)))}
    )
    return stored["senses"]
