"""Works out which signals vote, the user's own among them, and measures them."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from senseshift.analysis.table import RESERVED_COLUMNS
from senseshift.arrays import Floats
from senseshift.change.signals import Aligned, Signal
from senseshift.errors import InputError, listing, note


def choose_voters(
    signals: str | Sequence[str | Signal], built_in: Collection[str]
) -> tuple[list[str], dict[str, Signal]]:
    """The names of all that vote, and the user's own functions by name."""
    items = [s.strip().lower() for s in signals.split(",")] if isinstance(signals, str) else signals
    names: list[str] = []
    own = {}
    for item in [items] if callable(items) else items:
        if isinstance(item, str):
            name = item
            if name not in built_in:
                raise InputError(f"There is no signal {name!r}. Choose from {listing(built_in)}.")
        else:
            name = getattr(item, "__name__", type(item).__name__).strip("<>")
            if name in built_in or name in RESERVED_COLUMNS:
                raise InputError(f"The table has a column {name!r} already. Rename your signal.")
            own[name] = item
        if name in names:
            raise InputError(f"Two signals are called {name!r}. Each needs a name of its own.")
        names.append(name)
    if not names:
        raise InputError(f"--signals is empty. Choose from {listing(built_in)}.")
    return names, own


def measure(signals: Mapping[str, Signal], pair: Aligned) -> dict[str, Floats]:
    values = {name: np.asarray(signal(pair), float) for name, signal in signals.items()}
    for name, column in values.items():
        if column.shape != (len(pair.words),) or np.isinf(column).any():
            raise InputError(
                f"The signal {name!r} gave values of shape {column.shape}. It must give one "
                f"finite number, or NaN, for each of the {len(pair.words):,} words."
            )
    return values


def able_voters(names: Sequence[str], values: Mapping[str, Floats]) -> list[str]:
    """Those of the voters that have values. Vectors alone, with no corpus, allow only some."""
    able = [name for name in names if not np.isnan(values[name]).all()]
    if not able:
        raise InputError(
            f"These inputs give no values for {listing(names)}. Vector files have no counts or "
            "uses: give the corpora, or choose --signals cos."
        )
    if unable := [name for name in names if name not in able]:
        note(f"These inputs give no values for {listing(unable)}; {listing(able)} voted.")
    return able
