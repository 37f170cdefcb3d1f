"""`labels.csv`: all that the researcher has said, in order. A later row overrules an earlier."""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import polars as pl
from filelock import FileLock

from senseshift.read.files.grids import fold
from senseshift.runtime.spreadsheets import write_csv
from senseshift.runtime.storage import WORK, replacing

FILE, NOISE = "labels.csv", "noise"


class Label(NamedTuple):
    """With a `use` it tags that use, and with `was` it renames that sense."""

    word: str
    use: str
    sense: str
    was: str = ""
    random: bool = False
    step: int = 0
    """What was said at once is undone at once."""
    examples: str = ""
    """Ids of uses of the machine's sense that is renamed."""
    notes: tuple[tuple[str, str], ...] = ()
    """Cells of any columns that the researcher has added."""

    @property
    def said(self) -> tuple[object, ...]:
        return self.word, self.use, self.sense, self.was, self.random


class Senses(NamedTuple):
    """Where a word's labels have left it."""

    proposed: list[str]
    """The present names of the machine's senses. Merged ones share a name."""
    tags: dict[str, Label]
    unknown: list[str]
    """Senses that were renamed, and that the result does not have."""

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.proposed, *(tag.sense for tag in self.tags.values())]))

    def named(self, text: str) -> str | None:
        """Letter case and stray spaces make no new sense."""
        return next((name for name in (NOISE, *self.names) if fold(name) == fold(text)), None)


def replay(labels: Iterable[Label], proposed: Sequence[str]) -> Senses:
    now, spellings = Senses(list(proposed), {}, []), {fold(n): n for n in (*proposed, NOISE)}
    for label in labels:
        if not label.was:
            now.tags.pop(label.use, None)
            if label.sense:
                name = spellings.setdefault(fold(label.sense), label.sense)
                now.tags[label.use] = label._replace(sense=name)
        elif (old := now.named(label.was)) is None:
            now.unknown.append(label.was)
        else:
            other = now.named(label.sense)
            spellings[fold(label.sense)] = new = label.sense if other in (None, old) else str(other)
            now.proposed[:] = [new if name == old else name for name in now.proposed]
            now.tags.update(
                {u: t._replace(sense=new) for u, t in now.tags.items() if t.sense == old}
            )
    return now


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the labels against another command or explorer, which waits its turn."""
    (folder / WORK).mkdir(exist_ok=True)
    with FileLock(folder / WORK / "labels.lock"):
        yield


def write_labels(labels: Sequence[Label], path: Path) -> None:
    schema = {name: kind for name, kind in Label.__annotations__.items() if name != "notes"}
    table = pl.DataFrame([label[:-1] for label in labels], schema, orient="row")
    notes = [dict(label.notes) for label in labels]
    added = (pl.Series(name, [n.get(name) for n in notes]) for name in ChainMap(*notes))
    said = pl.when("random").then(pl.lit("yes")).when(pl.col("use") != "").then(pl.lit("no"))
    table = table.with_columns(pl.col(pl.String).replace("", None), *added, random=said)
    with replacing(path) as stream:
        write_csv(table, stream)
