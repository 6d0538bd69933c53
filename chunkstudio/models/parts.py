"""Finding and replacing the parts of one class, however deep they lie in a stored model."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from chunkstudio.models.encoding import stored_fields

Part = TypeVar("Part")


def parts_of(whole: object, kind: type[Part]) -> Iterator[Part]:
    if isinstance(whole, kind):
        yield whole
    else:
        for branch in _branches(whole).values():
            yield from parts_of(branch, kind)


def with_parts(whole: Any, kind: type[Part], change: Callable[[Part], Part]) -> Any:
    """Whatever holds no changed part is shared with `whole`, and keeps what it has cached."""
    if isinstance(whole, kind):
        return change(whole)
    old = _branches(whole)
    new = {place: with_parts(branch, kind, change) for place, branch in old.items()}
    if all(new[place] is branch for place, branch in old.items()):
        return whole
    return tuple(new.values()) if type(whole) is tuple else replace(whole, **new)


def _branches(whole: object) -> dict[Any, object]:
    # A vocabulary is a tuple too, but a long one of strings alone.
    return dict(enumerate(whole)) if type(whole) is tuple else stored_fields(whole)
