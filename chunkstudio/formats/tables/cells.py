"""The names and numbers in a table of results, however they were typed or saved."""

import math
import re
import unicodedata

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.formats.grid import quoted

_WHOLE_NUMBER = re.compile(r"(\d{1,99}|\d{1,3}(?:[,.\s]\d{3}){1,32})(?:[.,]00?)?")


def folded(name: str) -> str:
    """A name, less the ways in which typing it twice may differ."""
    return " ".join(unicodedata.normalize("NFKC", name).lower().rstrip(".").split())


def parse_whole_number(column: str, text: str) -> int:
    """Spreadsheets group the digits, and pandas adds ``.0`` in a column that has gaps."""
    if (match := _WHOLE_NUMBER.fullmatch(text)) is None:
        raise ChunkStudioError(f"{column} must be a whole number, not {quoted(text)}.")
    return int(re.sub(r"\D", "", match[1]))


def parse_number(column: str, text: str, *, is_percentage: bool = True) -> float:
    try:
        # No measure reaches the thousands that a comma could otherwise mark.
        number = float(text.removesuffix("%").replace(",", "."))
    except ValueError:
        number = math.nan
    if not 0 <= number <= (100 if is_percentage else math.inf):
        wanted = "a percentage from 0 to 100" if is_percentage else "a number"
        raise ChunkStudioError(f"{column:.40} must be {wanted}, not {quoted(text)}.")
    return number
