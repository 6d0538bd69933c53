"""Settings as frozen dataclasses, from which forms and ``key=value`` options derive."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from chunkstudio.base.errors import ChunkStudioError

Value = bool | int | float | str

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Setting:
    """One field of a `Settings` class. Its type is that of its default."""

    name: str
    default: Value
    help: str
    minimum: float = -math.inf
    maximum: float = math.inf
    choices: tuple[str, ...] = ()

    def parse(self, text: str) -> Value:
        text = text.strip()
        try:
            if isinstance(self.default, bool):
                return _TRUTH[text.lower()]
            return type(self.default)(text.lower() if self.choices else text)
        except (KeyError, ValueError):
            raise self._refusal(text) from None

    def check(self, value: Value) -> None:
        if isinstance(value, str):
            allowed = isinstance(self.default, str) and (not self.choices or value in self.choices)
        else:
            allowed = self.minimum <= value <= self.maximum and abs(value) != math.inf
        if not allowed:
            raise self._refusal(value)

    def _refusal(self, value: Value) -> ChunkStudioError:
        if self.choices:
            wanted = f"one of {', '.join(self.choices)}"
        elif isinstance(self.default, bool):
            wanted = "true or false"
        else:
            wanted = "a whole number" if isinstance(self.default, int) else "a number"
            if math.isfinite(self.maximum):
                wanted += f" from {self.minimum:g} to {self.maximum:g}"
            elif math.isfinite(self.minimum):
                wanted += f" of at least {self.minimum:g}"
        return ChunkStudioError(f"The setting {self.name} must be {wanted}, not {value!r}.")


def setting(
    default: Value,
    help: str,  # noqa: A002 - the name that argparse and typer use
    *,
    minimum: float = -math.inf,
    maximum: float = math.inf,
    choices: tuple[str, ...] = (),
) -> Any:
    """Declare a field: ``k: int = setting(3, "Nearest distances that vote.", minimum=1)``."""
    metadata = {"help": help, "minimum": minimum, "maximum": maximum, "choices": choices}
    return dataclasses.field(default=default, metadata=metadata)


@dataclass(frozen=True)
class Settings:
    """The base of every settings class. An instance is always valid."""

    def __post_init__(self) -> None:
        for described in self.describe():
            described.check(getattr(self, described.name))

    @classmethod
    def describe(cls) -> list[Setting]:
        fields: tuple[Any, ...] = dataclasses.fields(cls)
        return [Setting(field.name, field.default, **field.metadata) for field in fields]

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read ``key=value,key=value``. Keys that are left out keep their defaults."""
        return cls(**cls.parse_given(text))

    @classmethod
    def parse_given(cls, text: str) -> dict[str, Value]:
        known = {described.name: described for described in cls.describe()}
        given: dict[str, Value] = {}
        for pair in filter(str.strip, text.split(",")):
            key, equals, value = pair.partition("=")
            name = key.strip().lower().replace("-", "_")
            if not equals:
                raise ChunkStudioError(f"Write a setting as key=value, not {pair.strip()!r}.")
            if name not in known:
                offer = f"Choose from {', '.join(known)}." if known else "There are none to set."
                raise ChunkStudioError(f"Unknown setting {name!r}. {offer}")
            if name in given:
                raise ChunkStudioError(f"The setting {name} is given twice.")
            given[name] = known[name].parse(value)
        return given

    def changed(self) -> str:
        """The settings that differ from their defaults, in the form that `parse` reads."""
        values = {each: getattr(self, each.name) for each in self.describe()}
        return settings_text({s.name: value for s, value in values.items() if value != s.default})


def settings_text(values: Mapping[str, Value]) -> str:
    return ",".join(
        f"{name}={str(value).lower() if isinstance(value, bool) else value}"
        for name, value in values.items()
    )
