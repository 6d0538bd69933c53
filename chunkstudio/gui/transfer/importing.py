"""Opening a corpus: at once, or through a dialog that previews the reading."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QColor, QTextCursor, QTextFormat
from PySide6.QtWidgets import QTextEdit

from chunkstudio.base.errors import BadRecordsError, ChunkStudioError, InputError
from chunkstudio.base.plurals import counted
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.figures.description.tiers import Tier
from chunkstudio.formats.options import DEFAULT_OPTIONS, ReadOptions
from chunkstudio.formats.sources import reading_notice
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.theme import colours
from chunkstudio.gui.transfer.read_form import ReadForm
from chunkstudio.gui.widgets.controls import Remark, file_view, heading, hint
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.layout import GAP, MARGIN, STRETCH, column, holder, row, scrolling
from chunkstudio.gui.wording import size_of
from chunkstudio.tasks.files import corpora
from chunkstudio.tasks.files.import_preview import SPLIT_SENTENCES, Preview, preview_corpus
from chunkstudio.tasks.merging.choosing import is_a_teams

_PREVIEW_JOB = "import preview"
_FORM_WIDTH = 360
_NAMED_LAYERS = 8

# Given the name of a corpus that has joined the project, it shows the screen to go on in.
Arrival = Callable[[str], object]


def open_corpus(studio: Studio, path: Path, then: Arrival | None = None) -> None:
    """Read a file or folder in the background, and add it to the project."""

    def explain(error: ChunkStudioError) -> None:
        if not path.exists():
            studio.jobs.failed.emit(error)
            return
        title, options = "Import with options…", ReadOptions()
        if error.option == SPLIT_SENTENCES:
            title, options = "Cut into sentences…", ReadOptions(split_sentences=True)
        elif isinstance(error, BadRecordsError):
            title, options = "Skip bad records…", ReadOptions(skip_bad=True)
        again = partial(import_corpus, studio, path, options, then)
        studio.complain(error.plain_message, title, again)

    read = partial(corpora.open_corpus, path, DEFAULT_OPTIONS)
    arrive = then or partial(_show_in_corpus, studio, studio.workspace)
    add = partial(_add_unseen, studio, path, arrive)
    studio.jobs.start(f"open {path}", f"Opening {path.name}", read, add, on_refused=explain)


def import_corpus(
    studio: Studio, path: Path, options: ReadOptions = DEFAULT_OPTIONS, then: Arrival | None = None
) -> None:
    ImportDialog(studio, path, options, then).open()


class ImportDialog(TaskDialog):
    """Reads the whole file after each change, so that what it shows is what is imported."""

    def __init__(
        self, studio: Studio, path: Path, options: ReadOptions, then: Arrival | None
    ) -> None:
        super().__init__(studio, f"Import {path.name}", "Import", self._import)
        self._path, self._then = path, then
        self.preview = Preview()
        self.form = ReadForm(options)
        self.lines = file_view("The file's lines")
        self.skipped = file_view("The records that are left out")
        self._skipped_title = heading("")
        self.sentences = SentenceView(studio, "Nothing to show until the file can be read.")
        self.summary = hint()
        self.fault = Remark("error")
        self.notice = Remark("warning")
        fields = column(heading("Read as"), self.form, STRETCH)
        fields.setContentsMargins(0, 0, GAP, 0)  # Room for the scroll bar.
        settings = scrolling(holder(fields))
        settings.setFixedWidth(_FORM_WIDTH)
        self.lines.setFixedHeight(9 * self.lines.fontMetrics().lineSpacing())
        self.skipped.setFixedHeight(self.lines.height())
        self._file_part = holder(column(heading("In the file"), self.lines))
        self._skipped_part = holder(column(self._skipped_title, self.skipped))
        self._skipped_part.hide()
        reading = holder(column(self.sentences, margin=1), "card")
        shown = column(
            *(self._file_part, self._skipped_part, heading("As it is read"), self.fault),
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
        skipped = corpora.skipped_records(corpus, self._path) if corpus else []
        self._skipped_title.setText(f"Left out: {counted(len(skipped), 'bad record')}")
        self.skipped.setPlainText("\n".join(skipped))
        self._skipped_part.setVisible(bool(skipped))
        self._file_part.setVisible(bool(preview.excerpt) and not skipped)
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
            _add(self.studio, self.preview.corpus, self._then)


def _show_in_corpus(studio: Studio, asked_in: str, name: str) -> None:
    """Unless the user has gone on to other work meanwhile. In Merge, files come to be ticked."""
    if studio.workspace in (asked_in, "Corpus"):
        studio.set_current(name)
        if studio.workspace != "Merge":
            studio.show_workspace("Corpus")


def _add(studio: Studio, corpus: Corpus, then: Arrival | None) -> str:
    name = studio.project.add_corpus(corpus)
    (then or partial(_show_in_corpus, studio, studio.workspace))(name)
    studio.inform(f"Opened {name}: {_summary(corpus)}")
    return name


def _add_unseen(studio: Studio, path: Path, then: Arrival | None, corpus: Corpus) -> None:
    """The user has seen no preview, so they are offered what it would have let them choose."""
    name = _add(studio, corpus, then)

    def replace_with(split: Corpus) -> None:
        if studio.project.corpora.get(name) is added:
            studio.project.remove_corpus(name)
        _add(studio, split, then)

    def cut() -> None:
        read = partial(corpora.open_corpus, path, ReadOptions(split_sentences=True))
        studio.jobs.start(f"open {path}", f"Opening {path.name}", read, replace_with)

    added, opened = studio.project.corpora[name], f"Opened {name}: {_summary(corpus)}"
    if notice := reading_notice(corpus):
        again = partial(import_corpus, studio, path, DEFAULT_OPTIONS, then)
        studio.complain(f"{opened} {notice}", "Import with options…", again)
    elif corpora.has_long_records(corpus):
        text = f"{opened} Each record is one sentence, and many are long."
        studio.inform(text, "Cut into sentences", cut, about=name)
    elif is_a_teams(corpus) and studio.workspace != "Merge":
        studio.inform(
            opened, "Merge the annotators", partial(studio.show_workspace, "Merge"), about=name
        )


def _summary(corpus: Corpus) -> str:
    size, names = size_of(corpus), corpus.layers
    if len(corpus.documents) > 1:
        size = f"{counted(len(corpus.documents), 'document')}, {size}"
    if not names:
        return f"{size}, with no labels."
    listed = " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
    layers = f"the layer{'s' * (len(names) > 1)} {listed}"
    text = f"{size}, with {counted(len(names), 'layer') if len(names) > _NAMED_LAYERS else layers}."
    main = corpus.main_layer
    if main and not is_a_teams(corpus) and (unlabelled := int((~main.labelled).sum())):
        verb = "is" if unlabelled == 1 else "are"
        text += f" {counted(unlabelled, 'sentence')} {verb} unlabelled in {main.name}."
    return text
