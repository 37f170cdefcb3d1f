"""Finds and loads a Hugging Face model, and says which one it is."""

import logging
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from llvmlite.binding import get_host_cpu_features

from senseshift.runtime.checkpoints import digest_files
from senseshift.runtime.errors import InputError, listing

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
ALTERNATIVE = "another encoder, such as FacebookAI/xlm-roberta-base"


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
    except MemoryError:
        raise
    except ImportError as error:
        raise InputError(
            f"The encoder {name} needs another package: {_reason(error)} Install that, or choose "
            f"{ALTERNATIVE}. A tokeniser must also give character offsets, which those of FlauBERT "
            "and Japanese BERT do not."
        ) from None
    except Exception as error:  # each architecture fails in its own way
        raise InputError(
            f"Cannot load the encoder {name}: {_reason(error)} Give a Hugging Face name, or a "
            "folder with a whole model and its tokeniser. A model that needs code of its own is "
            "never run."
        ) from None
    finally:
        logs.set_verbosity(verbosity)


def load_tokenizer(name: str, config: Any) -> Any:
    """Where its files are missing, transformers makes up one that knows no word."""
    tokenizer = pretrained(transformers.AutoTokenizer, name)
    if not getattr(tokenizer, "is_fast", False):
        raise InputError(
            f"The tokeniser of {name} gives no character offsets. Choose {ALTERNATIVE}."
        )
    words = tokenizer.get_vocab().keys() - set(tokenizer.all_special_tokens)
    if not any(any(map(str.isalpha, word)) for word in words):
        raise InputError(
            f"The encoder {name} has no tokeniser, so every word would be unknown to it. Add its "
            "files, such as tokenizer.json: the tokeniser's save_pretrained writes them."
        )
    if tokenizer.vocab_size > (size := getattr(config, "vocab_size", tokenizer.vocab_size)):
        raise InputError(
            f"The tokeniser in {name} has {tokenizer.vocab_size:,} tokens, and the model {size:,}. "
            "Give the model its own tokeniser."
        )
    return tokenizer


def load_model(name: str, config: Any, layers: int, precision: str) -> Any:
    """The first layers alone. Where weights are missing, transformers makes up random ones."""
    announce_download(name)
    by_layer = {  # such as Longformer's attention_window
        key: value[:layers]
        for key, value in config.to_dict().items()
        if isinstance(value, list) and len(value) == config.num_hidden_layers
        if key != "architectures"
    }
    dtype = torch.bfloat16 if precision == "bf16" else torch.float32
    model, report = pretrained(
        transformers.AutoModel, name, num_hidden_layers=layers, dtype=dtype,
        output_loading_info=True, ignore_mismatched_sizes=True, **by_layer,
    )  # fmt: skip
    misfits = (key if isinstance(key, str) else key[0] for key in report["mismatched_keys"])
    lacking = {*report["missing_keys"], *misfits}
    if lacking := {key for key in lacking if not key.startswith(("pooler.", "decoder."))}:
        raise InputError(
            f"The encoder {name} lacks {len(lacking):,} of its weights, or has them in another "
            f"shape: {listing(sorted(lacking), 2)}. Save or download the whole model again."
        )
    model = (model.get_encoder() if config.is_encoder_decoder else model).eval()
    try:
        with torch.inference_mode():
            _ = model(input_ids=torch.zeros((1, 4), dtype=torch.long)).last_hidden_state
    except Exception as error:
        raise InputError(
            f"The model {name} cannot encode plain text ({_reason(error)}). Choose {ALTERNATIVE}."
        ) from None
    return model


def _reason(error: Exception) -> str:
    return " ".join(str(error).split())[:300] or type(error).__name__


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
