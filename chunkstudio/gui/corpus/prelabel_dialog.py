"""Labelling a corpus with a model: one from a file, or one trained on the spot."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QRadioButton

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.gui.corpus.editor import Editor
from chunkstudio.gui.widgets.controls import choice, hint, layer_choice, titled_choice
from chunkstudio.gui.widgets.corpus_picker import CorpusPicker
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.file_dialogs import ANY_FILE, ask_open_path
from chunkstudio.gui.widgets.layout import MARGIN, STRETCH, column, form, holder
from chunkstudio.models.registry import MODEL_NAMES, ModelSpec
from chunkstudio.models.storage import MODEL_SUFFIX, load_model
from chunkstudio.models.trained import TrainedModel
from chunkstudio.project.editing.prelabelling import prelabel
from chunkstudio.tasks.prelabelling import model_labels, train_for

_DESTINATIONS = {
    "blank": "Sentences that have no labels yet",
    "all": "Every sentence, replacing its labels",
    "copy": "A copy of the corpus, to compare",
}


class PrelabelDialog(TaskDialog):
    """`compare` is given the name of the copy, if the labels go to one."""

    def __init__(self, editor: Editor, corpus: Corpus, compare: Callable[[str], object]) -> None:
        super().__init__(editor.studio, f"Pre-label {corpus.name}", "Pre-label", self._start)
        self._editor, self._corpus, self._compare = editor, corpus, compare
        self._train = QRadioButton("Train a model now")
        self._train.setChecked(True)
        self._layer = layer_choice()
        self._source = CorpusPicker(self.studio, hints=("train", "source"))
        self._model = choice(MODEL_NAMES)
        self._model.setCurrentText("crf")
        self._destination = titled_choice(_DESTINATIONS)
        training = holder(
            form(("Layer", self._layer), ("Learn from", self._source), ("Model", self._model))
        )
        training.setContentsMargins(24, 0, 0, 0)
        self.setLayout(
            column(
                *(self._train, training, QRadioButton("Use a model file, which I choose next")),
                form(("Put the labels in", self._destination)),
                hint("From the corpus itself, a model learns the sentences you have labelled."),
                *(STRETCH, self.button_row()),
                margin=MARGIN,
            )
        )
        self.resize(500, 0)
        self._train.toggled.connect(training.setEnabled)
        self._layer.currentIndexChanged.connect(self._suggest_destination)
        self._suggest_destination()

    def _suggest_destination(self) -> None:
        layer = self._corpus.find_layer(self._layer.currentData())
        finished = layer is not None and layer.labelled.mean() > 0.9
        self._destination.setCurrentIndex(
            self._destination.findData("copy" if finished else "blank")
        )

    def _start(self) -> None:
        path: Path | None = None
        if not self._train.isChecked():
            path = ask_open_path(self, "Open a model", f"Models (*{MODEL_SUFFIX});;{ANY_FILE}")
            if path is None:
                return
        # The dialog is gone by the time the job ends.
        editor, corpus, compare = self._editor, self._corpus, self._compare
        spec, source = ModelSpec(self._model.currentText()), self._source.required()
        layer: str = self._layer.currentData()
        destination = self._destination.currentData()

        def work(progress: Progress) -> tuple[TrainedModel, Corpus]:
            if path is None:
                trained = train_for(corpus, spec, source, layer, progress.part(0, 0.8))
            else:
                trained = load_model(path)
            return trained, model_labels(trained, corpus, progress.part(0.8, 1))

        def finish(outcome: tuple[TrainedModel, Corpus]) -> None:
            trained, predicted = outcome
            if destination == "copy":
                copy = predicted.renamed(f"{corpus.name}, by {trained.spec.name}")
                compare(editor.studio.project.add_corpus(copy))
            else:
                _take_labels(editor, corpus, predicted, trained, overwrite=destination == "all")

        self.accept()
        self.studio.jobs.start("pre-label", f"Pre-labelling {corpus.name}", work, finish)


def _take_labels(
    editor: Editor, before: Corpus, predicted: Corpus, trained: TrainedModel, *, overwrite: bool
) -> None:
    corpus = editor.studio.project.corpora.get(before.name)
    if corpus is None:
        raise ChunkStudioError(f"{before.name} was renamed or removed while the model ran.")
    edit = prelabel(
        corpus, before, predicted.layer(trained.layer), trained.spec.name, overwrite=overwrite
    )
    editor.apply(corpus.name, edit)
    old, new = corpus.find_layer(trained.layer), edit.apply(corpus).find_layer(trained.layer)
    changed = 0
    if new is not None:
        same = old.column.matches(new.column) if old else new.column.where(new.kind.blank.__eq__)
        changed = int((~same).sum())
    editor.studio.inform(f"Labels changed by {trained.spec.name}: {changed:,}.")
