"""Arguments that may be given in more than one way."""

import operator
import warnings
from collections.abc import Iterable, Mapping
from numbers import Real
from os import PathLike
from typing import Any

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.settings import Value, settings_text
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.tasks.files.corpora import CorpusOrPath, open_corpus, reading_remarks

Names = str | Iterable[str] | None
Numbers = float | Iterable[float] | str
Seeds = int | Iterable[int]
SettingValues = str | Mapping[str, Value] | None


def opened(given: CorpusOrPath) -> Corpus:
    """A file gives the warnings that `read` would."""
    corpus = open_corpus(given)
    if isinstance(given, PathLike | str) and (remarks := reading_remarks(corpus, given)):
        warnings.warn("\n".join(remarks), stacklevel=3)
    return corpus


def listed(names: Names) -> list[str]:
    if names is None or isinstance(names, str):
        return [] if names is None else [names]
    if isinstance(names, Mapping):
        raise ChunkStudioError('Give names as a list, with any settings as in "mbl:k=5".')
    return [name_of(each) for each in (names if isinstance(names, Iterable) else [names])]


def name_of(given: object) -> str:
    if not isinstance(given, str):
        advice = " Register a function first, under a name." * callable(given)
        raise ChunkStudioError(f"Give a name, and not {_shown(given)}.{advice}")
    return given


def whole(number: Any, what: str) -> int:
    try:
        return operator.index(
            int(number) if isinstance(number, float) and number.is_integer() else number
        )
    except TypeError:
        raise ChunkStudioError(f"{what} must be a whole number, not {_shown(number)}.") from None


def real(number: Any, what: str) -> float:
    try:
        return float(number.strip().removesuffix("%") if isinstance(number, str) else number)
    except (TypeError, ValueError):
        raise ChunkStudioError(f"{what} must be a number, not {_shown(number)}.") from None


def reals(given: Numbers, what: str) -> list[float] | str:
    """One number or several. A text is left for the parser of the command's own option."""
    if isinstance(given, str):
        return given
    return [real(each, what) for each in (given if isinstance(given, Iterable) else [given])]


def wholes(given: Numbers, what: str) -> list[int] | str:
    found = reals(given, what)
    return found if isinstance(found, str) else [whole(each, what) for each in found]


def seeds_of(seeds: Seeds) -> int | list[int]:
    """How many, or which."""
    if isinstance(seeds, Iterable) and not isinstance(seeds, str):
        return list(dict.fromkeys(whole(each, "A seed") for each in seeds))
    return whole(seeds, "seeds")


def settings_of(settings: SettingValues) -> str:
    if not isinstance(settings, Mapping):
        return settings or ""
    if any(isinstance(value, Corpus) for value in settings.values()):
        raise ChunkStudioError("A corpus is no setting. Give it as labels= or noise_labels=.")
    return settings_text(settings)


def ends_of(ends: str | Iterable[float | None] | None) -> str:
    """An axis's range as ``LOW:HIGH``."""
    if isinstance(ends, str | Real):
        return str(ends)
    return ":" if ends is None else ":".join("" if end is None else str(end) for end in ends)


def _shown(value: object) -> str:
    return repr(value) if len(repr(value)) < 40 else f"a {type(value).__name__}"
