"""An encoder as a cluster's tasks carry it: by name. Each worker loads the weights once."""

from functools import lru_cache
from threading import Lock
from typing import Any

import torch

from senseshift.options.encoder import Pretrained
from senseshift.runtime.errors import InputError
from senseshift.spaces.encoders.encoder import Encoder


class RemoteEncoder:
    """It opens the encoder only when a task uses it, so that a failure is that task's."""

    _opening = Lock()

    def __init__(self, options: Pretrained, revision: str) -> None:
        self._key = options, revision

    def __reduce__(self) -> tuple[Any, ...]:
        return RemoteEncoder, self._key

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        torch.set_num_threads(1)
        with self._opening:
            return getattr(_this_workers(*self._key), name)


@lru_cache(1)
def _this_workers(options: Pretrained, revision: str) -> Encoder:
    if (encoder := Encoder(options)).revision != revision:
        raise InputError(
            f"A worker has another revision of the encoder {encoder.name} than this machine. Give "
            "--encoder a folder that all machines share."
        )
    return encoder
