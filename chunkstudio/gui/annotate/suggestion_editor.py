"""The Corpus editor, working on a suggestion."""

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.gui.annotate.runner import Runner
from chunkstudio.gui.corpus.editor import Editor
from chunkstudio.gui.corpus.target import Target
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.project.edits import Relabelling


class SuggestionEditor(Editor):
    """The first edit checks the sentence: as suggested, but for that edit, and in one step."""

    def __init__(self, view: SentenceView, runner: Runner) -> None:
        super().__init__(view)
        self._runner = runner

    def _target(self) -> Target:
        return super()._target()._replace(corpus=self._runner.required().as_suggested())

    def _relabel(self, corpus: Corpus, edit: Relabelling) -> None:
        session = self._runner.required()
        if edit.layer != session.checks.given.name:
            super()._relabel(corpus, edit)
            return
        bounds = corpus.bounds(self._target().sentence)
        labels = edit.apply(corpus).layer(edit.layer).column.strings(*bounds)
        with self.editing():
            session.check(labels, edit.description)
