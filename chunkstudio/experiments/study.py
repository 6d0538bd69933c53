"""A study as data: the corpora, the models and the conditions to cross them with."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.version import VERSION
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import CHUNK, Kind, layer_title
from chunkstudio.experiments.corpora import Corpora, fingerprint, studied
from chunkstudio.experiments.runs import NO_NOISE, Run
from chunkstudio.models.registry import ModelSpec
from chunkstudio.noise.noisy import NoiseSettings
from chunkstudio.noise.registry import DEFAULT_SETTINGS, check_rate, noise_name

MAX_RUNS = 100_000


@dataclass(frozen=True, eq=False)
class Study:
    """Every model under every noise model, rate, share and seed. An instance is always valid.

    A mix trains on `train` and a share of `added`; a learning curve, on a share of `train`.
    """

    train: Corpus
    test: Corpus
    models: Sequence[ModelSpec | str]
    noises: Sequence[str] = ()
    rates: Sequence[float] = (0,)
    # Each point is run with the seeds 1, 2 and so on, up to this.
    seeds: int = 1
    added: Corpus | None = None
    shares: Sequence[float] = (100,)
    # With both False and True, every run is made both ways.
    drop_interjections: Sequence[bool] = (False,)
    # If above 0, each run is also scored on this percentage of its training sentences.
    held_out: float = 0
    noise_settings: NoiseSettings = DEFAULT_SETTINGS
    # Its unlabelled sentences are neither trained on nor scored.
    layer: str = CHUNK

    def __post_init__(self) -> None:
        self._check_corpora()
        self._check_axes()
        conditions = len(self._noises) * len(self.rates) * len(self.shares) * self.seeds
        if (size := len(self._specs) * conditions * len(self.drop_interjections)) > MAX_RUNS:
            raise ChunkStudioError(f"That makes {size:,} runs, and a sweep can have {MAX_RUNS:,}.")

    def _check_corpora(self) -> None:
        title = layer_title(self.layer)
        for corpus in (self.train, self.added, self.test):
            if corpus is None:
                continue
            layer = corpus.layer(self.layer)
            if not len(corpus):
                raise ChunkStudioError(f"{corpus.name} has no sentences.")
            if not layer.labelled.any():
                raise ChunkStudioError(f"No sentence of {corpus.name} has {title} labels yet.")
            if layer.kind is not self.kind:
                raise ChunkStudioError(
                    f"The {title} layer holds {self.kind} in {self.train.name}, "
                    f"and {layer.kind} in {corpus.name}."
                )

    def _check_axes(self) -> None:
        for chosen, what in ((self.models, "model"), (self.rates, "rate"), (self.shares, "size")):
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
        train, test = (studied(corpus, self.layer) for corpus in (self.train, self.test))
        added = None if self.added is None else studied(self.added, self.layer)
        return Corpora(train, added, test, self.layer)

    @property
    def kind(self) -> Kind:
        return self.train.layer(self.layer).kind

    @property
    def _specs(self) -> list[ModelSpec]:
        return [ModelSpec.parse(str(model)) for model in self.models]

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
            held_out=float(self.held_out),
            noise_settings=self.noise_settings.changed(),
            train_fingerprint=fingerprint(self.train, self.layer),
            added_fingerprint="" if self.added is None else fingerprint(self.added, self.layer),
            test_fingerprint=fingerprint(self.test, self.layer),
            version=VERSION,
            layer=self.layer,
            layer_kind=self.kind.value,
        )
        seeds = range(1, self.seeds + 1)
        points = itertools.product(
            self.drop_interjections, seeds, self._noises, self.shares, self.rates, self._specs
        )
        return [
            replace(
                common,
                parser=spec.name,
                settings=spec.given,
                noise=noise,
                rate=float(rate),
                share=float(share),
                seed=seed,
                drop_interjections=drop,
            )
            for drop, seed, noise, share, rate, spec in dict.fromkeys(points)
        ]
