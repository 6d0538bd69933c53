"""Putting noise into one layer of a corpus, to look at or to keep."""

from dataclasses import dataclass

from chunkstudio.base.arrays import Ints
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import CHUNK
from chunkstudio.noise.noisy import NoiseSettings, Noisy
from chunkstudio.noise.registry import DEFAULT_SETTINGS, apply_noise
from chunkstudio.tasks.choosing_layers import labelled_layer


@dataclass(frozen=True, eq=False)
class NoisePreview:
    """A noisy corpus, with what it takes to show it under the clean one."""

    noisy: Noisy
    changed_sentences: Ints
    # For each noisy token, its number in the clean corpus. None if no word was put in.
    alignment: Ints | None


@dataclass(frozen=True, eq=False)
class Corruption:
    """What noise to put where. Equal ones give equal results."""

    corpus: Corpus
    model: str = "white"
    # In percent.
    rate: float = 25
    seed: int = 1
    settings: NoiseSettings = DEFAULT_SETTINGS
    layer: str = CHUNK

    def __post_init__(self) -> None:
        object.__setattr__(self, "layer", labelled_layer(self.corpus, self.layer))

    def apply(self) -> Noisy:
        return apply_noise(self.corpus, self.model, self.rate, self.seed, self.settings, self.layer)

    def noisy_copy(self) -> Corpus:
        """Named for its noise, and for the layer too unless that is the main one."""
        is_main = self.corpus.find_layer(self.layer) is self.corpus.main_layer
        where = self.corpus.name if is_main else f"{self.corpus.name} {self.layer}"
        return self.apply().corpus.renamed(f"{where} {self.model} {self.rate:g}")

    def preview(self) -> NoisePreview:
        noisy = self.apply()
        is_longer = noisy.corpus.token_count > self.corpus.token_count
        changed = noisy.corpus.sentences_with(noisy.changes != 0)
        return NoisePreview(noisy, changed, noisy.clean_tokens if is_longer else None)
