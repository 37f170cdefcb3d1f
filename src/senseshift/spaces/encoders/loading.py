"""Finds and loads a Hugging Face model, and says which one it is."""

import logging
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from llvmlite.binding import get_host_cpu_features

from senseshift.runtime.checkpoints import digest_files
from senseshift.runtime.errors import InputError

# On a CPU, torch keeps a plan for each shape of batch, and a thousand of them take gigabytes.
for _cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_cache, "32")

try:
    import huggingface_hub
    import torch
    import transformers
except ImportError:
    raise InputError(
        "An encoder needs torch and transformers. In the senseshift folder, run: "
        'pip install ".[transformer]"'
    ) from None

WEIGHTS = ("model.safetensors", "pytorch_model.bin")


def revision(name: str) -> str:
    """A hub model's commit, once its configuration is loaded; or a digest of a folder's files."""
    if Path(name).is_dir():
        return digest_files(sorted(file for file in Path(name).iterdir() if file.is_file()))
    return Path(str(huggingface_hub.try_to_load_from_cache(name, "config.json"))).parent.name


def announce_download(name: str) -> None:
    cached = (huggingface_hub.try_to_load_from_cache(name, file) for file in WEIGHTS)
    if Path(name).is_dir() or any(isinstance(path, str) for path in cached):
        return
    for file in WEIGHTS:
        with suppress(OSError, ValueError):  # loading will say what is wrong
            size = huggingface_hub.get_hf_file_metadata(huggingface_hub.hf_hub_url(name, file)).size
            logging.getLogger("senseshift").warning(
                "Downloading the encoder %s (%s MB) from Hugging Face, once.",
                name, f"{(size or 0) / 1e6:,.0f}",
            )  # fmt: skip
            return


def pretrained(kind: Any, name: str, **options: Any) -> Any:
    logs = transformers.logging
    verbosity = logs.get_verbosity()
    logs.set_verbosity_error()  # it would list each weight of the layers that are left out
    logs.disable_progress_bar()
    try:
        return kind.from_pretrained(name, trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot load the encoder {name}: {str(error).splitlines()[0]} Give a Hugging Face "
            "name or a folder. A model that needs code of its own is never run."
        ) from None
    finally:
        logs.set_verbosity(verbosity)


def choose_device(asked: str | None) -> str:
    present = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    usable = [name for name in present if present[name]]
    usable += [f"cuda:{number}" for number in range(torch.cuda.device_count())]
    if asked and asked not in usable:
        raise InputError(
            f"--device {asked} is not available here. Choose from {', '.join(usable)}."
        )
    return asked or usable[0]


def choose_precision(asked: str, device: str) -> str:
    if asked != "auto":
        return asked
    if device == "cpu":
        return "bf16" if get_host_cpu_features().get("avx512bf16") else "fp32"
    return "bf16" if device.startswith("cuda") and torch.cuda.is_bf16_supported(False) else "fp32"
