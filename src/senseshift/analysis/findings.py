"""What a comparison found, and its files in a result folder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from senseshift.options.reading import Reading
from senseshift.spaces.space import Space, load_space, write_arrays
from senseshift.storage import RESULT, SPACE


@dataclass(frozen=True, eq=False)
class Findings:
    table: pl.DataFrame
    spaces: Sequence[Space]
    """One for each period, aligned."""
    vocabulary: pl.DataFrame
    """The counts of every word, also of those too rare for the table."""
    run: Mapping[str, Any]
    """What `run.json` holds."""

    @property
    def labels(self) -> list[str]:
        return [period["label"] for period in self.run["periods"]]

    @property
    def reading(self) -> Reading:
        return Reading.from_record(self.run["settings"])


def write_findings(findings: Findings, folder: Path) -> None:
    """Write all but `run.json` into an empty folder."""
    findings.table.write_parquet(folder / "changes.parquet")
    write_spreadsheet(findings.table, folder / "changes.csv")
    findings.vocabulary.write_parquet(folder / "vocabulary.parquet")
    for number, space in enumerate(findings.spaces, 1):
        place = folder / "spaces" / str(number)
        place.mkdir(parents=True)
        write_arrays(space, place)
        SPACE.write_manifest(place, space.record)


def load_findings(folder: Path) -> Findings:
    with RESULT.read(folder) as run:
        numbers = range(1, len(run["periods"]) + 1)
        return Findings(
            table=pl.read_parquet(folder / "changes.parquet", glob=False),
            spaces=[load_space(folder / "spaces" / str(number)) for number in numbers],
            vocabulary=pl.read_parquet(folder / "vocabulary.parquet", glob=False),
            run=run,
        )


def write_spreadsheet(table: pl.DataFrame, path: Path) -> None:
    """CSV in which no text reads as a formula. The byte-order mark tells Excel it is UTF-8."""
    guarded = table.with_columns(pl.col(pl.String).str.replace(r"^(\s*[=+\-@]|[\t\r])", "'$1"))
    guarded.write_csv(path, include_bom=True)
