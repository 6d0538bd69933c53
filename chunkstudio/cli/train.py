"""``chunkstudio train``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.cli.options import Layer, Reading, check_output
from chunkstudio.cli.terminal import progress_bar, remark
from chunkstudio.corpus.layer import layer_title
from chunkstudio.models.crf.robust import Robust
from chunkstudio.models.registry import MODEL_NAMES, ModelSpec
from chunkstudio.models.storage import MODEL_SUFFIX, save_model
from chunkstudio.models.trained import train_model


def train(
    source: Annotated[Path, Argument(metavar="CORPUS", help="The labelled corpus to learn from.")],
    model: Annotated[
        str, Option(help=f"One of {', '.join(MODEL_NAMES)}, with any settings as mbl:k=5.")
    ],
    out: Annotated[Path, Option(metavar="FILE", help=f"The model file, as in my{MODEL_SUFFIX}.")],
    reading: Reading,
    layer: Layer = "chunk",
    ignore_pos: Annotated[
        bool, Option("--ignore-pos", help="Make a chunker that needs no POS tags.")
    ] = False,
    seed: Annotated[int, Option(help="For the models that shuffle their data.")] = 1,
) -> None:
    """Train a chunker or a POS tagger, and save it."""
    spec = ModelSpec.parse(model)
    check_output(out, [source])
    corpus = reading.read(source)
    if layer == "chunk" and corpus.chunks is None and corpus.pos is not None:
        raise ChunkStudioError(f"{source} has no chunk layer. For a tagger, add --layer pos.")
    if layer == "chunk" and ignore_pos:
        corpus = corpus.without_layer("pos")
    with progress_bar(f"Training {spec}") as progress:
        trained = train_model(spec, corpus, layer, seed, progress)
    save_model(trained, out)
    remark(f"Trained {spec} on the {layer_title(layer)} labels of {corpus.token_count:,} tokens.")
    if isinstance(trained.model, Robust):
        remark(trained.model.findings())
