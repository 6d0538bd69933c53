"""Lists of whole numbers as people type them."""

import re
from collections.abc import Iterable

from chunkstudio.base.errors import ChunkStudioError


def whole_numbers(given: str | Iterable[int], complaint: str) -> list[int]:
    """``25, 0, 10`` in order, and each once. The `complaint` says how they should be written."""
    text = given if isinstance(given, str) else ",".join(map(str, given))
    parts = re.findall(r"[^,;\s]+", text)
    # The 000 of 1,000 must not pass for a number of its own.
    if not parts or not all(re.fullmatch(r"0|[1-9][0-9]{0,8}", part) for part in parts):
        raise ChunkStudioError(f"{complaint}, not {text!r}.")
    return sorted(set(map(int, parts)))
