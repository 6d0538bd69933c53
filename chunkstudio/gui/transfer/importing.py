"""Opening a corpus: at once, or through a dialog that previews the reading."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QColor, QTextCursor, QTextFormat
from PySide6.QtWidgets import QTextEdit

from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.formats.sources import reading_notice
from chunkstudio.gui.sentences.tiers import Tier
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.theme import colours
from chunkstudio.gui.transfer.read_form import ReadForm
from chunkstudio.gui.widgets.controls import Remark, file_view, heading, hint
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.layout import GAP, MARGIN, STRETCH, column, holder, row, scrolling
from chunkstudio.gui.wording import counted, size_of
from chunkstudio.tasks.files import corpora
from chunkstudio.tasks.files.import_preview import Preview, preview_corpus

_PREVIEW_JOB = "import preview"
_FORM_WIDTH = 360
_NAMED_LAYERS = 8


def open_corpus(studio: Studio, path: Path) -> None:
    """Read a file or folder in the background, and add it to the project."""

    def read(progress: Progress) -> Corpus:
        return corpora.open_corpus(path, progress=progress)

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
        self.notice = Remark("warning")
        fields = column(heading("Read as"), self.form, STRETCH)
        fields.setContentsMargins(0, 0, GAP, 0)  # Room for the scroll bar.
        settings = scrolling(holder(fields))
        settings.setFixedWidth(_FORM_WIDTH)
        self.lines.setFixedHeight(9 * self.lines.fontMetrics().lineSpacing())
        reading = holder(column(self.sentences, margin=1), "card")
        shown = column(
            *(heading("In the file"), self.lines, heading("As it is read"), self.fault),
            *(self.notice, reading, self.summary),
            grow=reading,
        )
        body = row(settings, shown, gap=2 * MARGIN, grow=shown)
        self.setLayout(column(body, self.button_row(), margin=MARGIN, grow=body))
        self.resize(1040, 600)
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
        self.notice.say(reading_notice(corpus) if corpus else "")
        self.sentences.show_tiers([Tier(corpus, stacked=corpus.layers)] if corpus else [])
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
    opened, notice = f"Opened {name}: {_summary(corpus)}", reading_notice(corpus)
    (studio.complain if notice else studio.inform)(f"{opened} {notice}".strip())


def _summary(corpus: Corpus) -> str:
    size, names = size_of(corpus), corpus.layers
    if len(corpus.documents) > 1:
        size = f"{counted(len(corpus.documents), 'document')}, {size}"
    if not names or len(names) > _NAMED_LAYERS:
        return f"{size}, with {counted(len(names), 'layer') if names else 'no labels'}."
    listed = " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
    return f"{size}, with the layer{'s' * (len(names) > 1)} {listed}."
