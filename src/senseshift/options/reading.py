"""Options for reading a corpus and dividing it."""

from collections.abc import Sequence
from dataclasses import dataclass

from senseshift.options.fields import Options, option


@dataclass(frozen=True, kw_only=True)
class Reading(Options):
    text_column: str = option("text", "The column of a table that holds the text.")
    pretokenized: bool = option(False, "A line is a sentence: split at spaces, alter nothing.")
    encoding: str = option("utf-8", "The encoding of the corpus's text files.")


@dataclass(frozen=True, kw_only=True)
class Division(Options):
    by: str | None = option(None, "The column that divides one corpus.", metavar="COLUMN")
    periods: str | Sequence[tuple[int | None, int | None]] | None = option(
        None, "Ranges of years, ends included, such as 1790..1899,1946..", metavar="RANGES"
    )
    groups: str | Sequence[str] | None = option(
        None, "Values of that column, such as Democratic,Republican", metavar="VALUES"
    )
