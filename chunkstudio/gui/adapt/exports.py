"""What leaves the workspace: the tagged text, with or without spans, the tagger and the lexicon."""

from collections.abc import Callable
from functools import partial

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind
from chunkstudio.gui.adapt.runner import Runner
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.transfer.exporting import export_corpus
from chunkstudio.gui.widgets.controls import choice, hint
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.file_dialogs import TABLE_FILES, ask_save_path
from chunkstudio.gui.widgets.layout import MARGIN, column, form
from chunkstudio.models.registry import MODEL_NAMES, ModelSpec
from chunkstudio.models.storage import MODEL_SUFFIX, save_model
from chunkstudio.tasks.adapting.tagging import label_spans


def export_text(runner: Runner) -> None:
    _with_tagged(runner, partial(export_corpus, runner.studio))


def keep_text(runner: Runner) -> None:
    _with_tagged(runner, runner.studio.keep_corpus)


def label_text(runner: Runner) -> None:
    _with_tagged(runner, lambda tagged: SpansDialog(runner.studio, tagged).open())


def export_tagger(runner: Runner) -> None:
    studio, loop = runner.studio, runner.adaptation.required_loop()
    answers, filters = loop.answers, f"ChunkStudio models (*{MODEL_SUFFIX})"
    if path := ask_save_path(studio.window, "Export tagger", f"tagger{MODEL_SUFFIX}", filters):
        studio.write_file(path, lambda: save_model(loop.adapter.tagger(answers), path))


def export_lexicon(runner: Runner) -> None:
    write = runner.adaptation.exporting_answers()
    if path := ask_save_path(runner.studio.window, "Export answers", "lexicon.tsv", TABLE_FILES):
        write(path)
        runner.studio.announce_saved(path)


class SpansDialog(TaskDialog):
    def __init__(self, studio: Studio, tagged: Corpus) -> None:
        largest_first = sorted(studio.project.corpora.values(), key=lambda x: -x.token_count)
        self._layers = [
            (corpus, layer.name)
            for corpus in largest_first
            for layer in corpus.layers_of(Kind.SPANS)
            if layer.labelled.any()
        ]
        if not self._layers:
            raise ChunkStudioError("Open a corpus with spans first, for a model to learn from.")
        super().__init__(studio, f"Label spans of {tagged.name}", "Label", self._label)
        self._tagged = tagged
        self.training = choice([f"{corpus.name}: {layer}" for corpus, layer in self._layers])
        self.model = choice(MODEL_NAMES)
        self.model.setCurrentText("crf")
        explanation = hint("A model learns the layer, and labels the text by its new POS tags.")
        choices = form(("Train on", self.training), ("Model", self.model))
        self.setLayout(column(explanation, choices, self.button_row(), margin=MARGIN, gap=MARGIN))
        self.setMinimumWidth(380)

    def _label(self) -> None:
        studio, spec = self.studio, ModelSpec(self.model.currentText())
        training, layer = self._layers[self.training.currentIndex()]
        self.accept()
        studio.jobs.start(
            "adapt: label spans",
            f"Training {spec}",
            partial(label_spans, self._tagged, training, layer, spec),
            lambda labelled: _show(studio, labelled, layer),
        )


def _show(studio: Studio, labelled: Corpus, layer: str) -> None:
    name = studio.add_corpus(labelled)
    studio.set_layer(name, layer)
    studio.show_sentence(name)


def _with_tagged(runner: Runner, then: Callable[[Corpus], object]) -> None:
    tagging = runner.adaptation.tagging()
    runner.studio.jobs.start("adapt: tag", "Tagging", tagging, lambda tagged: then(tagged.corpus))
