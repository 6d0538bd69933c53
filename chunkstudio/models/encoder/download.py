"""Fetching an encoder from the Hugging Face hub into the hub's own cache."""

from pathlib import Path
from typing import Any

import huggingface_hub
from huggingface_hub import constants, errors
from tqdm import tqdm

from chunkstudio.base.errors import Cancelled, ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.models.encoder.files import needed_files, what_is_lacking

_ANSWER_SECONDS = 10
# The hub says that a name is not allowed when it does not want to say whether it exists.
_NO_SUCH_MODEL = (401, 403, 404)


def download(name: str, revision: str | None, progress: Progress) -> Path:
    """Gives the folder of the revision, by default the newest. Files that are there are kept."""
    progress.update(0, f"Downloading {name}")
    names = _listed_files(name, revision)
    if lack := what_is_lacking(names):
        raise ChunkStudioError(f"{name} is not an encoder that can be used: {lack}.")
    # Unlike a plain download, one by Xet cannot be stopped.
    was_disabled, constants.HF_HUB_DISABLE_XET = constants.HF_HUB_DISABLE_XET, True
    try:
        for each in needed_files(names):
            bar = _bar(progress if each.endswith(".safetensors") else progress.quiet())
            path = huggingface_hub.hf_hub_download(name, each, revision=revision, tqdm_class=bar)
    except Cancelled:
        raise
    except Exception as error:  # The hub's errors, its HTTP library's and the disk's share no base.
        raise ChunkStudioError(f"The download of {name} failed: {_cause(error)}.") from error
    finally:
        constants.HF_HUB_DISABLE_XET = was_disabled
    return Path(path).parent


def _listed_files(name: str, revision: str | None) -> list[str]:
    try:
        found = huggingface_hub.HfApi().model_info(name, revision=revision, timeout=_ANSWER_SECONDS)
    except Exception as error:
        is_refusal = isinstance(error, errors.HfHubHTTPError)
        if is_refusal and error.response.status_code in _NO_SUCH_MODEL:  # type: ignore[attr-defined]
            wanted = f"{name} at revision {revision}" if revision else name
            raise ChunkStudioError(
                f"There is no folder {name}, and the hub has no model {wanted} that is open to "
                "you. Check the spelling, or for a private model log in with `hf auth login`."
            ) from error
        raise ChunkStudioError(
            f"{name} is not on this computer, and the hub cannot be reached: {_cause(error)}. "
            "Try again online, or name a folder with a copy of it."
        ) from error
    return [each.rfilename for each in found.siblings or ()]


def _bar(progress: Progress) -> type[tqdm]:
    """The hub reports to a class of progress bars. This one raises `Cancelled` when asked to."""

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})

        def update(self, n: float = 1) -> None:
            self.n += n
            progress.update(min(self.n / self.total, 1) if self.total else 0)

    return Bar


def _cause(error: Exception) -> str:
    text = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return text.strip().partition("\n")[0].rstrip(".")
