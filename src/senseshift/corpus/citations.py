"""Says where a document is from, as a scholar would: Abraham Lincoln, 1863."""

import polars as pl

from senseshift.corpus.encoded import Corpus
from senseshift.read.dates import date_column
from senseshift.read.files.grids import fold
from senseshift.runtime.arrays import Ints

CITED_COLUMNS, CITED_LENGTH = 4, 120
AUTHORS = ("author", "speaker", "speaker_name", "writer", "creator", "president", "user")
WORKS = ("title", "newspaper", "journal", "publication", "subreddit", "source")
CODE = r"^\S*\d\S*$"  # such as 1863-Lincoln-1 or t3_x9


def cite(corpus: Corpus, documents: Ints, dated_by: str | None) -> pl.DataFrame:
    """Each document's `name`, `date` and `source`, and its first short columns as a `description`.

    The source has the author and the work; or else two short columns; or else the name.
    """
    metadata = corpus.metadata[documents] if corpus.metadata.width else corpus.metadata
    date = dated_by or date_column(metadata.columns)
    dates = metadata[date] if date else pl.Series([None] * len(documents), dtype=pl.String)
    cells = {
        fold(cell.name): pl.when(cell.str.len_chars() <= CITED_LENGTH).then(cell)
        for cell in metadata
        if cell.name not in (date, "collection")
    }
    words = {name: pl.when(~cell.str.contains(CODE)).then(cell) for name, cell in cells.items()}
    author = [cells[name] for name in AUTHORS if name in cells][:1]
    work = [words[name] for name in WORKS if name in cells][:1]
    source = _joined([*author, *work], 2).fill_null(_joined(list(words.values()), 2))
    table = pl.DataFrame({"document": documents, "name": corpus.names[documents], "date": dates})
    return table.with_columns(
        description=_joined(list(cells.values()), CITED_COLUMNS).fill_null(""),
        source=_joined([source.fill_null(pl.col("name")), pl.col("date")], 2),
    )


def metadata_of(metadata: pl.DataFrame, documents: Ints) -> pl.Series:
    """The documents' own columns, as one struct."""
    if metadata.width:
        return metadata[documents].to_struct("metadata")
    return pl.Series("metadata", [{}] * len(documents), pl.Struct({}))


def _joined(cells: list[pl.Expr], most: int) -> pl.Expr:
    """The first few that are filled. Null if none is."""
    filled = pl.concat_list(pl.lit(None, pl.String), *cells).list.drop_nulls()
    return filled.list.head(most).list.join(", ").replace("", None)
