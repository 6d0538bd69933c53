"""Libraries that one format alone needs: loading them on request, and quoting their errors."""

import importlib
from typing import Any

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.extras import install_advice

# By library, the extra that installs it. Each is named as its files' extension.
_EXTRAS = {"spacy": "spacy", "srsly": "spacy", "pyarrow": "parquet"}


def library_complaint(error: BaseException) -> str:
    """What a library says of a damaged file, which may run on for pages or quote its bytes."""
    first_line = str(error).partition("\n")[0][:200].removesuffix(".")
    return "".join(filter(str.isprintable, first_line))


def optional_module(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        extra = _EXTRAS[name.partition(".")[0]]
        raise ChunkStudioError(
            f"A .{extra} file needs a library that cannot be loaded ({error}). "
            f"{install_advice(extra)}"
        ) from None
