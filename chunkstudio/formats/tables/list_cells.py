"""Lists and objects in a cell, as JSON, Python or NumPy prints them."""

import ast
import json
import re
import warnings
from typing import Any

from chunkstudio.formats.records.record import is_too_deep

_STRING = r"""(?:"(?>(?:[^"\\]++|\\.)*)"|'(?>(?:[^'\\]++|\\.)*)')"""
# NumPy puts no commas between items, and Python would join 'a' 'b' into one word.
_ITEM_END = re.compile(rf"""({_STRING}|[\w.]++|[])}}])(\s++(?=[-\w"'([{{.]))?|["'].*""", re.DOTALL)


def cell_value(cell: str) -> Any:
    """The list or object, or None if the cell holds neither."""
    if not (cell := cell.strip()).startswith(("[", "{")):
        return None
    try:
        value = json.loads(cell)
    except (ValueError, RecursionError):
        value = _python_value(cell)
    return None if is_too_deep(value, cell) else value


def value_cell(value: object, *, as_python: bool) -> str:
    if value is None:
        return ""
    if isinstance(value, list | dict):
        return repr(value) if as_python else json.dumps(value, ensure_ascii=False)
    return str(value)


def is_python(cell: str) -> bool:
    """Whether a cell that holds a value is no JSON."""
    return re.match(r"""[^"]*['(]""", cell) is not None


def _python_value(cell: str) -> Any:
    spelled = _ITEM_END.sub(lambda item: f"{item[1]}," if item[2] else item[0], cell)
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about backslashes.
            # Tuples become lists. What JSON lacks is refused, such as NumPy's ... for a gap.
            return json.loads(json.dumps(ast.literal_eval(spelled)))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None
