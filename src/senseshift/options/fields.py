"""How an option is declared and checked, and how keywords are sorted into groups of options."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any, Self

from senseshift.errors import InputError, listing


def option(
    default: Any,
    help: str,
    *,
    minimum: float | None = None,
    maximum: float = math.inf,
    choices: Collection[str] = (),
    metavar: str | None = None,
    command_line: bool = True,
) -> Any:
    """Declare a field of an `Options` group. An integer `minimum` asks for a whole number.

    With a `metavar` the command line passes the value on as text, whatever Python may pass.
    """
    rules = {"minimum": minimum, "maximum": maximum, "choices": choices}
    looks = {"help": help, "metavar": metavar, "command_line": command_line}
    return field(default=default, metadata=rules | looks)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


@dataclass(frozen=True, kw_only=True)
class Options:
    """A group of options. `None` leaves a value for the model or the method to choose."""

    def __post_init__(self) -> None:
        for declared in fields(self):
            if (value := getattr(self, declared.name)) is not None:
                _check(flag(declared.name), value, declared.metadata)
                if isinstance(value, Real):  # NumPy's numbers become Python's
                    object.__setattr__(self, declared.name, _plain(value))

    def with_defaults(self, **defaults: Any) -> Self:
        unset = {name: value for name, value in defaults.items() if getattr(self, name) is None}
        return replace(self, **unset)

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """This group's share of stored settings."""
        return cls(**{f.name: record[f.name] for f in fields(cls) if f.name in record})

    def record(self) -> dict[str, Any]:
        """The values in a form that JSON can hold."""
        return {declared.name: _plain(getattr(self, declared.name)) for declared in fields(self)}


def sort_options(keywords: Mapping[str, Any], *groups: type[Options]) -> list[Any]:
    """Make one object of each group from flat keyword arguments."""
    names = [{declared.name for declared in fields(group)} for group in groups]
    known = sorted(set().union(*names))
    for keyword in keywords:
        if keyword not in known:
            close = get_close_matches(keyword, known, n=1)
            hint = f"Did you mean {close[0]!r}?" if close else f"Use {listing(known, 99)}."
            raise InputError(f"There is no option {keyword!r}. {hint}")
    return [
        group(**{name: keywords[name] for name in own & keywords.keys()})
        for group, own in zip(groups, names, strict=True)
    ]


def _check(name: str, value: Any, rules: Mapping[str, Any]) -> None:
    if rules["choices"] and value not in rules["choices"]:
        raise InputError(f"{name} cannot be {value!r}. Choose from {listing(rules['choices'])}.")
    low, high = rules["minimum"], rules["maximum"]
    if low is None:
        return
    kind, noun = (Integral, "a whole number") if isinstance(low, int) else (Real, "a number")
    if not (isinstance(value, kind) and low <= value <= high and math.isfinite(value)):
        bounds = f"of at least {low:g}" if high == math.inf else f"from {low:g} to {high:,.10g}"
        raise InputError(f"{name} must be {noun} {bounds}, not {value!r}.")


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, Collection):
        return [_plain(item) for item in value]
    return getattr(value, "__name__", str(value))
