"""The values along a study's axes, from what people type: rates, shares and settings."""

from collections.abc import Iterable

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.models.registry import ModelSpec
from chunkstudio.noise.registry import check_rate


def parse_rates(text: str) -> list[float]:
    """Read ``0,25,50``, where ``0:100:5`` stands for 0 to 100 in steps of 5."""
    rates: list[float] = []
    for item in text.replace(",", " ").replace(";", " ").replace("%", " ").split():
        try:
            numbers = [float(part) for part in item.split(":")]
        except ValueError:
            numbers = []
        for number in numbers:
            check_rate(number)
        if len(numbers) == 3 and numbers[0] <= numbers[1] and numbers[2] >= 0.01:
            first, last, step = numbers
            count = int(round((last - first) / step, 6)) + 1
            rates += [round(first + index * step, 6) for index in range(count)]
        elif len(numbers) == 1:
            rates += numbers
        else:
            raise ChunkStudioError(f"Write rates as 0,25,50 or as FIRST:LAST:STEP, not {item!r}.")
    return rates


def even_shares(steps: int, *, from_zero: bool) -> list[float]:
    """Shares that reach 100 in equal steps: a mix starts from 0, a learning curve above it."""
    if not 1 <= steps <= 1000:
        raise ChunkStudioError(f"The number of steps must be from 1 to 1000, not {steps}.")
    return [round(100 * step / steps, 4) for step in range(not from_zero, steps + 1)]


def vary(models: Iterable[ModelSpec | str], variation: str) -> list[ModelSpec]:
    """Given ``k=1,3,5``, put one model for each value in place of each that has the setting."""
    key, _, listed = variation.partition("=")
    name = key.strip().lower().replace("-", "_")
    values = listed.replace(",", " ").split()
    if not values:
        raise ChunkStudioError(f"Write the setting to vary as k=1,3,5, not {variation!r}.")
    specs = [ModelSpec.parse(str(model)) for model in models]
    having = [s for s in specs if any(each.name == name for each in s.settings.describe())]
    if not having:
        raise ChunkStudioError(f"None of the models has a setting called {name!r}.")
    varied: list[ModelSpec] = []
    for spec in specs:
        given = [f"{spec.given},{name}={value}" for value in values]
        varied += [ModelSpec.parse(f"{spec.name}:{g}") for g in given] if spec in having else [spec]
    return varied
