"""Writes and reads the files of a result folder."""

from pathlib import Path

import polars as pl

from senseshift.analysis.results.findings import Evidence, Findings
from senseshift.analysis.results.record import Record
from senseshift.runtime.spreadsheets import write_csv
from senseshift.runtime.storage import RESULT, SPACE
from senseshift.spaces.space import Space, load_space, write_arrays


def write_findings(findings: Findings, folder: Path) -> None:
    """Write the tables and spaces into an empty folder."""
    write_csv(findings.table, folder / "changes.csv")
    tables = {
        "changes": findings.table,
        "vocabulary": findings.vocabulary,
        "votes": findings.votes,
        "trajectories": findings.trajectories,
    }
    spaces = {str(number): space for number, space in enumerate(findings.spaces, 1)}
    if evidence := findings.evidence:
        (folder / "uses.parquet").write_bytes(evidence.uses)
        if evidence.sample:
            (folder / "sample.parquet").write_bytes(evidence.sample)
        tables |= {
            "senses": evidence.senses,
            "collocates": evidence.collocates,
            "documents": evidence.documents,
        }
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
        record = Record.from_json(run)
        evidence = None
        if "uses.parquet" in files:
            uses = (folder / "uses.parquet").read_bytes()
            senses = table("senses") if "senses.parquet" in files else None
            sample = (folder / "sample.parquet").read_bytes() if "sample.parquet" in files else None
            evidence = Evidence(
                uses, sample, senses, table("collocates"), table("documents"), space("pooled")
            )
        return Findings(
            table=table("changes"),
            spaces=[space(number + 1) for number in range(len(record.periods))],
            vocabulary=table("vocabulary"),
            votes=table("votes"),
            record=record,
            trajectories=table("trajectories") if "trajectories.parquet" in files else None,
            evidence=evidence,
        )
