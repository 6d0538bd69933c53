"""Labelling from word lists and token patterns, with a preview."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPlainTextEdit

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.plurals import counted
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.figures.description.tiers import Tier
from chunkstudio.gui.corpus.new_layer_dialog import NewLayerDialog
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import button, check_box, hint, label
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.file_dialogs import ask_open_paths
from chunkstudio.gui.widgets.layout import MARGIN, column, holder, row, split
from chunkstudio.tasks.editing.word_lists import ListPreview, list_in_file, previewing

_JOB = "word list preview"
_TYPING_PAUSE_MS = 250
_EXAMPLE = "New York = LOC\nAcme Corp. = ORG\n/[A-Z].* (Ltd|Inc)\\.?/ = ORG\n/pos:NNP Bank/ = ORG"
_ADVICE = (
    "A line is a phrase, or a search between slashes, then = and a label. The longest match wins. "
    "Checked sentences and your own edits never change."
)
_FILES = "A phrase a line, labelled by the file's name; a table; or spaCy's or Prodigy's patterns."


def open_word_lists(studio: Studio) -> None:
    corpus = studio.required_corpus()
    if (layer := studio.current_layer) is None:
        NewLayerDialog(studio, corpus, partial(open_word_lists, studio)).open()
    else:
        WordListDialog(studio, corpus, layer.name).open()


class WordListDialog(TaskDialog):
    def __init__(self, studio: Studio, corpus: Corpus, layer: str) -> None:
        super().__init__(studio, f"Label {layer} from word lists", "Label", self._finish)
        self._corpus, self._layer = corpus, layer
        self._preview: ListPreview | None = None
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setAccessibleName("Phrases")
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._match_case = check_box("Match case", checked=True)
        self._replace = check_box("Replace other labels")
        self.summary, self.view = label(), SentenceView(studio, f"For example:\n\n{_EXAMPLE}")
        add = button("Add from files…", self._add_files, tip=_FILES)
        left = holder(column(self.text, self._match_case, self._replace, add, grow=self.text))
        left.setContentsMargins(0, 0, MARGIN, 0)
        right = holder(column(self.summary, self.view, grow=self.view))
        right.setContentsMargins(MARGIN, 0, 0, 0)
        halves = split("lists", left, right, sizes=[320, 700])
        foot = row(advice := hint(_ADVICE), self.button_row(), grow=advice)
        self.setLayout(column(halves, foot, margin=MARGIN, grow=halves))
        self.resize(1040, 580)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._start_preview)
        for signal in (self.text.textChanged, self._match_case.toggled, self._replace.toggled):
            signal.connect(self._outdate)
        self.finished.connect(self._stop)
        self.text.setFocus()
        self.go_ahead.setEnabled(False)

    def _add_files(self) -> None:
        try:
            lists = list(map(list_in_file, ask_open_paths(self, "Open word lists")))
        except ChunkStudioError as error:
            self._refuse(error)
            return
        for each in lists:
            self.text.appendPlainText(each.rstrip("\n"))

    def _stop(self) -> None:
        self._pause.stop()
        self.studio.jobs.cancel(_JOB)

    def _outdate(self) -> None:
        self._stop()
        self.go_ahead.setEnabled(False)
        self._pause.start()

    def _start_preview(self) -> None:
        work = previewing(
            self.studio.project,
            self._corpus,
            self._layer,
            self.text.toPlainText(),
            match_case=self._match_case.isChecked(),
            replace_labels=self._replace.isChecked(),
        )
        self.studio.jobs.start(_JOB, "", work, self._show, on_refused=self._refuse, visible=False)

    def _show(self, preview: ListPreview) -> None:
        self._preview, sentences = preview, counted(len(preview.sentences), "sentence")
        self.summary.setText(
            f"Found {preview.found:,}. {preview.labelled:,} would get a label, in {sentences}."
        )
        self.go_ahead.setEnabled(preview.labelled > 0)
        self.view.placeholder = "Nothing would change."
        tiers = [Tier(preview.result, "after", layer=self._layer)]
        if self._corpus.layer(self._layer).labelled.any():
            tiers.insert(0, Tier(self._corpus, "now", layer=self._layer))
        self.view.show_tiers(tiers, preview.sentences, keep_place=True)

    def _refuse(self, error: ChunkStudioError) -> None:
        self.summary.clear()
        self.view.placeholder = error.plain_message
        self.view.show_corpus(None)

    def _finish(self) -> None:
        if (preview := self._preview) is not None:
            self.studio.project.apply(self._corpus.name, preview.edit)
            self.accept()
            self.studio.inform(f"Labelled {preview.labelled:,}. One undo takes it all back.")
