"""The training data of a run: which sentences, cleaned or not, and with what noise."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.sampling import sample_corpus, split_corpus
from chunkstudio.corpus.spans import repaired, split_label
from chunkstudio.experiments.runs import NO_NOISE, Run
from chunkstudio.noise.noisy import NoiseSettings
from chunkstudio.noise.registry import apply_noise

_INTERJECTION_CHUNK = "INTJ"
_INTERJECTION_TAGS = ("UH", "INTJ")


class Corpora(NamedTuple):
    train: Corpus
    added: Corpus | None
    test: Corpus


class Material(NamedTuple):
    """What a parser trains on and is scored on. Tokens are counted before noise."""

    train: Corpus
    test: Corpus
    train_tokens: int
    added_tokens: int


@dataclass(frozen=True)
class Condition:
    """How to make the material from the corpora. It is small, since it travels with each task."""

    noise: str
    rate: float
    seed: int
    share: float
    drop_interjections: bool
    noise_settings: str
    # If above 0, this percentage of the training sentences takes the place of the test corpus.
    held_out: float = 0.0

    @classmethod
    def of(cls, run: Run) -> "Condition":
        # At rate 0 every noise model gives the clean corpus, so those runs share their work.
        noise = run.noise if run.rate else NO_NOISE
        return cls(noise, run.rate, run.seed, run.share, run.drop_interjections, run.noise_settings)

    def material(self, corpora: Corpora) -> Material:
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
            parts = [without_interjections(part) for part in parts]
        clean = Corpus.concatenate(parts, corpora.train.name) if parts[1:] else parts[0]
        tokens = clean.token_count, sum(part.token_count for part in parts[1:])

        test = corpora.test
        if self.held_out:
            # Like the test corpus, held-out sentences get no noise.
            clean, test = split_corpus(clean, 1 - self.held_out / 100, self.seed)
        if self.noise == NO_NOISE:
            return Material(clean, test, *tokens)
        settings = NoiseSettings.parse(self.noise_settings)
        noisy = apply_noise(clean, self.noise, self.rate, self.seed, settings)
        return Material(noisy.corpus, test, *tokens)


def without_interjections(corpus: Corpus) -> Corpus:
    """The corpus without the words that are in an INTJ chunk or are tagged as interjections."""
    labels = corpus.column("chunk")
    dropped = labels.where(lambda label: split_label(label)[1] == _INTERJECTION_CHUNK)
    if corpus.pos is not None:
        dropped |= corpus.pos.where(_INTERJECTION_TAGS.__contains__)
    if dropped.all():
        raise ChunkStudioError(f"{corpus.name} has nothing but interjections.")
    # A chunk that loses its first word opens at its next one, and does not join the chunk before.
    labels = repaired(labels, corpus.offsets)
    opens = labels.where(lambda label: split_label(label)[0] == "B")
    chunk_numbers = np.cumsum(opens)[~dropped]
    kept = corpus.with_column("chunk", labels).keep_tokens(~dropped)
    labels = kept.column("chunk")
    firsts = np.flatnonzero(np.diff(chunk_numbers, prepend=0))
    opened = labels.take(firsts).map(lambda label: "B" + label[1:] if label[0] == "I" else label)
    return kept.with_column("chunk", labels.with_strings(firsts, opened.strings()))
