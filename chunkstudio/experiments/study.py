"""A study as data: the corpora, the models and the conditions to cross them with."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.plugins.plugin import Plugin, Role
from chunkstudio.base.version import VERSION
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import CHUNK, POS, Kind, layer_title
from chunkstudio.experiments.corpora import Corpora, fingerprint, studied
from chunkstudio.experiments.runs import NOISE_IN, Run
from chunkstudio.models.registry import ModelSpec
from chunkstudio.noise.noisy import NoiseSettings
from chunkstudio.noise.pairing import OTHER_LABELS, Labelling
from chunkstudio.noise.registry import (
    DEFAULT_SETTINGS,
    NO_NOISE,
    check_rate,
    needing_labels,
    noise_model,
    noise_name,
)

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
    # Each point is run with these seeds, or with 1, 2 and so on up to this.
    seeds: int | Sequence[int] = 1
    added: Corpus | None = None
    shares: Sequence[float] = (100,)
    # With both False and True, every run is made both ways.
    drop_interjections: Sequence[bool] = (False,)
    # If above 0, each run is also scored on this percentage of its training sentences.
    held_out: float = 0
    noise_settings: NoiseSettings = DEFAULT_SETTINGS
    # Its unlabelled sentences are neither trained on nor scored.
    layer: str = CHUNK
    noise_in: str = "train"
    # Where the noises `real` and `confusion` get their errors.
    noise_labels: Labelling | None = None

    def __post_init__(self) -> None:
        self._check_corpora()
        self._check_axes()
        self._check_noise()
        conditions = len(self._noises) * len(self.rates) * len(self.shares) * len(self._seeds)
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
        if not self._seeds:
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

    def _check_noise(self) -> None:
        if self.noise_in not in NOISE_IN:
            raise ChunkStudioError(f"Noise goes in {', '.join(NOISE_IN)}, not {self.noise_in!r}.")
        if self.noise_in != "train" and not self.noises:
            raise ChunkStudioError(f"Choose a noise model for the {NOISE_IN[self.noise_in]}.")
        if self._paired and self.noise_labels is None:
            raise needing_labels(self._paired[0])
        if self._paired:
            _ = self.corpora  # That finds a labelling of another text.
        if "pos" in self._noises:
            for corpus in self._getting_noise():
                corpus.layer(POS)

    def _getting_noise(self) -> list[Corpus]:
        training = [each for each in (self.train, self.added) if each is not None]
        return {"train": training, "test": [self.test]}.get(self.noise_in, [*training, self.test])

    @cached_property
    def corpora(self) -> Corpora:
        def cut(corpus: Corpus, is_paired: bool) -> Corpus:
            seen = studied(corpus, self.layer)
            if self.noise_labels is None or not (is_paired and self._paired):
                return seen
            paired = self.noise_labels.carried_by(corpus, self.layer).labelled(self.layer)
            return seen.with_layer(paired.layer(OTHER_LABELS))

        # Confusions are counted in the training data, wherever they are made again.
        # Held-out sentences come from it too, and get the noise of the test data.
        in_training = self.noise_in != "test" or "confusion" in self._paired or self.held_out > 0
        in_test = self.noise_in != "train" and "real" in self._paired
        added = None if self.added is None else cut(self.added, in_training)
        train, test = cut(self.train, in_training), cut(self.test, in_test)
        return Corpora(train, added, test, self.layer, tuple(self._plugins.values()))

    @cached_property
    def _plugins(self) -> dict[tuple[Role, str], Plugin]:
        """Fixed once, so that the runs' keys and their code agree though a file is loaded again."""
        used = [spec.kind.plugin for spec in self._specs]
        used += [noise_model(name).plugin for name in self.noises]
        return {(each.role, each.name): each for each in used if each is not None}

    @cached_property
    def _paired(self) -> list[str]:
        return [noise_name(each) for each in self.noises if noise_model(each).is_paired]

    @property
    def _seeds(self) -> Sequence[int]:
        return range(1, self.seeds + 1) if isinstance(self.seeds, int) else self.seeds

    @property
    def kind(self) -> Kind:
        return self.train.layer(self.layer).kind

    @cached_property
    def _specs(self) -> list[ModelSpec]:
        return [ModelSpec.parse(str(model)) for model in self.models]

    @cached_property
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
            noise_settings=self.noise_settings.without_labels().changed(),
            train_fingerprint=fingerprint(self.train, self.layer),
            added_fingerprint="" if self.added is None else fingerprint(self.added, self.layer),
            test_fingerprint=fingerprint(self.test, self.layer),
            version=VERSION,
            layer=self.layer,
            layer_kind=self.kind.value,
            noise_in=self.noise_in,
        )
        by_noise = {noise: self._with_noise(common, noise) for noise in self._noises}
        points = itertools.product(
            self.drop_interjections, self._seeds, self._noises, self.shares, self.rates, self._specs
        )
        return [
            replace(
                by_noise[noise],
                parser=spec.name,
                settings=spec.given,
                model_fingerprint=self._mark(Role.MODEL, spec.name),
                rate=float(rate),
                share=float(share),
                seed=seed,
                drop_interjections=drop,
            )
            for drop, seed, noise, share, rate, spec in dict.fromkeys(points)
        ]

    def _with_noise(self, run: Run, noise: str) -> Run:
        if (other := self.noise_labels) is None or noise not in self._paired:
            return replace(run, noise=noise, noise_fingerprint=self._mark(Role.NOISE, noise))
        return replace(
            run,
            noise=noise,
            noise_labels=other.corpus.name,
            noise_layer=other.layer,
            noise_fingerprint=fingerprint(other.corpus, other.layer),
        )

    def _mark(self, role: Role, name: str) -> str:
        return plugin.fingerprint if (plugin := self._plugins.get((role, name))) else ""
