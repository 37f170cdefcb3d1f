"""Which words changed meaning, how sure you can be, and what the evidence is."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from senseshift.api.checking import check as check
    from senseshift.api.comparing import compare as compare
    from senseshift.api.comparing import timeline as timeline
    from senseshift.api.inspecting import inspect as inspect
    from senseshift.api.loading import load as load
    from senseshift.api.placing import axis as axis
    from senseshift.api.placing import plot as plot
    from senseshift.api.relating import relatedness as relatedness
    from senseshift.api.result import Result as Result
    from senseshift.api.training import train as train
    from senseshift.runtime.errors import InputError as InputError
    from senseshift.spaces.space import Space as Space

# Each name is imported on first use, so that `senseshift --help` loads no heavy library.
_HOMES = {
    "InputError": "runtime.errors",
    "Result": "api.result",
    "Space": "spaces.space",
    "axis": "api.placing",
    "check": "api.checking",
    "compare": "api.comparing",
    "inspect": "api.inspecting",
    "load": "api.loading",
    "plot": "api.placing",
    "relatedness": "api.relating",
    "timeline": "api.comparing",
    "train": "api.training",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'senseshift' has no attribute {name!r}")
    return getattr(import_module(f"senseshift.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
