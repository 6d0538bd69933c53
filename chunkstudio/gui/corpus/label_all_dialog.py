"""Labelling every occurrence of some words, after seeing what would change."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, QStringListModel, Qt
from PySide6.QtWidgets import QComboBox, QLineEdit

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.plurals import counted
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind, Layer
from chunkstudio.corpus.search import Matches, Query
from chunkstudio.figures.description.tiers import Tier, marked
from chunkstudio.gui.actions import Command, make_action
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import check_box, choice, hint, label
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.layout import MARGIN, STRETCH, column, row
from chunkstudio.gui.wording import noun_of
from chunkstudio.project.edits import Edit
from chunkstudio.tasks.editing.labelling_all import (
    LabelAll,
    Preview,
    means_whole_spans,
    preview_label_all,
)

_NO_LABEL = "(no label)"
_SPARE_CHECKED = "Leave checked sentences alone"


class LabelAllDialog(TaskDialog):
    """`find(match_case)` gives the occurrences.

    Their `origin` is a search, which has settled the matter of case already, or else the first
    token of the selected one, whose label is the one offered.
    """

    def __init__(
        self,
        studio: Studio,
        corpus: Corpus,
        layer: Layer | None,
        what: str,
        find: Callable[[bool], Matches],
        apply: Callable[[Edit], object],
        origin: Query | int,
    ) -> None:
        super().__init__(studio, "Label all occurrences", "Label all", self._finish)
        self._corpus, self._what, self._find, self._apply = corpus, what, find, apply
        self._origin = origin
        self._left_out: frozenset[int] = frozenset()
        self._preview: Preview | None = None
        self._layers = choice(corpus.layers or ["a new layer"])
        self._layers.setAccessibleName("Layer")
        self._layers.setMinimumContentsLength(12)
        self._layers.setCurrentText(layer.name if layer else "")
        self._label = QComboBox(minimumContentsLength=14)
        self._label.setAccessibleName("Label")
        self._field = QLineEdit()
        self._label.setLineEdit(self._field)
        self._label.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self._match_case = check_box("Match case", checked=True)
        self._spare_checked = check_box(_SPARE_CHECKED, checked=True)
        self._whole = check_box("", tip="Each span that a match touches keeps its boundaries.")
        self._spare_parts = check_box("")
        boxes = (self._match_case, self._spare_checked, self._whole, self._spare_parts)
        self.summary = label()
        self.view = SentenceView(studio)
        make_action(Command("Leave out", self._toggle, "Space", focus=self.view), self)
        self.view.double_clicked.connect(self._toggle)
        advice = hint("Double-click an occurrence, or press Space on it, to leave it out.")
        wording = (label(f"Give {what} the label"), self._label, label("in"), self._layers)
        self.setLayout(
            column(
                row(*wording, STRETCH, self.summary),
                row(*boxes, STRETCH, gap=16),
                self.view,
                row(advice, self.button_row(), grow=advice),
                margin=MARGIN,
                grow=self.view,
            )
        )
        self._match_case.setVisible(isinstance(origin, int))
        self.resize(980, 560)
        self._follow_layer()
        self._layers.currentIndexChanged.connect(self._follow_layer)
        self._label.currentTextChanged.connect(self._show_preview)
        for box in boxes:
            box.toggled.connect(self._show_preview)
        # The field must not see Enter: it would swap the previewed label for its first completion.
        finish = Command("Label all", self.go_ahead.click, "Return; Enter", focus=self._label)
        make_action(finish, self)
        self._label.setFocus()

    @property
    def _layer(self) -> Layer | None:
        return self._corpus.find_layer(self._layers.currentText())

    def _follow_layer(self) -> None:
        layer, origin = self._layer, self._origin
        has_spans = layer is not None and layer.kind is Kind.SPANS
        self._whole.setText(f"Relabel whole {noun_of(layer)}s")
        self._spare_parts.setText(f"Spare those that are part of another {noun_of(layer)}")
        for box in (self._whole, self._spare_parts):
            box.setVisible(has_spans)
        with QSignalBlocker(self._whole), QSignalBlocker(self._label):
            if layer is not None and isinstance(origin, Query):
                self._whole.setChecked(
                    means_whole_spans(self._corpus, origin, self._find(True), layer)
                )
            self._offer_labels(layer)
        self._field.selectAll()
        self._show_preview()

    def _offer_labels(self, layer: Layer | None) -> None:
        offered = [] if layer is None else [*layer.label_set.names, _NO_LABEL]
        self._label.clear()
        self._label.addItems(offered)
        if completer := self._label.completer():
            # Shortest first, or a typed VB would grow into the commoner VBD.
            completer.setModel(QStringListModel(sorted(offered, key=len), completer))
            # Or leaving the field would turn per into PER, after the preview.
            distinct = len({each.casefold() for each in offered}) == len(offered)
            case = Qt.CaseSensitivity
            completer.setCaseSensitivity(case.CaseInsensitive if distinct else case.CaseSensitive)
        if layer is not None and isinstance(self._origin, int):
            self._label.setCurrentText(
                layer.kind.label_name(layer.column[self._origin]) or _NO_LABEL
            )

    def _request(self) -> LabelAll:
        layer, text = self._layer, self._label.currentText()
        in_any_case = self._label.findText(text, Qt.MatchFlag.MatchFixedString)
        if self._label.findText(text) < 0 <= in_any_case:
            text = self._label.itemText(in_any_case)
        return LabelAll(
            what=self._what,
            layer=None if layer is None else layer.name,
            label=None if text == _NO_LABEL else text,
            whole_spans=self._whole.isChecked(),
            spare_checked=self._spare_checked.isChecked(),
            spare_parts=self._spare_parts.isChecked(),
            left_out=self._left_out,
            example=self._origin if isinstance(self._origin, int) else None,
        )

    def _show_preview(self) -> None:
        corpus, matches = self._corpus, self._find(self._match_case.isChecked())
        is_whole = self._whole.isChecked() and not self._whole.isHidden()
        self._spare_parts.setEnabled(not is_whole)
        try:
            self._preview = preview = preview_label_all(corpus, matches, self._request())
        except ChunkStudioError as error:
            self._preview, self.view.placeholder = None, error.plain_message
            self.view.show_corpus(None)
            self.summary.clear()
            self.go_ahead.setEnabled(False)
            return
        total = counted(len(preview.starts), noun_of(self._layer) if is_whole else "occurrence")
        spared = f" ({preview.spared_as_checked:,} spared)" if preview.spared_as_checked else ""
        self.summary.setText(f"{preview.changing:,} of {total} would change{spared}")
        self.go_ahead.setEnabled(preview.edit is not None)
        self.view.placeholder = (
            "Nothing would change" + " outside checked sentences" * bool(spared) + "."
        )
        now = Tier(corpus, "now", marked(preview.chosen), layer=preview.layer)
        after = Tier(preview.result, "after", layer=preview.layer)
        self.view.show_tiers([now, after], preview.sentences, keep_place=True)

    def _toggle(self) -> None:
        selection, preview = self.view.selection, self._preview
        if selection is not None and preview is not None:
            first = self._corpus.bounds(selection.sentence)[0]
            touched = (preview.starts < first + selection.stop) & (
                preview.stops > first + selection.start
            )
            self._left_out ^= frozenset(preview.starts[touched].tolist())
            self._show_preview()

    def _finish(self) -> None:
        if self._preview is not None and (edit := self._preview.edit) and self.isVisible():
            self._apply(edit)
            self.accept()
            self.studio.inform(f"Done: {edit.description}. One undo takes it all back.")
