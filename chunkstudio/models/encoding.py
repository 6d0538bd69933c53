"""Any model as JSON and a list of arrays, and back, building only the classes marked `stored`."""

import typing
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.models.checks import require, require_type

Class = TypeVar("Class", bound=type)


class _Stored(NamedTuple):
    name: str
    built_by: type
    fields: tuple[str, ...]


_BY_NAME: dict[str, _Stored] = {}
_BY_CLASS: dict[type, _Stored] = {}


def stored(name: str, fields: str) -> Callable[[Class], Class]:
    """Let model files hold a dataclass, under this name and with just these fields.

    Moving or renaming the class, or giving it another field, then changes no file. Changing
    what is stored needs a new format, and a step in `migrations.py`.
    """

    def mark(marked: Class) -> Class:
        assert name not in _BY_NAME, f"Two stored classes are named {name}."
        _BY_NAME[name] = _BY_CLASS[marked] = _Stored(name, marked, tuple(fields.split()))
        return marked

    return mark


stored("corpus.Column", "ids vocabulary")(Column)


def stored_fields(value: object) -> dict[str, object]:
    """What a file holds of the value, by name. That is nothing unless its class is `stored`."""
    entry = _BY_CLASS.get(type(value))
    return {field: getattr(value, field) for field in entry.fields} if entry else {}


def encode(value: object, arrays: list[NDArray[Any]]) -> Any:
    """The value as JSON. Its arrays are appended to `arrays`, and named by their place there."""
    if isinstance(value, np.ndarray):
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Vocabulary):
        return {"vocabulary": list(value)}
    if isinstance(value, tuple):
        return [encode(item, arrays) for item in value]
    if value is None or isinstance(value, str | int | float):
        return value
    if (entry := _BY_CLASS.get(type(value))) is None:
        raise TypeError(f"{type(value).__name__} is not marked as stored.")
    fields = {field: encode(part, arrays) for field, part in stored_fields(value).items()}
    return {"class": entry.name, "fields": fields}


def decode(tree: Any, arrays: Sequence[NDArray[Any]]) -> Any:
    """The reverse of `encode`. It raises on anything else, and on parts that do not fit."""
    match tree:
        case {"array": int(place)}:
            return arrays[place]
        case {"vocabulary": list(strings)} if all(isinstance(each, str) for each in strings):
            return Vocabulary(strings)
        case {"class": str(name), "fields": dict(fields)}:
            return _built(_BY_NAME[name], {k: decode(v, arrays) for k, v in fields.items()})
        case list():
            return tuple(decode(item, arrays) for item in tree)
        case dict():
            raise ValueError("An object is neither an array, a vocabulary nor a class.")
    return tree


def _built(entry: _Stored, fields: dict[str, Any]) -> object:
    require(fields.keys() == set(entry.fields))
    annotations = typing.get_type_hints(entry.built_by)
    for name, value in fields.items():
        require_type(value, annotations[name])
    built = entry.built_by(**fields)
    # A part with no check of its own is checked by the class that holds it.
    if hasattr(built, "check"):
        built.check()
    return built
