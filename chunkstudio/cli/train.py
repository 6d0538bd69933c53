"""``chunkstudio train``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chunkstudio.cli.options import Layer, Reading, check_output
from chunkstudio.cli.terminal import progress_bar, remark
from chunkstudio.models.registry import MODEL_NAMES, ModelSpec
from chunkstudio.models.storage import MODEL_SUFFIX, save_model
from chunkstudio.tasks.training import DEFAULT_LAYER, DEFAULT_SEED, train_on_layer, training_report


def train(
    source: Annotated[Path, Argument(metavar="CORPUS", help="The labelled corpus to learn from.")],
    model: Annotated[
        str, Option(help=f"One of {', '.join(MODEL_NAMES)}, with any settings as mbl:k=5.")
    ],
    out: Annotated[Path, Option(metavar="FILE", help=f"The model file, as in my{MODEL_SUFFIX}.")],
    reading: Reading,
    layer: Layer = DEFAULT_LAYER,
    ignore_pos: Annotated[
        bool, Option("--ignore-pos", help="Make a model of spans that needs no POS tags.")
    ] = False,
    seed: Annotated[int, Option(help="For the models that shuffle their data.")] = DEFAULT_SEED,
) -> None:
    """Train a model of one layer, such as chunks, entities or POS tags, and save it."""
    spec = ModelSpec.parse(model)
    check_output(out, [source])
    corpus = reading.read(source)
    with progress_bar(f"Training {spec}") as progress:
        trained = train_on_layer(corpus, spec, layer, progress, ignore_pos=ignore_pos, seed=seed)
    save_model(trained, out)
    for line in training_report(trained, corpus):
        remark(line)
