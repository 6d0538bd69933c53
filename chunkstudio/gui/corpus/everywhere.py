"""Labelling every occurrence of some words, after seeing what would change."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QComboBox, QLineEdit

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import ALIAS_KINDS
from chunkstudio.corpus.search import Matches
from chunkstudio.corpus.spans import split_label
from chunkstudio.corpus.statistics import commonest_labels
from chunkstudio.gui.actions import Command, make_action
from chunkstudio.gui.sentences.tiers import Tier, marked
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import check_box, hint, label, titled_choice
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.layout import MARGIN, STRETCH, column, row
from chunkstudio.project.editing.labelling import cutting_spans, label_stretches
from chunkstudio.project.editing.layers import in_layer
from chunkstudio.project.editing.relabelling import Effect
from chunkstudio.project.edits import Edit

_NO_CHUNK = "(no chunk)"


class EverywhereDialog(TaskDialog):
    """`find(match_case)` gives the occurrences. The label offered is that of the token `example`.

    A search has settled the matter of case already, and passes no example.
    """

    def __init__(
        self,
        studio: Studio,
        corpus: Corpus,
        what: str,
        find: Callable[[bool], Matches],
        apply: Callable[[Edit], object],
        *,
        layer: str,
        example: int | None = None,
    ) -> None:
        super().__init__(studio, "Label all occurrences", "Label all", self._finish)
        self._corpus, self._what, self._find, self._apply = corpus, what, find, apply
        self._example = example
        self._left_out: set[int] = set()
        self._edit: Edit | None = None
        self._layer = titled_choice({"chunk": "a chunk", "pos": "the POS tag"})
        self._layer.setAccessibleName("Layer")
        self._layer.setCurrentIndex(max(self._layer.findData(layer), 0))
        self._label = QComboBox(minimumContentsLength=14)
        self._label.setAccessibleName("Label")
        self._field = QLineEdit()
        self._label.setLineEdit(self._field)
        self._label.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self._match_case = check_box("Match case", checked=True)
        self._spare = check_box("Spare those that are part of another chunk")
        self.summary = label()
        self.view = SentenceView(studio)
        make_action(Command("Leave out", self._toggle, "Space", focus=self.view), self)
        self.view.double_clicked.connect(self._toggle)
        advice = hint("Double-click an occurrence, or press Space on it, to leave it out.")
        self.setLayout(
            column(
                row(label(f"Give {what}"), self._layer, self._label, STRETCH),
                row(self._match_case, self._spare, STRETCH, self.summary, gap=16),
                self.view,
                row(advice, self.button_row(), grow=advice),
                margin=MARGIN,
                grow=self.view,
            )
        )
        self._match_case.setVisible(example is not None)
        self.resize(940, 560)
        self._offer_labels()
        self._layer.currentIndexChanged.connect(self._offer_labels)
        self._label.currentTextChanged.connect(self._preview)
        self._match_case.toggled.connect(self._preview)
        self._spare.toggled.connect(self._preview)
        # The field must not see Enter: it would swap the previewed label for its first completion.
        finish = Command("Label all", self.go_ahead.click, "Return; Enter", focus=self._label)
        make_action(finish, self)
        self._label.setFocus()

    def _offer_labels(self) -> None:
        layer = self._layer.currentData()
        self._label.blockSignals(True)
        self._label.clear()
        offered = commonest_labels(self._corpus, layer) + [_NO_CHUNK] * (layer == "chunk")
        self._label.addItems(offered)
        if completer := self._label.completer():
            # Shortest first, or a typed VB would grow into the commoner VBD.
            completer.setModel(QStringListModel(sorted(offered, key=len), completer))
            # Or leaving the field would turn per into PER, after the preview.
            distinct = len({each.casefold() for each in offered}) == len(offered)
            case = Qt.CaseSensitivity
            completer.setCaseSensitivity(case.CaseInsensitive if distinct else case.CaseSensitive)
        if self._example is not None:
            own = ALIAS_KINDS[layer].blank
            if self._corpus.find_layer(layer):
                own = self._corpus.column(layer)[self._example]
            self._label.setCurrentText(own if layer == "pos" else split_label(own)[1] or _NO_CHUNK)
        self._label.blockSignals(False)
        self._field.selectAll()
        self._preview()

    def _preview(self) -> None:
        corpus = self._corpus
        self._matches = matches = self._find(self._match_case.isChecked())
        chosen = ~np.isin(matches.starts, list(self._left_out))
        if self._spare.isChecked() and corpus.find_layer("chunk"):
            chosen &= ~cutting_spans(corpus, "chunk", matches.starts, matches.length)
        wanted = Matches(matches.starts[chosen], matches.length)
        self.view.placeholder = "Nothing would change."
        try:
            self._edit = self._labelling(wanted) if len(wanted) else None
        except ChunkStudioError as error:
            self._edit, self.view.placeholder = None, str(error)
        changed = np.zeros(corpus.token_count + 1, dtype=bool)
        result = corpus if self._edit is None else self._edit.apply(corpus)
        for layer in result.all_layers:
            old = corpus.find_layer(layer.name)
            is_blank = layer.kind.blank.__eq__
            changed[:-1] |= ~(
                old.column.matches(layer.column) if old else layer.column.where(is_blank)
            )
        # The token after a stretch changes too, if the stretch cuts its chunk.
        reach = wanted.starts[:, np.newaxis] + np.arange(wanted.length)
        after = np.where(np.isin(reach[:, -1] + 1, corpus.offsets), -1, reach[:, -1] + 1)
        count = int((changed[reach].any(axis=1) | changed[after]).sum())
        self.summary.setText(f"{count:,} of {len(matches):,} occurrences would change")
        self.go_ahead.setEnabled(count > 0)
        # What was left out stays in sight, so that it can be taken in again.
        changed[list(self._left_out)] = True
        marks = marked(wanted.mask(corpus.token_count))
        self.view.show_tiers(
            [Tier(corpus, "now", marks), Tier(result, "after")],
            corpus.sentences_with(changed[:-1]),
            keep_place=True,
        )

    def _labelling(self, wanted: Matches) -> Edit:
        layer, text = self._layer.currentData(), self._label.currentText()
        in_any_case = self._label.findText(text, Qt.MatchFlag.MatchFixedString)
        if self._label.findText(text) < 0 <= in_any_case:
            text = self._label.itemText(in_any_case)
        chosen = None if (layer, text) == ("chunk", _NO_CHUNK) else text
        return in_layer(
            self._corpus,
            layer,
            ALIAS_KINDS[layer],
            lambda corpus: label_stretches(
                corpus, layer, wanted.starts, wanted.length, chosen, self._what, Effect.FILLS
            ),
        )

    def _toggle(self) -> None:
        if (selection := self.view.selection) is not None:
            first, starts = self._corpus.bounds(selection.sentence)[0], self._matches.starts
            touched = (starts < first + selection.stop) & (
                starts + self._matches.length > first + selection.start
            )
            self._left_out ^= set(starts[touched].tolist())
            self._preview()

    def _finish(self) -> None:
        if self._edit is not None and self.isVisible():
            self.accept()
            self._apply(self._edit)
            self.studio.inform(f"Done: {self._edit.description}. One undo takes it all back.")
