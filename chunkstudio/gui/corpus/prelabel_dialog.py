"""Labelling a corpus with a model: one from a file, or one trained on the spot."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QRadioButton

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Status
from chunkstudio.gui.corpus.editor import Editor
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import choice, hint
from chunkstudio.gui.widgets.corpus_picker import CorpusPicker
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.encoder_picker import EncoderPicker, ask_for_source, may_use_encoder
from chunkstudio.gui.widgets.file_dialogs import ANY_FILE, ask_open_path
from chunkstudio.gui.widgets.layer_picker import LayerPicker
from chunkstudio.gui.widgets.layout import MARGIN, STRETCH, column, form, holder
from chunkstudio.models.encoder.source import MissingEncoderError
from chunkstudio.models.registry import MODEL_NAMES, ModelSpec
from chunkstudio.models.storage import MODEL_SUFFIX
from chunkstudio.tasks.editing import prelabelling
from chunkstudio.tasks.editing.prelabelling import ModelToTrain, Prediction

# By the most trusted status whose labels are replaced.
_DESTINATIONS = {
    Status.UNLABELLED: "Unlabelled sentences",
    Status.PREDICTED: "Unlabelled and predicted sentences",
    Status.GIVEN: "All but the checked sentences",
    None: "A copy of the corpus, to compare",
}
_ADVICE = (
    "The new labels are marked as predicted, and checked sentences never change. "
    "From the corpus itself, a model learns the sentences that are given or checked."
)


class PrelabelDialog(TaskDialog):
    """`compare` is given the name of the copy and its new layer, if the labels go to one."""

    def __init__(
        self, editor: Editor, corpus: Corpus, compare: Callable[[str, str], object]
    ) -> None:
        super().__init__(editor.studio, f"Pre-label {corpus.name}", "Pre-label", self._start)
        self._editor, self._corpus, self._compare = editor, corpus, compare
        self._train = QRadioButton("Train a model now")
        self._train.setChecked(True)
        self._source = CorpusPicker(self.studio, hints=())
        self._layer = LayerPicker(self.studio, self._source)
        self._model = choice(MODEL_NAMES)
        self._model.setCurrentText(prelabelling.DEFAULT_MODEL)
        self._encoder = EncoderPicker()
        self._destination = choice(_DESTINATIONS.values())
        self._is_destination_chosen = False
        training = holder(
            form(
                ("Learn from", self._source),
                ("Layer", self._layer),
                ("Model", self._model),
                ("Encoder", self._encoder),
            )
        )
        training.setContentsMargins(24, 0, 0, 0)
        self.setLayout(
            column(
                *(self._train, training, QRadioButton("Use a model file, which I choose next")),
                *(form(("Put the labels in", self._destination)), hint(_ADVICE)),
                *(STRETCH, self.button_row()),
                margin=MARGIN,
            )
        )
        self.resize(520, 0)
        in_hand, corpora = self.studio.layer_of(corpus.name), self.studio.project.corpora.values()
        if suggestion := prelabelling.suggested_source(corpus, in_hand, corpora):
            self._source.pick(suggestion[0].name)
            self._layer.pick(suggestion[1])
        self._train.toggled.connect(training.setEnabled)
        self._train.toggled.connect(self._count)
        self._layer.changed.connect(self._count)
        self._model.currentTextChanged.connect(self._offer_encoder)
        self._destination.activated.connect(self._keep_destination)
        self._count()

    def _offer_encoder(self) -> None:
        self._encoder.setEnabled(ModelSpec(self._model.currentText()).takes_encoder)

    def _keep_destination(self) -> None:
        self._is_destination_chosen = True

    def _count(self) -> None:
        """Say how many sentences each choice takes. A file's layer is not known yet."""
        counts = {
            status: prelabelling.sentences_up_to(self._corpus, self._layer.name, status)
            for status in _DESTINATIONS
            if status is not None
        }
        for place, (status, count) in enumerate(counts.items()):
            suffix = f" ({count:,})" * self._train.isChecked()
            self._destination.setItemText(place, _DESTINATIONS[status] + suffix)
        if not self._is_destination_chosen:
            harmless = (each for each in (Status.UNLABELLED, Status.PREDICTED) if counts[each])
            self._destination.setCurrentIndex(list(_DESTINATIONS).index(next(harmless, None)))

    def _start(self) -> None:
        model: ModelToTrain | Path | None
        if self._train.isChecked():
            source, layer = self._source.required(), self._layer.required()
            model = ModelToTrain(self._model.currentText(), source, layer)
        else:
            model = ask_open_path(self, "Open a model", f"Models (*{MODEL_SUFFIX});;{ANY_FILE}")
        encoder = self._encoder.name if self._encoder.isEnabled() else ""
        if model is None or not may_use_encoder(self, encoder):
            return
        up_to = list(_DESTINATIONS)[self._destination.currentIndex()]
        # The dialog is gone by the time the job ends.
        finish = partial(_take, self._editor, self._compare, up_to)
        self.accept()
        _predict(self.studio, self._corpus, model, finish, encoder)


def _predict(
    studio: Studio,
    corpus: Corpus,
    model: ModelToTrain | Path,
    finish: Callable[[Prediction], object],
    encoder: str,
) -> None:
    def ask_for_encoder(error: ChunkStudioError) -> None:
        if not isinstance(error, MissingEncoderError):
            studio.jobs.failed.emit(error)
        elif source := ask_for_source(studio.window, error.encoder):
            _predict(studio, corpus, model, finish, source)

    work = partial(prelabelling.predict_for, corpus, model, encoder=encoder)
    title = f"Pre-labelling {corpus.name}"
    studio.jobs.start("pre-label", title, work, finish, on_refused=ask_for_encoder)


def _take(
    editor: Editor,
    compare: Callable[[str, str], object],
    up_to: Status | None,
    prediction: Prediction,
) -> None:
    studio, name, layer = editor.studio, prediction.before.name, prediction.layer
    with studio.reporting():
        if up_to is None:
            compare(studio.project.add_corpus(prediction.as_copy()), layer)
            return
        if (corpus := studio.project.corpora.get(name)) is None:
            raise ChunkStudioError(f"{name} was renamed or removed while the model ran.")
        editor.apply(name, prediction.edit(corpus, up_to, studio.project.edits(name)))
        changed = prelabelling.labels_changed(corpus, studio.project.corpora[name], layer)
        studio.inform(f"Labels changed in {layer} by {prediction.model}: {changed:,}.")
