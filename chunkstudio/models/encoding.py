"""Any model as JSON and a list of arrays, and back, building none but the registered classes."""

import dataclasses
import typing
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chunkstudio.corpus.column import Vocabulary
from chunkstudio.models.checks import require_type

Classes = Mapping[str, type]


def reachable_classes(roots: Iterable[type]) -> Classes:
    """These dataclasses by name, with those that their fields' annotations name."""
    found: dict[str, type] = {}
    waiting = list(roots)
    while waiting:
        each = waiting.pop()
        name = _stored_name(each)
        if name not in found:
            found[name] = each
            waiting += _dataclasses_in(typing.get_type_hints(each).values())
        assert found[name] is each, f"Two model classes are named {name}."
    return found


def encode(value: object, classes: Classes, arrays: list[NDArray[Any]]) -> Any:
    """The value as JSON. Its arrays are appended to `arrays`, and named by their place there."""
    if isinstance(value, np.ndarray):
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Vocabulary):
        return {"vocabulary": list(value)}
    if isinstance(value, tuple):
        return [encode(item, classes, arrays) for item in value]
    if value is None or isinstance(value, str | int | float):
        return value
    name = _stored_name(type(value))
    if classes.get(name) is not type(value) or not dataclasses.is_dataclass(value):
        raise TypeError(f"{name} is not among the classes that a model file may hold.")
    fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return {"class": name, "fields": {k: encode(v, classes, arrays) for k, v in fields.items()}}


def decode(tree: Any, classes: Classes, arrays: Sequence[NDArray[Any]]) -> Any:
    """The reverse of `encode`. It raises on anything else, and on parts that do not fit."""
    match tree:
        case {"array": int(place)}:
            return arrays[place]
        case {"vocabulary": list(strings)} if all(isinstance(each, str) for each in strings):
            return Vocabulary(strings)
        case {"class": str(name), "fields": dict(fields)}:
            return _built(classes[name], {k: decode(v, classes, arrays) for k, v in fields.items()})
        case list():
            return tuple(decode(item, classes, arrays) for item in tree)
        case dict():
            raise ValueError("An object is neither an array, a vocabulary nor a class.")
    return tree


def _built(kind: type, fields: dict[str, Any]) -> object:
    annotations = typing.get_type_hints(kind)
    for name, value in fields.items():
        require_type(value, annotations[name])
    built = kind(**fields)
    # A part with no check of its own is checked by the class that holds it.
    if hasattr(built, "check"):
        built.check()
    return built


def _stored_name(kind: type) -> str:
    """As in ``maxent.Features``: a class may move within its package, and old files still load."""
    package = kind.__module__.rpartition(".")[0].rpartition(".")[2]
    return f"{package}.{kind.__name__}"


def _dataclasses_in(annotations: Iterable[Any]) -> Iterator[type]:
    for annotation in annotations:
        if isinstance(annotation, type) and dataclasses.is_dataclass(annotation):
            yield annotation
        yield from _dataclasses_in(typing.get_args(annotation))
