"""``chunkstudio noise``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chunkstudio.cli.options import Reading, Writing
from chunkstudio.cli.terminal import remark
from chunkstudio.noise.noisy import NoiseSettings
from chunkstudio.noise.registry import NOISE_MODELS, apply_noise


def noise(
    source: Annotated[Path, Argument(metavar="IN", help="A corpus with chunks.")],
    target: Annotated[Path, Argument(metavar="OUT", help="The noisy copy, or - to print it.")],
    writing: Writing,
    reading: Reading,
    model: Annotated[str, Option(help=f"One of {', '.join(NOISE_MODELS)}.")] = "white",
    rate: Annotated[float, Option(help="In percent.")] = 25,
    seed: Annotated[int, Option(help="The same seed gives the same noise.")] = 1,
    settings: Annotated[str, Option(help="Such as filler=euh,filler_tag=INTJ.")] = "",
) -> None:
    """Write a copy of a corpus with noise in it."""
    writing.check(target, [source])
    noisy = apply_noise(reading.read(source), model, rate, seed, NoiseSettings.parse(settings))
    writing.write(noisy.corpus, target)
    for realised in noisy.realised:
        remark(str(realised))
