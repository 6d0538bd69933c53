"""Labelling the tagged text's spans with a model of another corpus."""

from functools import partial

from PySide6.QtWidgets import QComboBox

from chunkstudio.adaptation.domains import tagset_of
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind, Status
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import choice, hint, label, titled_choice
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.layout import MARGIN, column, form
from chunkstudio.models.registry import MODEL_NAMES, ModelSpec
from chunkstudio.tasks.adapting.tagging import label_spans, unseen_tags

_EXPLANATION = (
    "A model learns the layer, and labels the text by its new POS tags. Of the models, crf and "
    "robust keep interjections apart, even if they learn from news."
)
_READ_AS_TIP = "The training corpus lacks this tag. The model does better with one that it knows."
_MOST_TAGS_OFFERED = 6


class SpansDialog(TaskDialog):
    def __init__(self, studio: Studio, tagged: Corpus) -> None:
        layers = [
            (corpus, layer)
            for corpus in studio.project.corpora.values()
            for layer in corpus.layers_of(Kind.SPANS)
            if layer.labelled.any()
        ]
        if not layers:
            raise ChunkStudioError("Open a corpus with spans first, for a model to learn from.")
        super().__init__(studio, f"Label spans of {tagged.name}", "Label", self._label)
        # The largest comes first, unless a model labelled it.
        layers.sort(
            key=lambda x: (bool((x[1].statuses == Status.PREDICTED).all()), -x[0].token_count)
        )
        self._layers = [(corpus, layer.name) for corpus, layer in layers]
        self._tagged = tagged
        self.training = choice([f"{corpus.name}: {layer}" for corpus, layer in self._layers])
        self.model = choice(MODEL_NAMES)
        self.model.setCurrentText("crf")
        self.read_as: dict[str, QComboBox] = {}
        self._form = form(("Train on", self.training), ("Model", self.model))
        parts = hint(_EXPLANATION), self._form, self.button_row()
        self.setLayout(column(*parts, margin=MARGIN, gap=MARGIN))
        self.setMinimumWidth(420)
        self.training.currentIndexChanged.connect(self._offer_tags)
        self._offer_tags()

    def _offer_tags(self) -> None:
        while self.read_as:
            self._form.removeRow(self.read_as.popitem()[1])
        training, _ = self._layers[self.training.currentIndex()]
        for tag in unseen_tags(self._tagged, training)[:_MOST_TAGS_OFFERED]:
            known = {each: each for each in tagset_of(training)}
            box = self.read_as[tag] = titled_choice(known, "An unknown tag", _READ_AS_TIP)
            box.setAccessibleName(f"Read {tag} as")
            self._form.addRow(label(box.accessibleName()), box)

    def _label(self) -> None:
        studio, spec = self.studio, ModelSpec(self.model.currentText())
        training, layer = self._layers[self.training.currentIndex()]
        read_as = {tag: box.currentData() for tag, box in self.read_as.items() if box.currentData()}
        self.accept()
        studio.jobs.start(
            "adapt: label spans",
            f"Training {spec}",
            partial(label_spans, self._tagged, training, layer, spec, read_as=read_as),
            lambda labelled: _show(studio, labelled, layer),
        )


def _show(studio: Studio, labelled: Corpus, layer: str) -> None:
    name = studio.add_corpus(labelled)
    studio.set_layer(name, layer)
    studio.show_sentence(name)
