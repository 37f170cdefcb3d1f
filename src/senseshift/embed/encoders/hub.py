"""Models from the Hugging Face hub. Once one is in the cache, the network is left alone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import huggingface_hub

from senseshift.runtime.errors import InputError, warn

CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"


@dataclass(frozen=True)
class HubModel:
    name: str
    revision: str = "main"

    def cached(self, *files: str) -> Path | None:
        """Its folder in the cache, if any of these files is there."""
        for file in files:
            path = huggingface_hub.try_to_load_from_cache(self.name, file, revision=self.revision)
            if isinstance(path, str):
                return Path(path).parent
        return None

    def look_up(self, file: str) -> tuple[str, int] | None:
        """The commit and the file's size, if it has that file. One try, so a failure is quick."""
        with self._reaching():
            url = huggingface_hub.hf_hub_url(self.name, file, revision=self.revision)
            timeout = huggingface_hub.constants.HF_HUB_ETAG_TIMEOUT
            try:
                found = huggingface_hub.get_hf_file_metadata(url, timeout=timeout)
            except huggingface_hub.errors.EntryNotFoundError:
                return None
        return str(found.commit_hash), found.size or 0

    def announce(self, weights: Sequence[str]) -> None:
        """Before a download. The size is that of the first of these files that it has."""
        sizes = (found[1] for found in map(self.look_up, weights) if found)
        size = next((f" ({size / 1e6:,.0f} MB)" for size in sizes), "")
        warn(f"Downloading the model {self.name}{size} from Hugging Face, once.")

    def download(self, file: str) -> Path:
        """Gives its folder in the cache."""
        huggingface_hub.utils.disable_progress_bars()  # they would break into the run's own
        with self._reaching():
            return Path(
                huggingface_hub.hf_hub_download(self.name, file, revision=self.revision)
            ).parent

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (
            huggingface_hub.errors.RepositoryNotFoundError,
            huggingface_hub.errors.HFValidationError,
        ):
            raise InputError(
                f"The encoder {self.name} is neither a folder nor an open model on Hugging Face."
            ) from None
        except Exception as error:  # the hub's HTTP library, and so its errors, differ by version
            raise InputError(
                f"Cannot download the model {self.name}: {reason(error)} "
                f"On a machine with a network, save {CONFIG}, {TOKENIZER} and {WEIGHTS} from "
                f"https://huggingface.co/{self.name}/tree/{self.revision} in one folder. Bring "
                "that here, and give it as --encoder FOLDER. Or use --method usage, which needs no "
                "download."
            ) from None


def reason(error: Exception) -> str:
    return (" ".join(str(error).split())[:300] or type(error).__name__).rstrip(".") + "."
