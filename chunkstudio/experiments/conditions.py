"""The data of a run: which sentences, cleaned or not, and with what noise."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import NamedTuple

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.interjections import without_interjections
from chunkstudio.corpus.sampling import sample_corpus, split_corpus
from chunkstudio.experiments.corpora import Corpora
from chunkstudio.experiments.runs import Run
from chunkstudio.noise.noisy import NoiseSettings
from chunkstudio.noise.pairing import OTHER_LABELS
from chunkstudio.noise.registry import NO_NOISE, apply_noise


class Split(NamedTuple):
    """What a model trains on and is scored on. Tokens are counted before noise."""

    train: Corpus
    test: Corpus
    train_tokens: int
    added_tokens: int


@dataclass(frozen=True)
class Condition:
    """How to make the split from the corpora. It is small, since it travels with each batch."""

    noise: str
    rate: float
    seed: int
    share: float
    drop_interjections: bool
    noise_settings: str
    # If above 0, this percentage of the training sentences takes the place of the test corpus.
    held_out: float = 0.0
    noise_in: str = "train"

    @classmethod
    def of(cls, run: Run) -> "Condition":
        drawn = run.seed, run.share, run.drop_interjections, run.noise_settings
        condition = cls(run.noise, run.rate, *drawn, noise_in=run.noise_in)
        # At rate 0 every noise model gives the clean corpus, so those runs share their work.
        return condition if run.rate else condition.clean

    @property
    def clean(self) -> "Condition":
        return replace(self, noise=NO_NOISE, rate=0.0, noise_in="train")

    @property
    def training(self) -> "Condition":
        """Equal for conditions that differ in their test data alone, which one fit serves."""
        return self.clean if self.noise_in == "test" else self

    def split(self, corpora: Corpora) -> Split:
        base, sampled = (
            (None, corpora.train) if corpora.added is None else (corpora.train, corpora.added)
        )
        if self.share < 100:
            wanted = max(round(len(sampled) * self.share / 100), 1)
            sampled = (
                sample_corpus(sampled, wanted, self.seed) if self.share else sampled.select([])
            )
        parts = [part for part in (base, sampled) if part is not None and len(part)]
        if self.drop_interjections:
            parts = [without_interjections(part, corpora.layer) for part in parts]
        clean = Corpus.concatenate(parts, corpora.train.name) if parts[1:] else parts[0]
        tokens = clean.token_count, sum(part.token_count for part in parts[1:])

        test = corpora.test
        if self.held_out:
            # Held-out sentences get noise if the test corpus does.
            clean, test = split_corpus(clean, 1 - self.held_out / 100, self.seed)

        def prepared(corpus: Corpus, part: str) -> Corpus:
            if self.noise == NO_NOISE or self.noise_in not in (part, "both"):
                return corpus.without_layer(OTHER_LABELS)
            noise = self.noise, self.rate, self.seed, NoiseSettings.parse(self.noise_settings)
            noisy = apply_noise(corpus, *noise, corpora.layer, pair=clean).corpus
            return noisy.labelled(corpora.layer)  # A plug-in may take sentences' labels away.

        return Split(prepared(clean, "train"), prepared(test, "test"), *tokens)


class Splits:
    """The splits of some corpora. The latest are kept, since a condition's runs come together."""

    def __init__(self, corpora: Corpora, kept: int = 2) -> None:
        self.layer, self.plugins = corpora.layer, corpora.plugins
        self.of = lru_cache(maxsize=kept)(partial(Condition.split, corpora=corpora))
