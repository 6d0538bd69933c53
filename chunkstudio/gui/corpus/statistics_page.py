"""The statistics of the layer in hand, alone or beside another corpus's."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QWidget

from chunkstudio.corpus.statistics import Statistics, corpus_statistics
from chunkstudio.gui.corpus.bars import Bars, Swatch
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import choice, heading, label
from chunkstudio.gui.widgets.corpus_picker import CorpusPicker
from chunkstudio.gui.widgets.layout import GAP, STRETCH, Item, column, holder, row, scrolling
from chunkstudio.gui.widgets.table import DataTable
from chunkstudio.scoring.agreement import counterpart

_COLUMNS = 3
# In rows of bars: a card's title and margins.
_CARD_ROWS = 3


class StatisticsPage(QWidget):
    # A bar was clicked: the search that finds what it counts.
    search_requested = Signal(str)

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio = studio
        self._statistics: list[Statistics] = []
        self._pickers = (CorpusPicker(studio), CorpusPicker(studio, (), nothing="No other corpus"))
        for picker, name in zip(self._pickers, ("Corpus", "Beside"), strict=True):
            picker.setAccessibleName(name)
            picker.setMinimumContentsLength(22)
            picker.changed.connect(self._count)
        self.sizes = DataTable("Sizes")
        self.sizes.setFrameShape(QFrame.Shape.NoFrame)
        self.sizes.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.statuses = Bars("Sentences by status")
        self.lengths = Bars("Span lengths, in words")
        self.types = self._searchable("Labels", "label:{}")
        self.labels = self._searchable("IOB2 labels", "label:{}")
        self.tags = self._searchable("POS tags", "pos:{}")
        self.by_pos = self._searchable("P(label | POS)", "pos:{pos}&label:{}")
        self._pos = choice()
        self._pos.setAccessibleName("POS")
        self._pos.currentIndexChanged.connect(self._show_by_pos)
        self._cards = {
            bars: _card(bars, *[self._pos] * (bars is self.by_pos))
            for bars in (
                self.statuses,
                self.types,
                self.labels,
                self.lengths,
                self.by_pos,
                self.tags,
            )
        }
        self._columns = [column(STRETCH) for _ in range(_COLUMNS)]
        self._columns[0].insertWidget(0, _card(self.sizes))
        for card in self._cards.values():
            card.hide()
            # Until `_arrange` places it, a card with no parent would outlive the window.
            self._columns[0].insertWidget(1, card)
        cards = row(*self._columns, margin=GAP)
        for number in range(_COLUMNS):
            cards.setStretch(number, 1)
        studio.layer_changed.connect(self._count)
        first, second = self._pickers
        advice = label("Click a bar to see its sentences.", "hint")
        choices = row(Swatch(0), first, Swatch(1), second, STRETCH, advice, margin=GAP)
        self.setLayout(column(choices, scrolling(holder(cards)), gap=0))

    def showEvent(self, event: QShowEvent) -> None:
        self._count()

    def _searchable(self, name: str, query: str) -> Bars:
        bars = Bars(name)
        bars.setCursor(Qt.CursorShape.PointingHandCursor)
        bars.clicked.connect(
            lambda clicked: self.search_requested.emit(
                query.format(clicked, pos=self._pos.currentText())
            )
        )
        return bars

    def _count(self) -> None:
        if self.isVisible():
            corpora = [picker.corpus for picker in self._pickers if picker.corpus is not None]
            layer = self._studio.current_layer
            twins = [(each, layer and counterpart(layer, each)) for each in corpora]
            counted = [(each, twin.name if twin else "") for each, twin in twins]
            self._studio.jobs.start(
                "statistics",
                "Counting",
                lambda progress: [corpus_statistics(*each) for each in progress.each(counted)],
                self._show,
                visible=False,
            )

    def _show(self, statistics: list[Statistics]) -> None:
        self._statistics = statistics
        measures = list(dict.fromkeys(measure for each in statistics for measure in each.sizes))
        rows = [[name, *(each.sizes.get(name) for each in statistics)] for name in measures]
        self.sizes.show_rows(["", "This", "Other"][: len(statistics) + 1], rows)
        self.sizes.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        height = len(rows) * self.sizes.verticalHeader().defaultSectionSize()
        self.sizes.setFixedHeight(height + self.sizes.horizontalHeader().sizeHint().height() + 2)
        layer = self._studio.current_layer
        self.types.label_set = self.labels.label_set = layer.label_set if layer else None
        self.statuses.show_tallies([each.statuses for each in statistics])
        self.lengths.show_tallies([each.span_lengths for each in statistics])
        self.types.show_tallies([each.types for each in statistics])
        self.labels.show_tallies([each.labels for each in statistics])
        self.tags.show_tallies([each.pos_tags for each in statistics])
        chosen = self._pos.currentText()
        self._pos.clear()
        self._pos.addItems(self.tags.names)
        self._pos.setCurrentText(chosen)
        self._show_by_pos()
        self._arrange(len(rows))

    def _arrange(self, size_rows: int) -> None:
        """Put each card that has something to show in the column that is shortest."""
        heights = [size_rows + _CARD_ROWS, 0, 0]
        for bars in (self.types, self.labels, self.by_pos, self.statuses, self.lengths, self.tags):
            is_repeat = bars is self.tags and bars.tallies == self.types.tallies
            has_content = bool(bars.names) and not is_repeat
            shortest = heights.index(min(heights))
            target = self._columns[shortest]
            for each in self._columns:
                each.removeWidget(self._cards[bars])
            target.insertWidget(target.count() - 1, self._cards[bars])
            self._cards[bars].setVisible(has_content)
            heights[shortest] += (len(bars.names) * len(bars.tallies) + _CARD_ROWS) * has_content

    def _show_by_pos(self) -> None:
        tag = self._pos.currentText()
        self.by_pos.show_tallies([each.labels_by_pos.get(tag, {}) for each in self._statistics])


def _card(content: QWidget, *controls: Item) -> QFrame:
    title = row(heading(content.accessibleName()), STRETCH, *controls)
    return holder(column(title, content, margin=10), "card")
