"""Builds the table of changes: a row for each word, most changed first."""

from collections.abc import Sequence

import polars as pl

from senseshift.change.contextual import CONTEXTUAL
from senseshift.corpus.encoded import Part
from senseshift.errors import listing, note
from senseshift.spaces.space import Space

LEADING_COLUMNS = ("word", "rank", "score", "changed", "status", "tested")
TEST_COLUMNS = ("p_value", "q_value", "effect", "effect_low", "effect_high")
RESERVED_COLUMNS = (
    *LEADING_COLUMNS,
    *("count_1", "count_2", "documents_1", "documents_2", "encoder_score", "noise"),
    *CONTEXTUAL,
    *("change_point", "change_period", "shape"),
    *TEST_COLUMNS,
)


def corpus_counts(parts: Sequence[Part]) -> pl.DataFrame:
    """Every word of the parts, with its uses and documents in each."""
    uses = {f"count_{n}": part.counts for n, part in enumerate(parts, 1)}
    documents = {f"documents_{n}": part.document_counts for n, part in enumerate(parts, 1)}
    table = pl.DataFrame({"word": parts[0].corpus.words, **uses, **documents})
    return table.filter(pl.sum_horizontal(list(uses)) > 0)


def space_counts(spaces: Sequence[Space]) -> pl.DataFrame:
    """The same for spaces. What a space does not know is null."""
    words = pl.Series("word", list(dict.fromkeys(w for s in spaces for w in s.words)), pl.String)
    table = words.to_frame()
    for n, space in enumerate(spaces, 1):
        known = (
            {}
            if space.counts is None
            else dict(zip(space.words, space.counts.tolist(), strict=True))
        )
        table = table.with_columns(pl.Series(f"count_{n}", [known.get(w) for w in words], pl.Int64))
    return table.with_columns(
        pl.lit(None, pl.Int64).alias(f"documents_{n}") for n in range(1, len(spaces) + 1)
    )


def build_table(
    counts: pl.DataFrame,
    scores: pl.DataFrame,
    spaces: Sequence[Space],
    targets: Sequence[str],
) -> pl.DataFrame:
    """A row for each target and each word of a space."""
    words = dict.fromkeys([*(word for space in spaces for word in space.words), *targets])
    table = pl.DataFrame({"word": list(words)}).join(counts, on="word", how="left")
    if counts["documents_1"].null_count() == 0:
        table = table.fill_null(0)
    seen = [
        (pl.col(f"count_{n}").fill_null(0) > 0) | pl.col("word").is_in(list(space.words))
        for n, space in enumerate(spaces, 1)
    ]
    uses = pl.sum_horizontal(pl.col(r"^count_\d+$"))
    has_test = pl.col("p_value").is_not_null() if "p_value" in scores.columns else False
    table = (
        table.join(scores.fill_nan(None), on="word", how="left")
        .with_columns(status=_status(seen))
        .sort("score", uses, "word", descending=[True, True, False], nulls_last=True)
        .with_columns(
            rank=pl.when(pl.col("score").is_not_null()).then(pl.int_range(1, pl.len() + 1)),
            changed=pl.when(pl.col("score").is_not_null()).then("changed"),
            tested=pl.when(pl.col("score").is_not_null()).then(has_test),
        )
    )
    _note_unscored(table, targets)
    return table.select(*LEADING_COLUMNS, pl.exclude(*LEADING_COLUMNS))


def with_status(counts: pl.DataFrame) -> pl.DataFrame:
    """The status of words that are too rare for the table."""
    seen = [column > 0 for column in counts.select(pl.col(r"^count_\d+$"))]
    return counts.with_columns(score=pl.lit(None, pl.Float64)).with_columns(
        status=_status([pl.lit(s) for s in seen])
    )


def _status(seen: list[pl.Expr]) -> pl.Expr:
    """A new word is missing from all the earlier half of the periods, a lost one from the later."""
    half = len(seen) // 2
    early, late = pl.any_horizontal(seen[:half]), pl.any_horizontal(seen[-half:])
    return (
        pl.when(pl.col("score").is_not_null()).then(pl.lit("scored"))
        .when(~pl.any_horizontal(seen)).then(pl.lit("absent"))
        .when(~early & late).then(pl.lit("new"))
        .when(early & ~late).then(pl.lit("lost"))
        .otherwise(pl.lit("too_rare"))
    )  # fmt: skip


def _note_unscored(table: pl.DataFrame, targets: Sequence[str]) -> None:
    unscored = table.filter(pl.col("word").is_in(list(targets)) & (pl.col("status") != "scored"))
    if len(unscored):
        reasons = [
            f"{word} ({status})" for word, status in unscored.select("word", "status").rows()
        ]
        note(
            f"{len(unscored):,} targets have no score, which needs uses in context in two periods: "
            f"{listing(reasons)}. Check their spelling and the periods."
        )
