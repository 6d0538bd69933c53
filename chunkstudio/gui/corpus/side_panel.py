"""Beside the sentences: how far checking has come, the labels, and the documents."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QTabWidget, QToolButton, QWidget

from chunkstudio.corpus.layer import Status
from chunkstudio.gui.corpus.document_panel import DocumentPanel
from chunkstudio.gui.corpus.editor import Editor
from chunkstudio.gui.corpus.filter_menu import toggle_status
from chunkstudio.gui.corpus.label_panel import LabelPanel
from chunkstudio.gui.corpus.listing import Listing
from chunkstudio.gui.sentences.details import STATUS_MEANINGS, status_icon
from chunkstudio.gui.theme import colours
from chunkstudio.gui.widgets.controls import heading
from chunkstudio.gui.widgets.layout import GAP, column
from chunkstudio.gui.wording import checked_of
from chunkstudio.tasks.editing.labelling import status_counts

WIDTH = 264


class _ShareBar(QWidget):
    """A `QProgressBar` would repaint the window at once, in the middle of each edit."""

    def __init__(self) -> None:
        super().__init__()
        self._share = 0.0
        self.setFixedHeight(6)

    def show_share(self, share: float) -> None:
        self._share = share
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for share, colour in ((1, colours().border), (self._share, colours().accent_fill)):
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(QRectF(0, 0, share * self.width(), self.height()), 3, 3)


class SidePanel(QWidget):
    def __init__(self, editor: Editor, listing: Listing) -> None:
        super().__init__()
        self._studio, self._listing = editor.studio, listing
        self.progress = heading("")
        self._bar = _ShareBar()
        self._statuses = {status: self._status_button(status) for status in reversed(Status)}
        legend = QGridLayout()
        legend.setSpacing(0)
        for place, each in enumerate(self._statuses.values()):
            legend.addWidget(each, *divmod(place, 2), Qt.AlignmentFlag.AlignLeft)
            legend.setColumnStretch(place % 2, 1)
        self.labels = LabelPanel(editor, listing)
        self.documents = DocumentPanel(listing)
        self._tabs = QTabWidget()
        self._tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._tabs.addTab(self.labels, "Labels")
        self._tabs.addTab(self.documents, "Documents")
        top = column(self.progress, self._bar, legend, gap=4)
        top.setContentsMargins(GAP, 0, GAP, 0)
        self.setLayout(column(top, self._tabs, gap=0, grow=self._tabs))
        self.setMinimumWidth(WIDTH)
        editor.view.shown.connect(self._refresh)

    def _status_button(self, status: Status) -> QToolButton:
        made = QToolButton(autoRaise=True)
        made.setCheckable(True)
        made.setIcon(status_icon(status))
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        made.setToolTip(f"{STATUS_MEANINGS[status]}. Click to show only these.")
        made.clicked.connect(partial(toggle_status, self._listing, status))
        return made

    def _refresh(self) -> None:
        corpus, layer = self._studio.current, self._studio.current_layer
        total = 0 if corpus is None else len(corpus)
        counts = {Status.UNLABELLED: total} if layer is None else status_counts(layer)
        self.progress.setText("No layer yet" if layer is None else checked_of(layer))
        self._bar.show_share(counts.get(Status.CHECKED, 0) / max(total, 1))
        for status, each in self._statuses.items():
            each.setText(f"{counts.get(status, 0):,} {status.word}")
            each.setChecked(status in self._listing.filters.statuses)
        has_documents = corpus is not None and bool(corpus.documents)
        if has_documents != self._tabs.isTabVisible(1):
            self._tabs.setTabVisible(1, has_documents)
