"""The noise models by name, and the one function that the preview and training both call."""

from collections.abc import Callable
from dataclasses import dataclass

from numpy.random import Generator

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.seeds import generator
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import CHUNK
from chunkstudio.noise.annotator import annotator
from chunkstudio.noise.noisy import NoiseSettings, Noisy
from chunkstudio.noise.osborne import filled, repeat, white

# A step draws the same numbers at every chance, so a higher rate adds to the noise of a lower one.
Step = Callable[[Noisy, float, Generator, NoiseSettings], Noisy]

DEFAULT_SETTINGS = NoiseSettings()


@dataclass(frozen=True)
class NoiseModel:
    summary: str
    steps: tuple[Step, ...]


NOISE_MODELS = {
    "white": NoiseModel("Labels are redrawn at random.", (white,)),
    "filled": NoiseModel("A filled pause is put before words.", (filled,)),
    "repeat": NoiseModel("Words before a function word are said twice.", (repeat,)),
    "all": NoiseModel("Repeats, then pauses, then redrawn labels.", (repeat, filled, white)),
    "annotator": NoiseModel(
        "Spans are missed, retyped, split or cut short; tags are swapped.", (annotator,)
    ),
}


def noise_name(text: str) -> str:
    """The registered name for what the user typed."""
    name = text.strip().lower()
    if name not in NOISE_MODELS:
        raise ChunkStudioError(
            f"Unknown noise model {text!r}. Choose from {', '.join(NOISE_MODELS)}."
        )
    return name


def check_rate(rate: float) -> None:
    if not 0 <= rate <= 100:
        raise ChunkStudioError(f"A rate is a percentage from 0 to 100, not {rate:g}.")


def apply_noise(
    corpus: Corpus,
    model: str,
    rate: float,
    seed: int,
    settings: NoiseSettings = DEFAULT_SETTINGS,
    layer: str = CHUNK,
) -> Noisy:
    """Corrupt a layer at a rate in percent. Equal arguments give equal results.

    Its unlabelled sentences keep their blanks. Words that are put in get a label in every layer.
    """
    steps = NOISE_MODELS[noise_name(model)].steps
    check_rate(rate)
    noisy = Noisy.unchanged(corpus, layer)
    for step in steps:
        noisy = step(noisy, rate / 100, generator("noise", step.__name__, seed), settings)
    return noisy.with_changes_unchecked()
