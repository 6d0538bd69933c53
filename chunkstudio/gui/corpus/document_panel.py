"""The corpus's documents: a list to jump by, and metadata to read and filter by."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QWidget

from chunkstudio.corpus.document import NO_DOCUMENT
from chunkstudio.corpus.filters import DOCUMENT_KEY, metadata_of
from chunkstudio.gui.corpus.listing import Listing
from chunkstudio.gui.widgets.controls import hint
from chunkstudio.gui.widgets.layout import GAP, column
from chunkstudio.gui.widgets.table import Cell, DataTable
from chunkstudio.tasks.editing.browsing import DocumentList, list_documents

_PAUSE_MS = 200
_METADATA_ROWS = 5
_LONGEST_TIP = 2000
_STRETCHED = QHeaderView.ResizeMode.Stretch


class _Rows(Sequence[Any]):
    """Made as they come into sight, since every record of a file may be a document."""

    def __init__(self, listed: DocumentList) -> None:
        self._listed = listed

    def __len__(self) -> int:
        return len(self._listed.places)

    def __getitem__(self, row: Any) -> tuple[Cell, Cell]:
        listed = self._listed
        name = listed.documents[listed.places[row]].id
        checked = f"{listed.checked[row]:,} of {listed.sentences[row]:,}"
        return Cell(name, tip=name), Cell(checked, muted=True, numeric=True)


class DocumentPanel(QWidget):
    """Lists the documents that have a sentence shown, and follows the one being read."""

    def __init__(self, listing: Listing) -> None:
        super().__init__()
        self._listing, self._view = listing, listing.view
        self._listed: DocumentList | None = None
        self._metadata: list[tuple[str, str]] = []
        self.field = QLineEdit(
            clearButtonEnabled=True, placeholderText="Filter: text, or key=value"
        )
        self.field.setAccessibleName("Filter documents")
        self.table = DataTable("Documents", one_row=True)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.metadata = DataTable("Metadata", one_row=True)
        self.metadata.horizontalHeader().hide()
        for table in (self.table, self.metadata):
            table.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        advice = hint("Click a value to filter by it.")
        self.setLayout(
            column(
                self.field, self.table, self.metadata, advice, margin=GAP, gap=6, grow=self.table
            )
        )
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._timer.timeout.connect(lambda: listing.change_filters(documents=self.field.text()))
        self.field.textEdited.connect(lambda: self._timer.start())
        self.table.chosen.connect(self._jump)
        self.table.clicked.connect(lambda index: self._jump(index.row()))
        self.metadata.clicked.connect(self._filter_by)
        self.metadata.activated.connect(self._filter_by)
        listing.settled.connect(self._list)
        listing.filters_changed.connect(self._show_filter)
        self._view.selection_changed.connect(self._follow)
        self._view.scrolled.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._list()

    def _show_filter(self) -> None:
        self._timer.stop()
        if self.field.text() != self._listing.filters.documents:
            self.field.setText(self._listing.filters.documents)

    def _list(self) -> None:
        corpus, self._listed = self._view.corpus, None
        if not self.isVisible() or corpus is None:
            return
        self._listed = list_documents(corpus, self._view.layer, self._view.sentences)
        self.table.show_rows(("Document", "Checked"), _Rows(self._listed))
        self.table.horizontalHeader().setSectionResizeMode(0, _STRETCHED)
        # A height that changed with each document would move the list under the pointer.
        sampled = corpus.documents[:: len(corpus.documents) // 50 + 1]
        lines = min(
            1 + max((len(metadata_of(each)) for each in sampled), default=0), _METADATA_ROWS
        )
        self.metadata.setFixedHeight(
            lines * self.metadata.verticalHeader().defaultSectionSize() + 2
        )
        self._follow()

    def _follow(self) -> None:
        corpus, listed, sentence = self._view.corpus, self._listed, self._view.sentence_in_sight()
        if listed is None or corpus is None or listed.documents is not corpus.documents:
            return
        place = NO_DOCUMENT if sentence is None else int(corpus.info.documents[sentence])
        rows = np.flatnonzero(listed.places == place)
        row = int(rows[0]) if len(rows) else -1
        if row != self.table.currentIndex().row():
            self.table.mark_row(row)
            self.table.scrollTo(self.table.currentIndex())
        document = None if place == NO_DOCUMENT else corpus.documents[place]
        pairs = [(DOCUMENT_KEY, document.id), *metadata_of(document)] if document else []
        if pairs != self._metadata:
            self._metadata = pairs
            shown = ((key, value[:_LONGEST_TIP]) for key, value in pairs)
            cells = [(Cell(key, muted=True, tip=key), Cell(text, tip=text)) for key, text in shown]
            self.metadata.show_rows(("", ""), cells)
            self.metadata.setColumnWidth(0, min(self.metadata.columnWidth(0), self.width() // 2))
            self.metadata.horizontalHeader().setSectionResizeMode(1, _STRETCHED)

    def _jump(self, row: int) -> None:
        if self._listed is not None:
            sentence = int(self._listed.firsts[row])
            self._view.restore(sentence, sentence, 0)

    def _filter_by(self, index: QModelIndex) -> None:
        if index.row() < len(self._metadata):
            self._listing.change_filters(documents="=".join(self._metadata[index.row()]))
