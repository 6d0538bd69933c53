"""A study as data: the corpora, the parsers and the conditions to cross them with."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.version import VERSION
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.experiments.conditions import Corpora
from chunkstudio.experiments.runs import NO_NOISE, Run
from chunkstudio.models.registry import ModelSpec
from chunkstudio.noise.noisy import NoiseSettings
from chunkstudio.noise.registry import DEFAULT_SETTINGS, check_rate, noise_name

MAX_RUNS = 100_000


@dataclass(frozen=True)
class Plan:
    """Every parser under every noise model, rate, share and seed. An instance is always valid.

    A mix trains on `train` and a share of `added`; a learning curve, on a share of `train`.
    """

    train: Corpus
    test: Corpus
    parsers: Sequence[ModelSpec | str]
    noises: Sequence[str] = ()
    rates: Sequence[float] = (0,)
    # Each point is run with the seeds 1, 2 and so on, up to this.
    seeds: int = 1
    added: Corpus | None = None
    shares: Sequence[float] = (100,)
    drop_interjections: bool = False
    # If above 0, each run is also scored on this percentage of its training sentences.
    held_out: float = 0
    noise_settings: NoiseSettings = DEFAULT_SETTINGS

    def __post_init__(self) -> None:
        for corpus in self.corpora:
            if corpus is not None and not len(corpus.column("chunk")):
                raise ChunkStudioError(f"{corpus.name} has no sentences.")
        self._check_axes()
        size = len(self._specs) * len(self._noises) * len(self.rates) * len(self.shares)
        if size * self.seeds > MAX_RUNS:
            raise ChunkStudioError(
                f"That makes {size * self.seeds:,} runs, and a sweep can have {MAX_RUNS:,}."
            )

    def _check_axes(self) -> None:
        for chosen, what in ((self.parsers, "parser"), (self.rates, "rate"), (self.shares, "size")):
            if not len(chosen):
                raise ChunkStudioError(f"Choose at least one {what}.")
        for rate in self.rates:
            check_rate(rate)
        if any(self.rates) and not self.noises:
            raise ChunkStudioError("Choose a noise model for the rates to apply to.")
        if self.seeds < 1:
            raise ChunkStudioError(f"A point needs at least one seed, not {self.seeds}.")
        for share in self.shares:
            if not 0 <= share <= 100:
                raise ChunkStudioError(f"A share is a percentage from 0 to 100, not {share:g}.")
        if self.added is None and 0 in self.shares:
            raise ChunkStudioError("A share of 0 leaves nothing to train on.")
        if not 0 <= self.held_out < 100:
            raise ChunkStudioError(
                f"The held-out share is a percentage below 100, not {self.held_out:g}."
            )

    @property
    def corpora(self) -> Corpora:
        return Corpora(self.train, self.added, self.test)

    @property
    def _specs(self) -> list[ModelSpec]:
        return [ModelSpec.parse(str(parser)) for parser in self.parsers]

    @property
    def _noises(self) -> list[str]:
        return [noise_name(noise) for noise in self.noises] or [NO_NOISE]

    def runs(self) -> list[Run]:
        """The distinct runs, seed by seed, so that whole curves appear before their spread."""
        common = Run(
            parser="",
            train=self.train.name,
            added="" if self.added is None else self.added.name,
            test=self.test.name,
            drop_interjections=self.drop_interjections,
            held_out=float(self.held_out),
            noise_settings=self.noise_settings.changed(),
            train_fingerprint=self.train.fingerprint,
            added_fingerprint="" if self.added is None else self.added.fingerprint,
            test_fingerprint=self.test.fingerprint,
            version=VERSION,
        )
        seeds = range(1, self.seeds + 1)
        points = itertools.product(seeds, self._noises, self.shares, self.rates, self._specs)
        return [
            replace(
                common,
                parser=spec.name,
                settings=spec.given,
                noise=noise,
                rate=float(rate),
                share=float(share),
                seed=seed,
            )
            for seed, noise, share, rate, spec in dict.fromkeys(points)
        ]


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


def given_rates(text: str | None, noises: Sequence[str]) -> list[float]:
    """With none given, a noise model is tried over its whole range."""
    return parse_rates(("0:100:25" if noises else "0") if text is None else text)


def even_shares(steps: int, *, from_zero: bool) -> list[float]:
    """Shares that reach 100 in equal steps: a mix starts from 0, a learning curve above it."""
    if not 1 <= steps <= 1000:
        raise ChunkStudioError(f"The number of steps must be from 1 to 1000, not {steps}.")
    return [round(100 * step / steps, 4) for step in range(not from_zero, steps + 1)]


def vary(parsers: Iterable[ModelSpec | str], variation: str) -> list[ModelSpec]:
    """Given ``k=1,3,5``, put one parser for each value in place of each that has the setting."""
    key, _, listed = variation.partition("=")
    name = key.strip().lower().replace("-", "_")
    values = listed.replace(",", " ").split()
    if not values:
        raise ChunkStudioError(f"Write the setting to vary as k=1,3,5, not {variation!r}.")
    specs = [ModelSpec.parse(str(parser)) for parser in parsers]
    having = [s for s in specs if any(each.name == name for each in s.settings.describe())]
    if not having:
        raise ChunkStudioError(f"None of the parsers has a setting called {name!r}.")
    varied: list[ModelSpec] = []
    for spec in specs:
        given = [f"{spec.given},{name}={value}" for value in values]
        varied += [ModelSpec.parse(f"{spec.name}:{g}") for g in given] if spec in having else [spec]
    return varied
