"""Which files make an encoder, and where on this computer they are."""

import hashlib
import importlib.util
import os
import re
from collections.abc import Iterable
from fnmatch import fnmatch
from functools import lru_cache
from pathlib import Path

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.extras import install_advice

CONFIG = "config.json"
_WEIGHTS = ("model.safetensors", "model-*.safetensors")
_VOCABULARIES = ("tokenizer.json", "vocab.txt", "vocab.json", "*.model")
_OTHERS = (
    *("model.safetensors.index.json", "merges.txt", "added_tokens.json"),
    *("tokenizer_config.json", "special_tokens_map.json"),
)
_LIBRARIES = ("diskcache", "huggingface_hub", "torch", "transformers")


def require_libraries() -> None:
    if not all(map(importlib.util.find_spec, _LIBRARIES)):
        raise ChunkStudioError(
            f"An encoder needs PyTorch and transformers. {install_advice('encoder')}"
        )


def needed_files(names: Iterable[str]) -> list[str]:
    """Those that are read, the weights last: no code, no pickle and nothing in a subfolder."""
    top = sorted(name for name in names if "/" not in name)
    return _matching(top, (CONFIG, *_VOCABULARIES, *_OTHERS)) + _matching(top, _WEIGHTS)


def what_is_lacking(names: Iterable[str]) -> str:
    """Why these files are no encoder, or nothing if they are one."""
    needed = needed_files(names)
    for patterns, lack in (
        ((CONFIG,), f"it has no {CONFIG}"),
        (_WEIGHTS, "it has no model.safetensors, and weights in other formats can run code"),
        (_VOCABULARIES, "it has no tokenizer"),
    ):
        if not _matching(needed, patterns):
            return lack
    # Weights in several files end with one like model-00003-of-00003.safetensors.
    if not any(re.fullmatch(r"model(-(\d+)-of-\2)?\.safetensors", name) for name in needed):
        return "its weights are incomplete"
    return ""


def named_folder(name: str) -> Path | None:
    """The folder that the name stands for, or None if it is a name on the hub."""
    require_libraries()
    from huggingface_hub.utils import HFValidationError, validate_repo_id

    folder = Path(os.path.expanduser(name))  # noqa: PTH111 - Path's raises for an unknown user
    if os.path.isdir(folder):  # noqa: PTH112 - and this for a name that is too long
        if lack := what_is_lacking(_names_in(folder)):
            raise ChunkStudioError(f"The folder {name} is not an encoder: {lack}.")
        return folder.absolute()
    try:
        validate_repo_id(name)
    except HFValidationError:
        raise ChunkStudioError(
            f"The encoder {name} is neither a folder nor a name like FacebookAI/roberta-base."
        ) from None
    return None


def downloaded_folder(name: str, revision: str | None = None) -> Path | None:
    """The revision's folder in the hub's cache, which is named after it, if all of it is there."""
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(name, CONFIG, revision=revision)
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    return None if what_is_lacking(_names_in(folder)) else folder


def checksum(folder: Path) -> str:
    """A hash of the weights and the vocabulary, so the same for any copy of them."""
    names = _matching(_names_in(folder), (*_VOCABULARIES[:2], *_WEIGHTS))
    try:
        paths = [folder / name for name in names]
        digests = [_digest(path, path.stat().st_mtime_ns) for path in paths]
    except OSError as error:
        raise ChunkStudioError(f"Cannot read {error.filename}: {error.strerror}.") from None
    return hashlib.sha256(b"".join(digests)).hexdigest()


@lru_cache
def _digest(path: Path, _modified: int) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _names_in(folder: Path) -> list[str]:
    return sorted(path.name for path in folder.glob("*") if path.is_file())


def _matching(names: list[str], patterns: tuple[str, ...]) -> list[str]:
    return [name for name in names if any(fnmatch(name, pattern) for pattern in patterns)]
