"""Arguments that may be given in more than one way."""

from collections.abc import Sequence

Names = str | Sequence[str]


def listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
