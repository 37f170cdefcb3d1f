"""What the library tells its user: errors that stop a run, and notes that do not."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_collectors: ContextVar[tuple[list[str], ...]] = ContextVar("collectors", default=())


class InputError(ValueError):
    """A mistake in the input or the options. The message names the cause and the remedy."""


def note(message: str) -> None:
    """Warn the user, once, and keep the warning with the result that is being made."""
    if not any(message in notes for notes in _collectors.get()):
        logging.getLogger("senseshift").warning("%s", message)
    for notes in _collectors.get():
        if message not in notes:
            notes.append(message)


@contextmanager
def collect_notes() -> Iterator[list[str]]:
    """Gather the notes made on this thread inside the block."""
    notes: list[str] = []
    token = _collectors.set((*_collectors.get(), notes))
    try:
        yield notes
    finally:
        _collectors.reset(token)


def listing(items: Iterable[object], limit: int = 12) -> str:
    """Quote some items for a message, saying how many are left out."""
    quoted = [repr(str(item)) for item in items]
    rest = f" and {len(quoted) - limit:,} more" if len(quoted) > limit else ""
    return ", ".join(quoted[:limit]) + rest
