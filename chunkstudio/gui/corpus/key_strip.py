"""The editor's keys, on screen under the sentences. Each can be clicked as well."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QLayout, QSizePolicy

from chunkstudio.corpus.label_set import KEYS, LabelSet
from chunkstudio.gui.corpus.editor import Editor
from chunkstudio.gui.theme import colours
from chunkstudio.gui.widgets.controls import label, tooltip
from chunkstudio.gui.widgets.layout import GAP, STRETCH, column, row

_WIDEST_TEXT = 110
_CAP_PADDING = 10


class KeyButton(QAbstractButton):
    """A key cap and what it does. A click leaves the focus where it was."""

    def __init__(self, key: str, text: str, run: Callable[[], object], tip: str = "") -> None:
        super().__init__()
        self._key = key
        self.colour = ""
        self.setText(text)
        self.setAccessibleName("" if text else tip)
        self.setToolTip(tooltip(tip))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: run())

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        text_width = min(metrics.horizontalAdvance(self.text()), _WIDEST_TEXT)
        return QSize(self._cap_width() + text_width + 6, metrics.height() + 6)

    def minimumSizeHint(self) -> QSize:
        return QSize(self._cap_width(), self.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = colours()
        cap = QRectF(0.5, 1.5, self._cap_width() - 1, self.height() - 3)
        fill = QColor(self.colour or theme.base)
        fill.setAlphaF(0.35 if self.colour else 1)
        words = QRectF(self.rect()).adjusted(cap.right() + 4, 0, 0, 0)
        elide = Qt.TextElideMode.ElideRight
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(self.colour or theme.border))
            painter.setBrush(fill)
            painter.drawRoundedRect(cap, 4, 4)
            painter.setPen(QColor(theme.text))
            painter.drawText(cap, Qt.AlignmentFlag.AlignCenter, self._key)
            painter.setPen(QColor(theme.text if self.colour else theme.muted))
            text = self.fontMetrics().elidedText(self.text(), elide, int(words.width()))
            painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, text)

    def _cap_width(self) -> int:
        metrics = self.fontMetrics()
        return max(metrics.horizontalAdvance(self._key) + _CAP_PADDING, metrics.height() + 3)


class KeyStrip(QFrame):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._digits = {
            key: KeyButton(key, "", partial(self._run, partial(editor.apply_key, key)))
            for key in KEYS
        }
        self._advice = label("Select words and press L: new labels get the keys 1 to 9.", "hint")
        commands = {command.keys.partition(";")[0]: command for command in editor.commands()}

        def key(name: str, text: str) -> KeyButton:
            command = commands[name]
            return KeyButton(name, text, partial(self._run, command.run), command.text.rstrip("…"))

        def pair(first: str, second: str, text: str) -> QLayout:
            return row(key(first, ""), key(second, text), gap=0)

        self._switch = key("P", "POS and back")
        labels = row(*self._digits.values(), self._advice, STRETCH, self._switch, gap=10)
        others = row(
            *(key("L", "Label"), key("T", "POS tag"), key("Del", "Clear")),
            *(key("E", "Everywhere"), key("C", "Whole span")),
            *(pair("[", "]", "Grow"), pair("{", "}", "Shrink")),
            *(key("W", "Edit words"), key("J", "Join")),
            *(STRETCH, label("F1 lists every key", "hint")),
            gap=10,
        )
        self.setLayout(column(labels, others, margin=GAP, gap=4))
        editor.digits_changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        layer = self._editor.layer
        label_set = LabelSet() if layer is None else layer.label_set
        for key, digit in self._digits.items():
            label = label_set.with_key(key)
            digit.setVisible(label is not None)
            if label is not None:
                digit.colour = label.colour
                digit.setText(label.name)
                digit.setToolTip(tooltip(f"Label the selection as {label.name}"))
        self._advice.setVisible(not label_set)

    def _run(self, run: Callable[[], object]) -> None:
        self._editor.view.setFocus()
        run()
