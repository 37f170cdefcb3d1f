"""The methods that `--method` names."""

from senseshift.analysis.methods import default, schme, senses
from senseshift.analysis.methods.interface import Method

METHODS: dict[str, Method] = {"default": default, "schme": schme, "senses": senses}
