"""The small windows that open under the selection: for a label, for words and for a note."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit

from chunkstudio.corpus.label_set import Label
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.widgets.controls import hint
from chunkstudio.gui.widgets.layout import column
from chunkstudio.gui.widgets.table import Cell, DataTable

# Stands for a space inside a word, where a typed space parts two words.
_INNER_SPACE = "␣"
_MOST_LINES = 11
_LIST_STEPS: dict[int, int] = {
    Qt.Key.Key_Up: -1,
    Qt.Key.Key_Down: 1,
    Qt.Key.Key_PageUp: -10,
    Qt.Key.Key_PageDown: 10,
}


class _Popup(QFrame):
    def __init__(self, view: SentenceView, name: str) -> None:
        super().__init__(view, Qt.WindowType.Popup)
        self._view = view
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("role", "card")
        self.field = QLineEdit()
        self.field.setAccessibleName(name)

    def pop_up(self) -> None:
        """Show under the selection or, with no room there, above it."""
        self.adjustSize()
        screen, point = self.screen().availableGeometry(), self._view.popup_point()
        top, selection = point.y(), self._view.selection
        if selection is not None and top + self.height() > screen.bottom():
            word = self._view.token_box(selection.sentence, selection.start)
            top = max(screen.top(), top - int(word.height()) - self.height() - 8)
        self.move(max(screen.left(), min(point.x(), screen.right() - self.width())), top)
        self.show()
        self.field.setFocus()


class LabelPicker(_Popup):
    """Narrows `offered` as the user types, and takes a new one too."""

    def __init__(
        self,
        view: SentenceView,
        layer: str,
        offered: Sequence[Label],
        pick: Callable[[str | None], object],
        nothing: str = "",
    ) -> None:
        super().__init__(view, "Label")
        self._pick, self._nothing = pick, nothing
        self._labels = {label.name: label.description for label in offered}
        self._colours: dict[str | None, str] = {label.name: label.colour for label in offered}
        self._numbered = {label.key: label.name for label in offered if label.key}
        if any(name[:1].isdigit() for name in self._labels):
            self._numbered = {}  # A digit may be the start of a label, such as 3SG.
        self.field.setPlaceholderText(f"Type a label for {layer}, or a new one")
        self._offered: list[str | None] = []
        self.offers = DataTable("Labels", one_row=True)
        self.offers.horizontalHeader().hide()
        self.offers.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        self.offers.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.offers.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self.field, self.offers, margin=6, gap=4))
        self.field.textEdited.connect(self._narrow)
        self.field.returnPressed.connect(self._pick_current)
        self.offers.clicked.connect(self._pick_current)
        self._narrow("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _LIST_STEPS.get(event.key()):
            row = self.offers.currentIndex().row() + step
            self.offers.selectRow(max(0, min(row, len(self._offered) - 1)))
        else:
            super().keyPressEvent(event)

    def _narrow(self, text: str) -> None:
        if text in self._numbered:
            self._finish(self._numbered[text])
            return
        typed = text.strip()
        offers: dict[str | None, str] = {
            label: self._labels[label] for label in _matching(self._labels, typed)
        }
        if typed and typed not in self._labels:
            offers[typed] = "A new label"
        if self._nothing and not typed:
            offers[None] = self._nothing
        digits: dict[str | None, str] = {label: digit for digit, label in self._numbered.items()}
        rows = [
            (
                Cell(digits.get(label), muted=True),
                Cell(label, bold=True, swatch=self._colours.get(label, "")),
                Cell(meaning, muted=True),
            )
            for label, meaning in offers.items()
        ]
        self._offered = list(offers)
        self.offers.show_rows(("", "", ""), rows)
        self.offers.selectRow(0)
        lines = min(max(len(rows), 1), _MOST_LINES)
        self.offers.setFixedSize(480, lines * self.offers.verticalHeader().defaultSectionSize() + 2)
        self.adjustSize()

    def _pick_current(self) -> None:
        if self._offered:
            self._finish(self._offered[self.offers.currentIndex().row()])

    def _finish(self, label: str | None) -> None:
        self.close()
        self._pick(label)


def _matching(labels: Mapping[str, str], typed: str) -> list[str]:
    """The label that was typed, in any case, then those that start with it or hold it."""
    folded = typed.casefold()

    def rank(label: str) -> tuple[bool, ...]:
        own = label.casefold()
        return label != typed, own != folded, not own.startswith(folded)

    return sorted((label for label in labels if folded in label.casefold()), key=rank)


class WordField(_Popup):
    def __init__(
        self, view: SentenceView, words: Sequence[str], retype: Callable[[list[str]], object]
    ) -> None:
        super().__init__(view, "Words")
        self._retype = retype
        self._has_spaces = any(" " in word for word in words)
        self.field.setMaxLength(2**30)
        self.field.setText(" ".join(word.replace(" ", _INNER_SPACE) for word in words))
        self.field.selectAll()
        self.field.setMinimumWidth(380)
        advice = hint("A space splits a word, and an empty field deletes it. Enter applies.")
        self.setLayout(column(self.field, advice, margin=6, gap=4))
        self.field.returnPressed.connect(self._finish)

    def _finish(self) -> None:
        words = [word for word in self.field.text().split(" ") if word]
        self._retype([w.replace(_INNER_SPACE, " ") for w in words] if self._has_spaces else words)
        self.close()


class NoteField(_Popup):
    def __init__(self, view: SentenceView, note: str, write: Callable[[str], object]) -> None:
        super().__init__(view, "Note")
        self._write = write
        self.field.setMaxLength(2**30)
        self.field.setText(note)
        self.field.setMinimumWidth(460)
        advice = hint("Enter keeps the note, and an empty field deletes it.")
        self.setLayout(column(self.field, advice, margin=6, gap=4))
        self.field.returnPressed.connect(self._finish)

    def _finish(self) -> None:
        self._write(self.field.text())
        self.close()
