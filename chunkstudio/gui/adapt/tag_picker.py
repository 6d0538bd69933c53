"""A field in which an answer's tags are typed, above a list that completes them."""

import re
from collections.abc import Mapping, Sequence

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QWidget

from chunkstudio.adaptation.answers import NEW, tag_name
from chunkstudio.adaptation.tagset import TagInfo
from chunkstudio.corpus.label_set import KEYS
from chunkstudio.gui.widgets.layout import column
from chunkstudio.gui.widgets.table import Cell, DataTable

_Key = Qt.Key
_HISTORY_KEYS = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
_ADDING = "Add a tag that the source lacks"


class TagPicker(QWidget):
    accepted = Signal()
    # Page Up or Page Down was pressed: -1 or 1.
    paged = Signal(int)
    # The use before or after is wanted: -1 or 1.
    stepped = Signal(int)
    escaped = Signal()
    # A key is to give a tag from now on.
    keyed = Signal(str, str)

    def __init__(self) -> None:
        super().__init__()
        self.field = QLineEdit()
        self.list = DataTable("Tags", one_row=True)
        self._tags: Sequence[TagInfo] = ()
        self._shown: Sequence[TagInfo] = ()
        self._keys: Mapping[str, str] = {}
        self._for_use = False
        self._offered = ""
        self.field.setAccessibleName("Answer")
        self.field.installEventFilter(self)
        self.field.textChanged.connect(self._filter)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.horizontalHeader().hide()
        self.list.horizontalHeader().setMinimumSectionSize(1)
        self.list.clicked.connect(lambda index: self._add(self._shown[index.row()].tag))
        self.setFocusProxy(self.field)
        self.setLayout(column(self.field, self.list, gap=4))

    @property
    def typed(self) -> str:
        """The field's text, if it is not the answer that was offered."""
        return "" if self.field.text() == self._offered else self.field.text()

    def set_keys(self, tags: Mapping[str, str]) -> None:
        self._keys = tags
        self._filter()

    def offer(
        self, tags: Sequence[TagInfo], answer: Sequence[str] = (), *, for_use: bool = False
    ) -> None:
        """An earlier answer starts selected: typing replaces it, and End goes on from it."""
        self._tags, self._for_use = tags, for_use
        self.field.setPlaceholderText(
            "Its right tag. Up and Down choose a use"
            if for_use
            else "Likeliest first, such as: UH RB"
        )
        self._offered = "".join(f"{tag} " for tag in answer)
        self.field.setText(self._offered)
        self.field.selectAll()
        self._filter()

    def answer(self) -> list[str]:
        """What was typed, with the list's highlighted tag for an unfinished last word."""
        if (tag := self._highlighted()) is not None:
            self._add(tag)
        return self.field.text().split()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        if event.type() == QEvent.Type.ShortcutOverride and any(map(event.matches, _HISTORY_KEYS)):
            # The field nearly always has the focus, and would take these keys for its own text.
            event.ignore()
            return True
        if event.type() != QEvent.Type.KeyPress:
            return False
        key, tag = event.key(), self._highlighted()
        with_alt = bool(event.modifiers() & Qt.KeyboardModifier.AltModifier)
        if key in (_Key.Key_Return, _Key.Key_Enter):
            self.accepted.emit()
        elif key in (_Key.Key_Up, _Key.Key_Down):
            self._step(1 if key == _Key.Key_Down else -1, with_alt=with_alt)
        elif key in (_Key.Key_PageUp, _Key.Key_PageDown):
            self.paged.emit(1 if key == _Key.Key_PageDown else -1)
        elif key == _Key.Key_Escape and self._for_use:
            self.escaped.emit()
        elif key == _Key.Key_Space and tag is not None:
            self._add(tag)
        elif with_alt and _Key.Key_1 <= key <= _Key.Key_9:
            if (tag := tag or next(reversed(self.field.text().split()), None)) in self._names():
                self.keyed.emit(KEYS[key - _Key.Key_1], tag)
        elif event.text() in KEYS and not self._fragment():  # In NN1, a digit is a letter.
            if event.text() in self._keys and self._keys[event.text()] in self._names():
                self._add(self._keys[event.text()])
        else:
            return False
        return True

    def _step(self, step: int, *, with_alt: bool) -> None:
        if with_alt or (self._for_use and not self._fragment()):
            self.stepped.emit(step)
        else:
            row = self.list.currentIndex().row() + step
            self.list.selectRow(min(max(row, 0), len(self._shown) - 1))

    def _names(self) -> list[str]:
        return [info.tag for info in self._tags]

    def _highlighted(self) -> str | None:
        row = self.list.currentIndex().row()
        return None if row < 0 else self._shown[row].tag

    def _fragment(self) -> str:
        return self.field.text().rpartition(" ")[2]

    def _add(self, tag: str) -> None:
        """A use has one tag, so there a key or a click replaces any other."""
        is_picked = self._for_use and not self._fragment()
        replacing = is_picked or self.field.selectedText() == self.field.text()
        done = [] if replacing else self.field.text().rpartition(" ")[0].split()
        self.field.setText("".join(f"{each} " for each in dict.fromkeys([*done, tag])))
        self._filter()
        self.field.setFocus()

    def _filter(self) -> None:
        fragment, names = self._fragment(), self._names()
        ranks = [(_match(fragment, info), place) for place, info in enumerate(self._tags)]
        self._shown = found = [self._tags[place] for rank, place in sorted(ranks) if rank >= 0]
        if (name := tag_name(fragment)) and name.upper() not in map(str.upper, names):
            # Typed letters are a search in any case, and after the mark they are the name itself.
            is_shouted = name == fragment and all(each == each.upper() for each in names)
            self._shown = [
                *found,
                TagInfo(NEW + (name.upper() if is_shouted else name), _ADDING, ()),
            ]
        keys = {tag: key for key, tag in self._keys.items()}
        rows = [
            (
                Cell(keys.get(info.tag, ""), muted=True),
                Cell(info.tag, bold=True),
                Cell(_gloss(info), tip=f"{info.description}\n{', '.join(info.examples)}".strip()),
            )
            for info in self._shown
        ]
        self.list.show_rows(("", "Tag", ""), rows)
        self.list.setColumnWidth(0, self.fontMetrics().horizontalAdvance("000"))
        self.list.setColumnWidth(2, 0)  # It stretches, and so is cut at the list's edge.
        self.list.scrollToTop()
        # A new tag is never highlighted unasked, or each slip would make one.
        if fragment and found:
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
