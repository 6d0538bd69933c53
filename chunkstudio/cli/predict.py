"""``chunkstudio predict``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chunkstudio.cli.options import Reading, Writing, tell_losses
from chunkstudio.cli.terminal import progress_bar
from chunkstudio.models.storage import load_model
from chunkstudio.tasks.predicting import Predictor


def predict(
    model_file: Annotated[Path, Argument(metavar="MODEL_FILE", help="A file from `train`.")],
    source: Annotated[Path, Argument(metavar="IN", help="A corpus, or raw text.")],
    target: Annotated[Path, Argument(metavar="OUT", help="The labelled copy, or - to print it.")],
    writing: Writing,
    reading: Reading,
    tagger: Annotated[
        Path | None, Option(metavar="MODEL_FILE", help="First tag IN with this POS tagger.")
    ] = None,
    replace: Annotated[
        bool, Option("--replace", help="Put predictions in place of gold labels, not beside them.")
    ] = False,
    encoder: Annotated[
        str | None,
        Option(metavar="NAME", help="The model's encoder: its folder, or its name to download it."),
    ] = None,
) -> None:
    """Label a corpus or raw text. Gold labels stay, beside the predicted ones, for `score`."""
    in_place = replace and source.is_file()
    writing.check(target, [model_file, tagger, None if in_place else source])
    predictor = Predictor(load_model(model_file), None if tagger is None else load_model(tagger))
    if encoder:
        with progress_bar("Finding the encoder") as progress:
            predictor = predictor.with_encoder_from(encoder, progress)
    corpus = reading.read(source)
    if predictor.has_gold(corpus) and not replace:
        with progress_bar("Labelling") as progress:
            losses = predictor.write_beside_gold(
                corpus, target, writing.to, writing.to_encoding, progress
            )
        tell_losses("predictions", losses)
    else:
        with progress_bar("Labelling") as progress:
            labelled = predictor.label(corpus, progress)
        writing.write(labelled, target)
