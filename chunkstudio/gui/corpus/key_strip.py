"""The editor's keys, on screen under the sentences. Each can be clicked as well."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QLayout, QSizePolicy

from chunkstudio.corpus.label_set import KEYS, LabelSet
from chunkstudio.corpus.layer import Kind
from chunkstudio.gui.actions import Command
from chunkstudio.gui.corpus.editor import Editor
from chunkstudio.gui.theme import colours
from chunkstudio.gui.widgets.controls import label, tooltip
from chunkstudio.gui.widgets.layout import GAP, STRETCH, column, holder, row
from chunkstudio.gui.wording import noun_of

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
    def __init__(self, editor: Editor, *more: tuple[Command, str]) -> None:
        """`more` are the owner's commands, each with a word for it."""
        super().__init__()
        self._editor = editor
        self._digits = {
            key: KeyButton(key, "", partial(self._run, partial(editor.apply_key, key)))
            for key in KEYS
        }
        self._advice = label("Select words and press L: new labels get the keys 1 to 9.", "hint")
        offered = (*editor.commands(), *(command for command, _ in more))
        commands = {command.keys.partition(";")[0]: command for command in offered}

        def key(name: str, text: str) -> KeyButton:
            command = commands[name]
            return KeyButton(name, text, partial(self._run, command.run), command.text.rstrip("…"))

        def pair(first: str, second: str, text: str) -> QLayout:
            return row(key(first, ""), key(second, text), gap=0)

        self._label, self._tag, self._whole = key("L", ""), key("T", "POS tag"), key("C", "")
        self._switch = key("P", "")
        self._for_spans = holder(
            row(self._whole, pair("[", "]", "Grow"), pair("{", "}", "Shrink"), gap=10)
        )
        help_text = label("F1 lists every key", "hint")
        labels = row(*self._digits.values(), self._advice, STRETCH, help_text, gap=10)
        # The row keeps its height when it has no label to show.
        labels.addStrut(self._switch.sizeHint().height())
        others = row(
            *(self._label, self._tag, key("Del", "Clear"), key("E", "Everywhere"), self._for_spans),
            *(key("W", "Edit words"), key("J", "Join"), self._switch, STRETCH),
            *(key(command.keys, word) for command, word in more),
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
        has_tags, pos = layer is not None and layer.kind is Kind.TAGS, self._editor.pos
        self._label.setText("New span" if self._editor.begins_spans else "Label")
        self._tag.setText("Tag" if has_tags else "POS tag")
        self._whole.setText(f"Whole {noun_of(layer)}")
        self._for_spans.setVisible(not has_tags)
        self._switch.setText("Back" if layer is pos else "To POS")
        self._switch.setVisible(pos is not None and not self._editor.begins_spans)

    def _run(self, run: Callable[[], object]) -> None:
        self._editor.view.setFocus()
        run()
