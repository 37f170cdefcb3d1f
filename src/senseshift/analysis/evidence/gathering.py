"""Gathers what `explain` and the report need from the corpus, so that they can do without it."""

import io
from dataclasses import replace

import numpy as np
import polars as pl

from senseshift.analysis.evidence.contexts import COLLOCATE_USES, REACH, period_collocates
from senseshift.analysis.evidence.sampling import keep_uses
from senseshift.analysis.inputs.periods import Periods
from senseshift.analysis.methods.interface import Measured
from senseshift.analysis.results.findings import QUOTE_COLUMNS, Evidence, featured_words
from senseshift.analysis.senses.finding import SensedUses, calibrated, with_senses
from senseshift.analysis.uses.sampled import spread_sample
from senseshift.analysis.uses.units import document_units
from senseshift.analysis.uses.use_vectors import UseVectors, find_uses
from senseshift.analysis.vectors.aligning import merge
from senseshift.change.alignment import standardize
from senseshift.change.senses.calibration import calibrating
from senseshift.corpus.citations import cite
from senseshift.corpus.dates import column_years
from senseshift.corpus.encoded import Corpus
from senseshift.corpus.identifiers import document_keys
from senseshift.corpus.periods import dated_by
from senseshift.options.settings import Settings
from senseshift.runtime.checkpoints import Runtime
from senseshift.spaces.space import Space

BACKGROUND_WORDS, KEPT_CELL = 300, 500


def gather(
    periods: Periods, measured: Measured, table: pl.DataFrame, runtime: Runtime
) -> Evidence | None:
    """A comparison of vectors has none."""
    if not (parts := periods.parts):
        return None
    settings, labels = measured.settings, [period.label for period in periods.each]
    if (pooled := measured.pooled) is None:
        merged = merge(measured.spaces)
        pooled = replace(merged, matrix=standardize(merged.matrix))
    words = _words(table, featured_words(table, settings, len(parts)), pooled)
    units, workers = document_units(parts), runtime.workers
    contexts = find_uses(
        parts, words["word"].to_list(), units, pooled, REACH, COLLOCATE_USES, runtime
    )
    collocates = period_collocates(contexts, words["word"], pooled, workers)

    kept = [
        keep_uses(sample, some, contexts, labels, settings, workers)
        for sample, some in _samples(periods, measured, words, contexts, pooled, runtime)
    ]
    uses, sample = pl.concat(some.uses for some in kept), pl.concat(some.sample for some in kept)
    senses = pl.concat(some.senses for some in kept)

    documents = _documents(parts[0].corpus, pl.concat([uses, sample], how="diagonal"), settings)
    if settings.method.no_quotes:  # the places of many words would spell the text out
        uses, sample = uses.drop(*QUOTE_COLUMNS, "offset"), sample.drop("offset")
    senses = table.select("word").join(senses, "word", maintain_order="left_right")
    return Evidence(_packed(uses), _packed(sample), senses, collocates, documents, pooled)


def _documents(corpus: Corpus, uses: pl.LazyFrame, settings: Settings) -> pl.DataFrame:
    numbers = np.sort(uses.select(pl.col("document").unique()).collect().to_series())
    documents = cite(corpus, numbers, dated_by(corpus, settings.division))
    if settings.method.no_quotes:  # a short column may be a headline or a post
        years = column_years(documents["date"].drop_nulls().unique())
        dated = pl.col("date").replace_strict(years, default=None, return_dtype=pl.Int64)
        return documents.with_columns(dated.cast(pl.String), description=pl.lit("")).drop("source")
    documents = documents.with_columns(document_keys(corpus).gather(numbers))
    if not corpus.metadata.width:
        return documents
    short = pl.when(pl.all().str.len_chars() <= KEPT_CELL).then(pl.all())
    return documents.with_columns(corpus.metadata[numbers].select(short).to_struct("metadata"))


def _packed(table: pl.LazyFrame) -> bytes:
    table.sink_parquet(file := io.BytesIO(), row_group_size=20_000, compression_level=1)
    return file.getvalue()


def _words(table: pl.DataFrame, featured: list[str], pooled: Space) -> pl.DataFrame:
    """By spelling, which tells nothing of the text, and stays the same under a new ranking."""
    words = table.filter(pl.col("status") != "absent").select("word", "status")
    if len(words) < BACKGROUND_WORDS:  # uses are read against those of other words
        others = pl.DataFrame({"word": pooled.words[:BACKGROUND_WORDS], "status": "background"})
        words = pl.concat([words, others]).unique("word", keep="first")
    words = words.with_columns(featured=pl.col("word").is_in(featured))
    return words.sort("word")


def _samples(
    periods: Periods, measured: Measured, words: pl.DataFrame, contexts: UseVectors, pooled: Space,
    runtime: Runtime,
) -> list[tuple[SensedUses, pl.DataFrame]]:  # fmt: skip
    """Uses with senses, the method's or else found by context, and the words to take from each."""
    own = []
    if measured.senses:
        scored = pl.col("status") == "scored"
        own, words = [(measured.senses, words.filter(scored))], words.filter(~scored)
    if words.is_empty():
        return own
    # The same words calibrate the senses, whichever are asked for.
    reference = [pooled.words[row] for row in calibrating(np.arange(len(pooled) // 2 + 1))]
    sampled = pl.Series(list(dict.fromkeys([*reference, *words["word"]])))
    seed, wanted = (
        measured.settings.training.seed,
        pl.col("featured") | (pl.col("status") == "scored"),
    )
    units = measured.units or contexts.units
    uses = spread_sample(periods.parts, sampled.to_list(), units, seed, runtime)
    calibration = calibrated(uses, contexts, np.arange(len(reference)))
    clustered = sampled.is_in(words.filter(wanted)["word"].to_list()).arg_true().to_numpy()
    return [*own, (with_senses(uses, contexts, calibration, clustered, runtime.workers), words)]
