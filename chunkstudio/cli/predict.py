"""``chunkstudio predict``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.cli.options import Reading, Writing, tell_losses
from chunkstudio.cli.terminal import progress_bar
from chunkstudio.corpus.layer import layer_title
from chunkstudio.formats.columns.predictions import write_predictions
from chunkstudio.formats.registry import format_with_suffix
from chunkstudio.formats.text_files import plain_suffix
from chunkstudio.formats.writing import source_losses
from chunkstudio.models.storage import load_model
from chunkstudio.models.trained import TrainedModel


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
) -> None:
    """Label a corpus or raw text. Gold labels stay, beside the predicted ones, for `score`."""
    in_place = replace and source.is_file()
    writing.check(target, [model_file, tagger, None if in_place else source])
    trained = load_model(model_file)
    pos_tagger = None if tagger is None else _load_tagger(tagger, trained)
    corpus = reading.read(source)
    beside_gold = corpus.find_layer(trained.layer) is not None and not replace
    named = writing.to or format_with_suffix(plain_suffix(target)) or "conll"
    if beside_gold and named.lower() != "conll":
        raise ChunkStudioError(
            f"{source} has {layer_title(trained.layer)} labels, and only CoNLL columns can hold "
            "predictions beside them. Name a .conll or .txt file, or add --replace."
        )
    if trained.needs_pos and corpus.pos is None and pos_tagger is None:
        raise ChunkStudioError(
            f"{model_file} chunks by POS tags, and {source} has none. Add --tagger MODEL_FILE "
            "(`train --layer pos` makes one), or train the chunker with --ignore-pos."
        )

    with progress_bar("Labelling") as progress:
        if pos_tagger is not None:
            corpus = pos_tagger.label(corpus, progress.quiet())
        labelled = trained.label(corpus, progress)
    if beside_gold:
        tell_losses("predictions", source_losses(corpus))
        predicted = labelled.column(trained.layer)
        write_predictions(corpus, trained.layer, predicted, target, writing.to_encoding)
    else:
        writing.write(labelled, target)


def _load_tagger(path: Path, trained: TrainedModel) -> TrainedModel:
    if trained.layer == "pos":
        raise ChunkStudioError("--tagger supplies POS tags to a chunker, and this model tags.")
    tagger = load_model(path)
    if tagger.layer != "pos":
        raise ChunkStudioError(f"{path} is a chunker. --tagger needs a model of `--layer pos`.")
    return tagger
