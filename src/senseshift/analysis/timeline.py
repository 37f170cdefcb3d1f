"""What a timeline adds to the table: when each word changed, and its course over the periods."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from senseshift.analysis.outcome import Courses
from senseshift.change.significance import LEVEL


def with_change_points(
    scores: pl.DataFrame, courses: Courses, periods: Sequence[Mapping[str, Any]]
) -> pl.DataFrame:
    """Dates are given only to words that changed, or at least differ beyond noise."""
    dated = scores["changed"] | (scores["q_value"].fill_nan(None) <= LEVEL)
    shapes = (
        pl.Series(courses.gradual)
        .fill_nan(None)
        .replace_strict({0: "abrupt", 1: "gradual"}, return_dtype=pl.String)
    )
    columns = {
        "change_point": pl.Series(
            [period["first_year"] for period in periods], dtype=pl.Int64
        ).gather(courses.cuts),
        "change_period": pl.Series([period["label"] for period in periods]).gather(courses.cuts),
        "shape": shapes,
    }
    return scores.with_columns(
        pl.when(dated).then(values).alias(name) for name, values in columns.items()
    )


def trajectories(
    table: pl.DataFrame, words: pl.Series, courses: Courses, periods: Sequence[Mapping[str, Any]]
) -> pl.DataFrame:
    """A row for each word of the table and each period. A gap has a null distance."""
    rows = []
    for number, period in enumerate(periods):
        measured = pl.DataFrame(
            {
                "word": words,
                "distance": courses.distance[:, number],
                "distance_low": courses.low[:, number],
                "distance_high": courses.high[:, number],
            }
        ).fill_nan(None)
        count = pl.col(f"count_{number + 1}")
        counts = table.select(
            "word",
            period=pl.lit(period["label"]),
            first_year=pl.lit(period["first_year"], pl.Int64),
            count=count,
            documents=f"documents_{number + 1}",
            per_million=count * 1e6 / pl.lit(period["tokens"], pl.Float64),
        )
        rows.append(counts.join(measured, on="word", how="left", maintain_order="left"))
    by_word = np.arange(len(table) * len(periods)).reshape(len(periods), -1).T.ravel()
    return pl.concat(rows)[by_word]
