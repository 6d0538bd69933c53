"""What leaves the workspace: the tagged text, the tagger, the lexicon, and chunks."""

from collections.abc import Callable

from chunkstudio.adaptation.lists import write_lexicon
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.gui.adapt.session import Session
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.transfer.exporting import export_corpus
from chunkstudio.gui.widgets.controls import choice, hint
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.file_dialogs import TABLE_FILES, ask_save_path
from chunkstudio.gui.widgets.layout import MARGIN, column, form
from chunkstudio.models.registry import MODEL_NAMES, ModelSpec
from chunkstudio.models.storage import MODEL_SUFFIX, save_model
from chunkstudio.models.trained import train_model


def export_text(session: Session) -> None:
    _with_tagged(session, lambda tagged: export_corpus(session.studio, tagged))


def keep_text(session: Session) -> None:
    _with_tagged(session, session.studio.keep_corpus)


def chunk_text(session: Session) -> None:
    _with_tagged(session, lambda tagged: ChunkDialog(session.studio, tagged).open())


def export_tagger(session: Session) -> None:
    studio, adapter, answers = session.studio, session.required(), session.answers
    filters = f"ChunkStudio models (*{MODEL_SUFFIX})"
    if path := ask_save_path(studio.window, "Export tagger", f"tagger{MODEL_SUFFIX}", filters):
        studio.write_file(path, lambda: save_model(adapter.tagger(answers), path))


def export_lexicon(session: Session) -> None:
    if not (answers := session.given):
        raise ChunkStudioError("There are no answers to export yet.")
    if path := ask_save_path(session.studio.window, "Export answers", "lexicon.tsv", TABLE_FILES):
        write_lexicon(answers, path)
        session.studio.announce_saved(path)


class ChunkDialog(TaskDialog):
    def __init__(self, studio: Studio, tagged: Corpus) -> None:
        corpora = studio.project.corpora
        teachers = [name for name, corpus in corpora.items() if corpus.chunks is not None]
        if not teachers:
            raise ChunkStudioError(
                "Open a corpus with chunks first, for the chunker to learn from."
            )
        super().__init__(studio, f"Chunk {tagged.name}", "Chunk", self._chunk)
        self._tagged = tagged
        self._teacher = choice(sorted(teachers, key=lambda name: -corpora[name].token_count))
        self._model = choice(MODEL_NAMES)
        self._model.setCurrentText("crf")
        explanation = hint("A chunker is trained, and labels the text by its new POS tags.")
        choices = form(("Train on", self._teacher), ("Model", self._model))
        self.setLayout(column(explanation, choices, self.button_row(), margin=MARGIN, gap=MARGIN))
        self.setMinimumWidth(380)

    def _chunk(self) -> None:
        studio, tagged = self.studio, self._tagged
        teacher = studio.project.corpora[self._teacher.currentText()]
        spec = ModelSpec(self._model.currentText())

        def chunk(progress: Progress) -> Corpus:
            chunker = train_model(spec, teacher, progress=progress.part(0, 0.9))
            chunked = chunker.label(tagged, progress.part(0.9, 1))
            return chunked.renamed(f"{tagged.name} and chunked")

        self.accept()
        studio.jobs.start(
            "adapt: chunk",
            f"Training {spec}",
            chunk,
            lambda chunked: studio.show_sentence(studio.add_corpus(chunked)),
        )


def _with_tagged(session: Session, then: Callable[[Corpus], object]) -> None:
    """Tag all of the target, with any part that was held out, and its words as written."""
    adapter, answers = session.required(), session.answers
    assert session.inputs is not None
    target = session.inputs.target
    session.studio.jobs.start(
        "adapt: tag",
        f"Tagging {target.name}",
        lambda progress: adapter.tagger(answers).label(target, progress),
        lambda tagged: then(tagged.renamed(f"{target.name} tagged")),
    )
