"""Labelling a corpus with a trained model, and scoring such labels against gold ones."""

from dataclasses import dataclass, replace
from pathlib import Path

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import POS, UPOS, XPOS, Kind, layer_title
from chunkstudio.formats.columns.predictions import prediction_losses, write_predictions
from chunkstudio.formats.registry import format_with_suffix
from chunkstudio.formats.suffixes import plain_suffix
from chunkstudio.models.trained import TrainedModel


@dataclass(frozen=True)
class Predictor:
    """A model and, if it labels spans, perhaps a tagger to give it the POS tags that it goes by."""

    model: TrainedModel
    tagger: TrainedModel | None = None

    def __post_init__(self) -> None:
        if self.tagger is None:
            return
        if self.model.kind is Kind.TAGS:
            raise ChunkStudioError(
                "A tagger supplies POS tags to a model of spans, and this model tags."
            )
        if self.tagger.kind is not Kind.TAGS:
            raise ChunkStudioError(
                f"The tagger is a model of {self.tagger.layer} spans. Train one on POS tags",
                option="`train --layer pos`",
            )

    def label(self, corpus: Corpus, progress: Progress = SILENT) -> Corpus:
        """The corpus with each model's labels as predicted in its layer, added or replaced."""
        if self.tagger is None:
            self._check_tagged(corpus)
            labelled, name = self.model.label(corpus, progress), self.model.layer
            is_pos = self.model.kind is Kind.TAGS and name.lower() in (UPOS, XPOS)
            return _as_pos(labelled, name) if is_pos else labelled
        tagged = _as_pos(self.tagger.label(corpus, progress.quiet()), self.tagger.layer)
        tags = tagged.layer(self.tagger.layer)
        # The model goes by the tagger's tags, though another layer may be the corpus's `pos`.
        labelled = self.model.label(tagged.with_column(POS, tags.column), progress)
        return tagged.with_layer(labelled.layer(self.model.layer))

    def with_encoder_from(self, name: str, progress: Progress = SILENT) -> "Predictor":
        """The models with their encoder taken from this folder or hub name. It may download."""
        if not any(each and each.encoder for each in (self.model, self.tagger)):
            raise ChunkStudioError(f"This model, {self.model.spec}, uses no encoder.")
        tagger = self.tagger and self.tagger.with_encoder_from(name, progress)
        return Predictor(self.model.with_encoder_from(name, progress), tagger)

    def has_gold(self, corpus: Corpus) -> bool:
        """Whether labelling the corpus would replace labels of its own."""
        layer = corpus.find_layer(self.model.layer)
        return layer is not None and bool(layer.labelled.any())

    def write_beside_gold(
        self,
        corpus: Corpus,
        path: Path,
        file_format: str | None = None,
        encoding: str | None = None,
        progress: Progress = SILENT,
    ) -> list[str]:
        """Write columns that end in the gold and the predicted label. Gives what they lose."""
        name = self.model.layer
        title = layer_title(corpus.layer(name).name)
        if (file_format or format_with_suffix(plain_suffix(path)) or "conll").lower() != "conll":
            raise ChunkStudioError(
                f"{corpus.name} has {title} labels, and only CoNLL columns can hold predictions "
                "beside them. Name a .conll or .txt file, or put them in the labels' place",
                option="--replace",
            )
        # Columns cannot say that a sentence has no gold labels, so it would be scored as all O.
        gold = corpus.labelled(name)
        labelled = self.label(gold, progress)
        with_gold = labelled.with_layer(gold.layer(name))
        write_predictions(with_gold, name, labelled.column(name), path, encoding)
        return prediction_losses(corpus, name)

    def _check_tagged(self, corpus: Corpus) -> None:
        tags = corpus.find_layer(POS)
        if self.model.needs_pos and (tags is None or (len(corpus) and not tags.labelled.any())):
            raise ChunkStudioError(
                f"This model goes by POS tags, and {corpus.name} has none. Train it to ignore "
                "them, or tag the text first",
                option="`train --ignore-pos` or `predict --tagger MODEL_FILE`",
            )


def _as_pos(corpus: Corpus, layer: str) -> Corpus:
    """The corpus with this layer as its ``pos``, unless it has one."""
    if corpus.find_layer(POS) is not None:
        return corpus
    return corpus.with_layer(replace(corpus.layer(layer), alias=POS))
