"""Opening a corpus: at once, or through a dialog that previews the reading."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QColor, QTextCursor, QTextFormat
from PySide6.QtWidgets import QTextEdit

from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.formats.preview import Preview, preview_corpus
from chunkstudio.formats.reading import read_corpus
from chunkstudio.gui.sentences.tiers import Tier
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.theme import colours
from chunkstudio.gui.transfer.read_form import ReadForm
from chunkstudio.gui.widgets.controls import Remark, file_view, heading, hint
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.layout import MARGIN, STRETCH, column, holder, row
from chunkstudio.gui.wording import size_of

_PREVIEW_JOB = "import preview"
_FORM_WIDTH = 300


def open_corpus(studio: Studio, path: Path) -> None:
    """Read a file or folder in the background, and add it to the project."""

    def read(progress: Progress) -> Corpus:
        return read_corpus(path, progress=progress)

    def explain(error: Exception) -> None:
        if isinstance(error, ChunkStudioError) and path.exists():
            studio.complain(
                error.plain_message, "Import with options…", partial(import_corpus, studio, path)
            )
        else:
            studio.jobs.failed.emit(error)

    add = partial(_add, studio)
    studio.jobs.start(f"open {path}", f"Opening {path.name}", read, add, on_failed=explain)


def import_corpus(studio: Studio, path: Path) -> None:
    ImportDialog(studio, path).open()


class ImportDialog(TaskDialog):
    """Reads the whole file after each change, so that what it shows is what is imported."""

    def __init__(self, studio: Studio, path: Path) -> None:
        super().__init__(studio, f"Import {path.name}", "Import", self._import)
        self._path = path
        self.preview = Preview()
        self.form = ReadForm()
        self.lines = file_view("The file's lines")
        self.sentences = SentenceView(studio, "Nothing to show until the file can be read.")
        self.summary = hint()
        self.fault = Remark("error")
        settings = holder(column(heading("Read as"), self.form, STRETCH))
        settings.setFixedWidth(_FORM_WIDTH)
        self.lines.setFixedHeight(9 * self.lines.fontMetrics().lineSpacing())
        reading = holder(column(self.sentences, margin=1), "card")
        shown = column(
            *(heading("In the file"), self.lines, heading("As it is read"), self.fault),
            *(reading, self.summary),
            grow=reading,
        )
        body = row(settings, shown, gap=2 * MARGIN, grow=shown)
        self.setLayout(column(body, self.button_row(), margin=MARGIN, grow=body))
        self.resize(980, 600)
        self.form.changed.connect(self._read)
        self.finished.connect(lambda: studio.jobs.cancel(_PREVIEW_JOB))
        self._read()

    def _read(self) -> None:
        self.go_ahead.setEnabled(False)
        self.summary.setText("Reading…")
        work = partial(preview_corpus, self._path, self.form.options())
        self.studio.jobs.start(_PREVIEW_JOB, f"Reading {self._path.name}", work, self._show)

    def _show(self, preview: Preview) -> None:
        self.preview = preview
        corpus, error = preview.corpus, preview.error
        if isinstance(error, InputError) and error.path == self._path:
            error = error.at(None, error.line)  # The title names the file.
        self.form.describe(preview)
        self._show_lines(preview)
        self.fault.say(f"Cannot read it: {error.plain_message}" if error else "")
        self.sentences.show_tiers([Tier(corpus)] if corpus else [])
        self.summary.setText(_summary(corpus) if corpus else "")
        self.go_ahead.setEnabled(corpus is not None)

    def _show_lines(self, preview: Preview) -> None:
        numbers = [number for number, _ in preview.excerpt]
        width = len(str(max(numbers, default=0)))
        self.lines.setPlainText("\n".join(f"{n:>{width}} │ {line}" for n, line in preview.excerpt))
        marks = []
        if preview.faulty_line in numbers:
            mark, colour = QTextEdit.ExtraSelection(), QColor(colours().error)
            colour.setAlpha(60)
            block = self.lines.document().findBlockByNumber(numbers.index(preview.faulty_line))
            mark.cursor = QTextCursor(block)
            mark.format.setBackground(colour)
            mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            marks.append(mark)
        self.lines.setExtraSelections(marks)

    def _import(self) -> None:
        if self.preview.corpus is not None:
            self.accept()
            _add(self.studio, self.preview.corpus)


def _add(studio: Studio, corpus: Corpus) -> None:
    name = studio.add_corpus(corpus)
    studio.show_workspace("Corpus")
    studio.inform(f"Opened {name}: {_summary(corpus)}")


def _summary(corpus: Corpus) -> str:
    layers = {"POS tags": corpus.pos, "chunks": corpus.chunks}
    held = " and ".join(title for title, layer in layers.items() if layer is not None)
    return f"{size_of(corpus)}, with {held or 'no labels'}."
