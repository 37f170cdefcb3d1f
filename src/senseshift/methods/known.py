"""The methods that `--method` names."""

from senseshift.methods import schme, senses, usage
from senseshift.methods.interface import Method
from senseshift.options.settings import Settings

METHODS: dict[str, Method] = {"senses": senses, "usage": usage, "schme": schme}


def method_of(settings: Settings) -> Method:
    if settings.method.method != "default":
        return METHODS[settings.method.method]
    return senses if settings.encoder.encoder else usage
