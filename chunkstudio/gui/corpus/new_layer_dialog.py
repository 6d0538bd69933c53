"""Adding a layer to annotate, with its labels."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import hint, titled_choice
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.layout import MARGIN, STRETCH, column, form
from chunkstudio.tasks.editing.labelling import new_layer

_KINDS = {Kind.SPANS.value: "Spans, such as names", Kind.TAGS.value: "A tag for each word"}


class NewLayerDialog(TaskDialog):
    def __init__(
        self, studio: Studio, corpus: Corpus, then: Callable[[], object] = lambda: None
    ) -> None:
        super().__init__(studio, f"What to label in {corpus.name}", "Add the layer", self._add)
        self._corpus, self._then = corpus, then
        self._name, self._kind = (
            QLineEdit("" if corpus.find_layer("ner") else "ner"),
            titled_choice(_KINDS),
        )
        self._labels = QLineEdit(placeholderText="PER, ORG, LOC")
        fields = form(("Labels", self._labels), ("Kind", self._kind), ("Layer", self._name))
        advice = hint("The labels get the keys 1 to 9. You can add more at any time, with L.")
        self.setLayout(column(fields, advice, STRETCH, self.button_row(), margin=MARGIN))
        self.resize(460, 0)
        self._labels.setFocus()

    def _add(self) -> None:
        corpus, kind = self._corpus, Kind(self._kind.currentData())
        edit = new_layer(corpus, self._name.text(), kind, self._labels.text())
        self.studio.project.apply(corpus.name, edit)
        self.accept()
        self.studio.set_layer(corpus.name, self._name.text().strip())
        self._then()
