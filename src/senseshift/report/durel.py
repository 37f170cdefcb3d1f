"""Writes a word's sampled uses in the `uses.csv` layout of DURel and word usage graphs."""

from pathlib import Path

from senseshift.corpus.dates import parse_year
from senseshift.report.quotations import Quotations
from senseshift.report.wording import citation
from senseshift.runtime.errors import InputError

COLUMNS = (
    "lemma", "pos", "date", "grouping", "identifier", "description", "context",
    "indexes_target_token", "indexes_target_sentence",
)  # fmt: skip


def write_uses(word: str, uses: Quotations, path: Path) -> None:
    """The layout has tabs and no quoting, so white space inside a cell becomes one space."""
    header = "\t".join(COLUMNS)
    if path.exists() and not (
        path.is_file() and path.read_bytes()[: len(header)] in (b"", header.encode())
    ):
        raise InputError(f"{path} exists and is not a file of uses. Choose another name.")
    lines = [header]
    for number, period in enumerate(uses.periods):
        if not uses.rows[number]["drawn"]:
            continue
        use = uses.quote(number)
        before = _as_text(use["before"] + use["form"]).removesuffix(use["form"])
        context, year = before + use["form"] + use["after"], parse_year(use["date"] or "")
        cells = (
            _as_text(word), "", "" if year is None else year, period + 1,
            _as_text(f"{word}-{number + 1}"), _as_text(" ".join(citation(use).split())), context,
            f"{len(before)}:{len(before) + len(use['form'])}", f"0:{len(context)}",
        )  # fmt: skip
        lines.append("\t".join(map(str, cells)))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")


def _as_text(cell: str) -> str:
    """Annotators open these files in spreadsheets, where such a cell would be a formula."""
    return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
