"""What a comparison found, and its files in a result folder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from senseshift.analysis.evidence import Evidence
from senseshift.options.reading import Reading
from senseshift.spaces.space import Space, load_space, write_arrays
from senseshift.storage import RESULT, SPACE

FEATURED, FEATURED_PERIODS = 300, 3000


@dataclass(frozen=True, eq=False)
class Findings:
    table: pl.DataFrame
    spaces: Sequence[Space]
    """One for each period, aligned."""
    vocabulary: pl.DataFrame
    """The counts of every word, also of those too rare for the table."""
    votes: pl.DataFrame
    """Each signal's vote; and after a test, the `noise` in each word's `usage`."""
    run: Mapping[str, Any]
    """What `run.json` holds."""
    trajectories: pl.DataFrame | None = None
    evidence: Evidence | None = None
    """None where vectors stood in for the corpora."""

    @property
    def labels(self) -> list[str]:
        return [period["label"] for period in self.run["periods"]]

    def cut(self, row: Mapping[str, Any]) -> int:
        """The number of periods before a word's change; half of them where it has no date."""
        label = row.get("change_period")
        return self.labels.index(label) if label else len(self.labels) // 2

    def telling_periods(self, row: Mapping[str, Any]) -> tuple[int | None, int | None]:
        """On each side of a word's change, the period with a vector and the most uses of it."""
        cut, has = self.cut(row), [row["word"] in space.index for space in self.spaces]
        before, after = (
            max((p for p in side if has[p]), key=lambda p: row[f"count_{p + 1}"] or 0, default=None)
            for side in (range(cut), range(len(has) - 1, cut - 1, -1))
        )
        return before, after

    @property
    def reading(self) -> Reading:
        return Reading.from_record(self.run["settings"])


def ranked(table: pl.DataFrame) -> pl.DataFrame:
    """The scored words as a reader is shown them: any that an encoder saw first, in its order."""
    scored = table.filter(pl.col("status") == "scored")
    if "encoder_score" not in table.columns:
        return scored
    return scored.sort("encoder_score", descending=True, nulls_last=True, maintain_order=True)


def featured_words(table: pl.DataFrame, targets: Sequence[str], periods: int) -> list[str]:
    """The words whose evidence is shown in full: the top of the ranking, and all targets."""
    top = ranked(table)["word"].head(min(FEATURED, FEATURED_PERIODS // periods))
    return list(dict.fromkeys([*top, *targets]))


def write_findings(findings: Findings, folder: Path) -> None:
    """Write the tables and spaces into an empty folder."""
    write_spreadsheet(findings.table, folder / "changes.csv")
    tables = {
        "changes": findings.table,
        "vocabulary": findings.vocabulary,
        "votes": findings.votes,
        "trajectories": findings.trajectories,
    }
    spaces = {str(number): space for number, space in enumerate(findings.spaces, 1)}
    if evidence := findings.evidence:
        (folder / "uses.parquet").write_bytes(evidence.uses)
        tables |= {"collocates": evidence.collocates, "documents": evidence.documents}
        spaces["pooled"] = evidence.pooled
    for name, table in tables.items():
        if table is not None:
            with (folder / f"{name}.parquet").open("wb") as stream:
                table.write_parquet(stream)
    for name, space in spaces.items():
        place = folder / "spaces" / name
        place.mkdir(parents=True)
        write_arrays(space, place)
        SPACE.write_manifest(place, space.record)


def load_findings(folder: Path) -> Findings:
    def table(name: str) -> pl.DataFrame:
        return pl.read_parquet((folder / f"{name}.parquet").read_bytes())

    def space(name: object) -> Space:
        return load_space(folder / "spaces" / str(name))

    with RESULT.read(folder) as (run, files):
        if missing := {"periods", "settings", "tested", "verdict", "warnings"} - run.keys():
            raise ValueError(f"run.json lacks {min(missing)}")
        evidence = None
        if "uses.parquet" in files:
            uses = (folder / "uses.parquet").read_bytes()
            evidence = Evidence(uses, table("collocates"), table("documents"), space("pooled"))
        return Findings(
            table=table("changes"),
            spaces=[space(number + 1) for number in range(len(run["periods"]))],
            vocabulary=table("vocabulary"),
            votes=table("votes"),
            run=run,
            trajectories=table("trajectories") if "trajectories.parquet" in files else None,
            evidence=evidence,
        )


def write_spreadsheet(table: pl.DataFrame, path: Path) -> None:
    """CSV in which no text reads as a formula. The byte-order mark tells Excel it is UTF-8."""
    guarded = table.with_columns(pl.col(pl.String).str.replace(r"^(\s*[=+\-@]|[\t\r])", "'$1"))
    guarded.write_csv(path, include_bom=True)
