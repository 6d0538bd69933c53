"""A field in which an answer's tags are typed, above a list that completes them."""

import re
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from chunkstudio.adaptation.tagset import TagInfo
from chunkstudio.gui.widgets.layout import column
from chunkstudio.gui.widgets.table import Cell, DataTable

_Key = Qt.Key
_NUMBERED = 9


class TagPicker(QWidget):
    accepted = Signal()
    # Page Up or Page Down was pressed: -1 or 1.
    paged = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.field = QLineEdit()
        self.list = DataTable("Tags", one_row=True)
        self._tags: Sequence[TagInfo] = ()
        self._shown: Sequence[TagInfo] = ()
        self.field.setAccessibleName("Answer")
        self.field.setPlaceholderText("Its usual tags, likeliest first")
        self.field.installEventFilter(self)
        self.field.textChanged.connect(self._filter)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.horizontalHeader().hide()
        self.list.clicked.connect(lambda index: self._add(index.row()))
        self.setFocusProxy(self.field)
        self.setLayout(column(self.field, self.list, gap=4))

    def offer(self, tags: Sequence[TagInfo], answer: Sequence[str] = ()) -> None:
        """An earlier answer starts selected: typing replaces it, and End goes on from it."""
        self._tags = tags
        self.field.setText("".join(f"{tag} " for tag in answer))
        self.field.selectAll()
        self._filter()

    def answer(self) -> list[str]:
        """What was typed, with the list's highlighted tag for an unfinished last word."""
        self._add(self.list.currentIndex().row())
        return self.field.text().split()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        key, row = event.key(), self.list.currentIndex().row()
        digit = event.text() in tuple("123456789")
        if key in (_Key.Key_Return, _Key.Key_Enter):
            self.accepted.emit()
        elif key in (_Key.Key_Up, _Key.Key_Down):
            step = 1 if key == _Key.Key_Down else -1
            self.list.selectRow(min(max(row + step, 0), len(self._shown) - 1))
        elif key in (_Key.Key_PageUp, _Key.Key_PageDown):
            self.paged.emit(1 if key == _Key.Key_PageDown else -1)
        elif key == _Key.Key_Space and row >= 0:
            self._add(row)
        elif digit and not self._fragment():  # Within a word, as in NN1, a digit is a letter.
            self._add(int(event.text()) - 1)
        else:
            return False
        return True

    def _fragment(self) -> str:
        return self.field.text().rpartition(" ")[2]

    def _add(self, row: int) -> None:
        if 0 <= row < len(self._shown):
            replacing = self.field.selectedText() == self.field.text()
            done = [] if replacing else self.field.text().rpartition(" ")[0].split()
            tags = dict.fromkeys([*done, self._shown[row].tag])
            self.field.setText("".join(f"{tag} " for tag in tags))
            self._filter()
        self.field.setFocus()

    def _filter(self) -> None:
        fragment = self._fragment()
        ranks = [(_match(fragment, info), place) for place, info in enumerate(self._tags)]
        self._shown = [self._tags[place] for rank, place in sorted(ranks) if rank >= 0]
        rows = [
            (
                Cell(str(place + 1) if place < _NUMBERED and not fragment else "", muted=True),
                Cell(info.tag, bold=True),
                Cell(_gloss(info), tip=f"{info.description}\n{', '.join(info.examples)}".strip()),
            )
            for place, info in enumerate(self._shown)
        ]
        self.list.show_rows(("", "Tag", ""), rows)
        self.list.setColumnWidth(2, 0)  # It stretches, and so is cut at the list's edge.
        self.list.scrollToTop()
        if fragment and rows:
            self.list.selectRow(0)


def _match(fragment: str, info: TagInfo) -> int:
    """How well typed letters fit a tag or its description: 0 is best, and -1 is not at all."""
    letters, tag = fragment.lower(), info.tag.lower()
    words = info.description.lower().partition("(")[0].split()
    described = len(letters) > 2 and any(word.startswith(letters) for word in words)
    # A morphological tag, such as NOUN|Case=Gen, is also found by a later part.
    in_part = re.search(rf"\b{re.escape(letters)}", tag) is not None
    fits = (fragment == info.tag, letters == tag, tag.startswith(letters), described, in_part)
    return fits.index(True) if any(fits) else -1


def _gloss(info: TagInfo) -> str:
    """The description, with the source's own examples in place of the stock ones."""
    if not info.examples:
        return info.description
    meaning = info.description.partition(" (")[0]
    return ": ".join(filter(None, (meaning, ", ".join(info.examples))))
