"""The dialog that exports a corpus, and says first what the chosen format would lose."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.plurals import counted
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Layer, Status
from chunkstudio.formats.format import Aspect
from chunkstudio.formats.options import EXCEL_FORMATS, WriteOptions
from chunkstudio.formats.registry import FORMATS
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.transfer.read_form import SCHEME_TITLES
from chunkstudio.gui.widgets.controls import (
    Remark,
    check_box,
    file_view,
    heading,
    titled_choice,
)
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.file_dialogs import ANY_FILE, ask_folder, ask_save_path
from chunkstudio.gui.widgets.layout import MARGIN, STRETCH, column, form, holder, row, scrolling
from chunkstudio.tasks.editing.labelling import status_counts
from chunkstudio.tasks.files import corpora
from chunkstudio.tasks.files.export_preview import (
    Forecast,
    forecast_export,
    format_named_by,
    fresh_name,
    has_own_keys,
    own_encoding,
    own_schemes,
    status_layer,
    suggested_name,
    to_export,
    usual_format,
)

_Wrap = QPlainTextEdit.LineWrapMode

_PREVIEW_JOB = "export preview"
_FORM_WIDTH = 400
_NULLS = "Keep unlabelled sentences, as null"
_OWN_KEYS = "Keep the file's own keys and records"


def export_corpus(studio: Studio, corpus: Corpus) -> None:
    ExportDialog(studio, corpus).open()


class ExportDialog(TaskDialog):
    def __init__(self, studio: Studio, corpus: Corpus) -> None:
        super().__init__(studio, f"Export {corpus.name}", "Export…", self._export)
        self._corpus = corpus
        # A name that asked for another format, which is written once that is seen to lose nothing.
        self._waiting: Path | None = None
        self._format = titled_choice({f.name: f.title for f in FORMATS.values() if f.write})
        self._format.setCurrentIndex(self._format.findData(usual_format(corpus)))
        schemes = ", ".join(SCHEME_TITLES[each] for each in own_schemes(corpus))
        self._scheme = titled_choice(SCHEME_TITLES, f"As it is ({schemes or 'no spans'})")
        self._scheme.setEnabled(bool(schemes))
        self._utf8 = check_box("")
        tip = "Without it, records have just words and labels, and unlabelled ones are left out."
        self._nulls = check_box(_NULLS, checked=True, tip=tip)
        tip = "Adds the mark by which Excel knows UTF-8. Some other programs stumble on it."
        self._excel = check_box("For Excel, which then shows accents rightly", tip=tip)
        self._layers = {layer.name: _layer_box(layer) for layer in corpus.all_layers}
        self._in_hand = corpus.find_layer(studio.layer_of(corpus.name) or "")
        counts = status_counts(self._in_hand) if self._in_hand else dict.fromkeys(Status, 0)
        self._checked_only = check_box(f"Checked sentences only ({counts[Status.CHECKED]:,})")
        tip = "Adds a layer that says whether each sentence is checked, given or predicted."
        self._with_status = check_box("With each sentence's status", tip=tip)
        self.held_back = Remark("error")
        self.left_out = Remark("error")
        self.losses = Remark("warning")
        self.assurance = Remark("hint")
        self._lines_title = heading("")
        self.lines = file_view("The first lines")
        self._fields = form(("Format", self._format), ("Scheme", self._scheme))
        self._lay_out()
        self._checked_only.setHidden(not counts[Status.CHECKED])
        self._with_status.setHidden(not counts[Status.CHECKED] and not counts[Status.PREDICTED])
        for box in (self._format, self._scheme):
            box.currentIndexChanged.connect(self._refresh)
        ticks = (self._nulls, self._excel, self._checked_only, self._with_status)
        for tick in (*ticks, *self._layers.values()):
            tick.toggled.connect(self._refresh)
        self.finished.connect(lambda: studio.jobs.cancel(_PREVIEW_JOB))
        self._refresh()

    def _lay_out(self) -> None:
        layers = [heading("Layers"), *self._layers.values()] if self._layers else []
        remarks = (self.held_back, self.left_out, self.losses, self.assurance)
        ticks = (self._utf8, self._nulls, self._excel, self._checked_only, self._with_status)
        choices = column(heading("Write as"), self._fields, *ticks, *layers, STRETCH)
        listed = scrolling(holder(choices))
        settings = holder(column(listed, *remarks, grow=listed))
        settings.setFixedWidth(_FORM_WIDTH)
        shown = column(self._lines_title, self.lines, grow=self.lines)
        body = row(settings, shown, gap=2 * MARGIN, grow=shown)
        self.setLayout(column(body, self.button_row(), margin=MARGIN, grow=body))
        self.resize(920, 480)

    def _chosen(self) -> Corpus:
        if self._in_hand is None:
            return self._corpus
        return to_export(
            self._corpus,
            self._in_hand.name,
            checked_only=self._checked_only.isChecked(),
            with_status=self._with_status.isChecked(),
        )

    def _options(self) -> WriteOptions:
        layers = [name for name, box in self._layers.items() if box.isChecked()]
        if self._in_hand is not None and self._with_status.isChecked():
            layers = list(dict.fromkeys([*layers, status_layer(self._in_hand.name)]))
        for_excel = self._excel.isChecked() and self._format.currentData() in EXCEL_FORMATS
        return WriteOptions(
            self._format.currentData(),
            self._scheme.currentData(),
            "utf-8" if self._utf8.isChecked() and not for_excel else None,
            layers,
            nulls=self._nulls.isChecked(),
            for_excel=for_excel,
        )

    def _refresh(self) -> None:
        kind = FORMATS[self._format.currentData()]
        encoding = own_encoding(self._corpus, kind.name)
        self._utf8.setText(f"Write UTF-8, not the file's {encoding}")
        self._utf8.setVisible(encoding != "utf-8")
        options = self._options()
        corpus = self._chosen()
        chosen = (corpus.layer(name).labelled for name in options.layers or ())
        has_keys = has_own_keys(self._corpus, kind.name)
        self._nulls.setText(_OWN_KEYS if has_keys else _NULLS)
        self._nulls.setVisible(has_keys or (kind.has_nulls and not all(x.all() for x in chosen)))
        self._excel.setVisible(kind.name in EXCEL_FORMATS)
        self._lines_title.setText(
            "The first lines" if kind.is_text else "The first words, as a table"
        )
        self._fields.setRowVisible(self._scheme, Aspect.TOKEN_LABELS in kind.holds)
        self._waiting = None
        self.held_back.say()
        self.go_ahead.setEnabled(False)
        foresee = partial(forecast_export, corpus, options)
        self.studio.jobs.start(
            _PREVIEW_JOB, "", foresee, self._show, on_refused=self._refuse, visible=False
        )

    def _show(self, forecast: Forecast) -> None:
        kept = " Whatever you did not edit stays as it is in the original."
        losses = forecast.losses
        self.left_out.say(self._left_out_text(forecast) if forecast.half_done else "")
        self.losses.say("\n•  ".join(["This loses:", *losses]) if losses else "")
        self.assurance.say("" if losses else "Nothing is lost." + kept * forecast.keeps_lines)
        # A record's spans come after its text, and would be out of sight.
        wraps = forecast.first_lines.startswith(("{", "["))
        self.lines.setLineWrapMode(_Wrap.WidgetWidth if wraps else _Wrap.NoWrap)
        self.lines.setPlainText(forecast.first_lines)
        self.go_ahead.setEnabled(True)
        if self._waiting and not losses:
            self._write(self._waiting)
        elif self._waiting:
            self._hold_back(self._waiting)

    def _left_out_text(self, forecast: Forecast) -> str:
        return (
            f"Only {forecast.sentences:,} of {counted(len(self._corpus), 'sentence')} will be "
            f"written. To write them all, untick {' and '.join(forecast.half_done)}, or choose a "
            "format that can mark a sentence as unlabelled, such as CoNLL-U."
        )

    def _refuse(self, error: ChunkStudioError) -> None:
        self.losses.say(error.plain_message)
        self.left_out.say()
        self.assurance.say()
        self.lines.clear()
        if self._waiting:
            self._hold_back(self._waiting)

    def _hold_back(self, path: Path) -> None:
        title = FORMATS[self._format.currentData()].title
        self.held_back.say(f"Not written yet: the name {path.name} asks for {title}.")

    def _export(self) -> None:
        kind = FORMATS[self._format.currentData()]
        patterns = " ".join(f"*{suffix}" for suffix in kind.suffixes)
        name = suggested_name(self._corpus, kind.name)
        if kind.writes_folder and not name.endswith(kind.suffixes):
            path = ask_folder(self, "Export the documents into a folder")
        else:
            filters = f"{kind.title} ({patterns});;{ANY_FILE}"
            path = ask_save_path(self, "Export the corpus", fresh_name(self._corpus, name), filters)
        if path is None:
            return
        if (named := format_named_by(path, self._corpus, kind.name)) == kind.name:
            self._write(path)
        else:
            self._format.setCurrentIndex(self._format.findData(named))
            self._waiting = path

    def _write(self, path: Path) -> None:
        studio, done = self.studio, f"Exported {self._corpus.name} to {path}."
        write = partial(corpora.export_corpus, self._chosen(), path, self._options())
        self.accept()
        studio.export(path, write, lambda _: studio.inform(done))


def _layer_box(layer: Layer) -> QCheckBox:
    labelled, sentences = int(layer.labelled.sum()), len(layer.statuses)
    progress = f" ({labelled:,} of {sentences:,} labelled)" * (labelled < sentences)
    box = check_box(layer.name + progress, checked=labelled > 0)
    box.setAccessibleName(layer.name)
    box.setEnabled(labelled > 0)
    return box
