"""``chunkstudio noise``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chunkstudio.cli.options import Layer, Reading, Writing
from chunkstudio.cli.terminal import remark
from chunkstudio.noise.noisy import NoiseSettings
from chunkstudio.noise.registry import NOISE_MODELS
from chunkstudio.tasks.adding_noise import Corruption


def noise(
    source: Annotated[Path, Argument(metavar="IN", help="A labelled corpus.")],
    target: Annotated[Path, Argument(metavar="OUT", help="The noisy copy, or - to print it.")],
    writing: Writing,
    reading: Reading,
    model: Annotated[str, Option(help=f"One of {', '.join(NOISE_MODELS)}.")] = Corruption.model,
    rate: Annotated[float, Option(help="In percent.")] = Corruption.rate,
    seed: Annotated[int, Option(help="The same seed gives the same noise.")] = Corruption.seed,
    settings: Annotated[str, Option(help="Such as filler=euh,filler_tag=INTJ.")] = "",
    layer: Layer = Corruption.layer,
) -> None:
    """Write a copy of a corpus with noise in it."""
    writing.check(target, [source])
    corpus = reading.read(source)
    noisy = Corruption(corpus, model, rate, seed, NoiseSettings.parse(settings), layer).apply()
    writing.write(noisy.corpus, target)
    for realised in noisy.realised:
        remark(str(realised))
