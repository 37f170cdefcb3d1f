"""What the library tells its user: errors that stop a run, and notes that do not."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_notes: ContextVar[list[str] | None] = ContextVar("notes", default=None)


class InputError(ValueError):
    """A mistake in the input or the options. The message names the cause and the remedy."""


def note(message: str) -> None:
    """Warn the user, and keep the warning with the result that is being made."""
    logging.getLogger("senseshift").warning("%s", message)
    if (notes := _notes.get()) is not None:
        notes.append(message)


@contextmanager
def collect_notes() -> Iterator[list[str]]:
    """Gather the notes made on this thread inside the block."""
    notes: list[str] = []
    token = _notes.set(notes)
    try:
        yield notes
    finally:
        _notes.reset(token)


def listing(items: Iterable[object], limit: int = 12) -> str:
    """Quote some items for a message, saying how many are left out."""
    quoted = [repr(str(item)) for item in items]
    rest = f" and {len(quoted) - limit:,} more" if len(quoted) > limit else ""
    return ", ".join(quoted[:limit]) + rest
