"""The sentence view: a canvas whose words can be selected by mouse and keyboard."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from chunkstudio.base.arrays import Integers
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.layer import Kind
from chunkstudio.corpus.spans import Span
from chunkstudio.figures.description.bands import Bands
from chunkstudio.figures.description.tiers import Tier
from chunkstudio.gui.sentences.canvas import SentenceCanvas
from chunkstudio.gui.sentences.layout import PADDING
from chunkstudio.gui.studio import Studio

KEY_HELP = (
    ("Arrows", "Move by a word or a line"),
    ("Shift+Left or Right", "Extend the selection"),
    ("Home or End", "Go to the sentence's first or last word"),
    ("PgUp or PgDown", "Move by a screen"),
    ("Ctrl+Home or End", "Go to the first or last sentence"),
)

_Key = Qt.Key
_EDGE_REACH = 6


class Selection(NamedTuple):
    """Words of one sentence of the first tier, from where selecting began to where it is now."""

    sentence: int
    anchor: int
    cursor: int

    @property
    def start(self) -> int:
        return min(self.anchor, self.cursor)

    @property
    def stop(self) -> int:
        return max(self.anchor, self.cursor) + 1


class SentenceView(SentenceCanvas):
    selection_changed = Signal()
    # The mouse was let go after a drag over words.
    dragged_over = Signal()
    double_clicked = Signal()
    # Enter was pressed, and not held. As a shortcut it would be taken from the view's pop-ups.
    entered = Signal()
    # The view was given other tiers.
    shown = Signal()
    # A span's edge was dragged: the sentence, the old span and the new one.
    span_resized = Signal(int, object, object)

    def __init__(self, studio: Studio, placeholder: str = "") -> None:
        super().__init__(studio, placeholder)
        self.selection: Selection | None = None
        self.edges_draggable = False
        # The name of the layer on whose row of labels the mouse was last pressed, if on any.
        self.pressed_layer: str | None = None
        # And the number of the tier there.
        self.pressed_tier = 0
        self._pressed_at: QPointF | None = None
        self._resized: Span | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setMouseTracking(True)

    def show_tiers(
        self,
        tiers: Sequence[Tier],
        sentences: Integers | Sequence[int] | None = None,
        *,
        keep_place: bool = False,
    ) -> None:
        # Nobody may hear of the scrolling while the selection is still that of the old tiers.
        with QSignalBlocker(self):
            super().show_tiers(tiers, sentences, keep_place=keep_place)
        kept = self.selection if keep_place else None
        self._set_selection(kept and self._clamped(*kept))
        self.scrolled.emit()
        self.shown.emit()

    def select(self, sentence: int, start: int = 0, stop: int | None = None) -> None:
        """Select words, by default one, and scroll to them, if their sentence is in the list."""
        self._move(sentence, start, start if stop is None else stop - 1)

    def restore(self, top: int | None, selected: int | None, word: int) -> None:
        """Put a sentence at the top, and the cursor on a word, which may be out of sight."""
        self.scroll_to(0 if top is None else int(np.searchsorted(self.sentences, top)))
        self._set_selection(None if selected is None else self._clamped(selected, word, word))

    def sentence_in_sight(self) -> int | None:
        """The selected sentence if it is on screen, and otherwise the one at the top."""
        on_screen = [int(self.sentences[row]) for row, _ in self.visible_rows()]
        if self.selection is not None and self.selection.sentence in on_screen:
            return self.selection.sentence
        return next(iter(on_screen), None)

    def reveal_selection(self) -> None:
        """Scroll back to the selection, if it is off screen."""
        if (selection := self.selection) is not None:
            box = self.token_box(selection.sentence, selection.cursor)
            if not box.toRect().intersects(self.viewport().rect()):
                self._move(*selection)

    def popup_point(self) -> QPoint:
        """The place on the screen just under the selection, for a menu or a picker."""
        selection = self.selection
        corner = QPoint()
        if selection is not None:
            corner = self.token_box(selection.sentence, selection.start).bottomLeft().toPoint()
        return self.viewport().mapToGlobal(corner + QPoint(0, 4))

    def export_figure(self) -> None:
        """Save the selected sentence, or else the one at the top, as a figure."""
        if not self.row_count():
            raise ChunkStudioError("There is no sentence to export.")
        sentence = self.selection.sentence if self.selection else int(self.sentences[self.top_row])
        from chunkstudio.gui.sentences.exporting import export_sentence_dialog  # Seldom needed.

        export_sentence_dialog(self.studio, self.tiers, sentence)

    def highlight(self, sentence: int) -> range:
        selection = self.selection
        if selection is None or selection.sentence != sentence:
            return range(0)
        return range(selection.start, selection.stop)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, modifiers = event.key(), event.modifiers()
        if key in (_Key.Key_Return, _Key.Key_Enter) and not event.isAutoRepeat():
            self.entered.emit()
        if not self.row_count() or not _Key.Key_Home <= key <= _Key.Key_PageDown:
            event.ignore()
        elif modifiers & Qt.KeyboardModifier.ControlModifier and key <= _Key.Key_End:
            self.select(int(self.sentences[0 if key == _Key.Key_Home else -1]))
        elif key >= _Key.Key_PageUp:
            self.scroll_by(self.viewport().height() * (1 if key == _Key.Key_PageDown else -1))
            self.select(
                int(self.sentences[min(self.top_row + bool(self._top[1]), self.row_count() - 1)])
            )
        elif self.selection is None:
            self.select(int(self.sentences[self.top_row]))
        else:
            self._step(self.selection, key, bool(modifiers & Qt.KeyboardModifier.ShiftModifier))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (found := self.locate(event.position())) is None:
            return
        row, point = found
        sentence, token = int(self.sentences[row]), self.layout_of(row).token_at(point)
        old = self.selection if self.selection and self.selection.sentence == sentence else None
        if event.button() != Qt.MouseButton.LeftButton:
            if old is None or not old.start <= token < old.stop:
                self._set_selection(Selection(sentence, token, token))
            return
        self._pressed_at = event.position()
        placed = self.layout_of(row).row_at(point)
        self.pressed_layer = placed.row.layer if placed else None
        self.pressed_tier = self.layout_of(row).version_at(point)
        span = self._span_under(row, point)
        fixed_end = self._opposite_end(row, point)
        self._resized = None if fixed_end is None else span
        if fixed_end is not None:
            self._set_selection(Selection(sentence, fixed_end, token))
        elif old and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._set_selection(old._replace(cursor=token))
        elif span is not None:
            self._set_selection(Selection(sentence, span.start, span.stop - 1))
        else:
            self._set_selection(Selection(sentence, token, token))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is None or self.selection is None:
            found = self.locate(event.position())
            on_edge = found is not None and self._opposite_end(*found) is not None
            shape = Qt.CursorShape.SizeHorCursor if on_edge else Qt.CursorShape.ArrowCursor
            self.viewport().setCursor(shape)
        elif self._has_dragged(event):
            for row, y in self.visible_rows():
                if self.sentences[row] == self.selection.sentence:
                    token = self.layout_of(row).token_at(event.position() - QPointF(0, y))
                    self._set_selection(self.selection._replace(cursor=token))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        dragged, old, selection = self._has_dragged(event), self._resized, self.selection
        self._pressed_at = self._resized = None
        if not dragged or selection is None:
            return
        if old is None:
            self.dragged_over.emit()
        elif (new := Span(selection.start, selection.stop, old.type)) != old:
            self.span_resized.emit(selection.sentence, old, new)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        self._pressed_at = None
        if self.locate(event.position()) is not None:
            self.double_clicked.emit()

    def _has_dragged(self, event: QMouseEvent) -> bool:
        start = self._pressed_at
        return start is not None and (event.position() - start).manhattanLength() > _EDGE_REACH

    def _span_under(self, row: int, point: QPointF) -> Span | None:
        """The span whose band is under the point, in any layer of the first tier."""
        layout = self.layout_of(row)
        placed, token = layout.row_at(point), layout.token_at(point)
        if placed is None or placed.row.kind is Kind.TAGS:
            return None
        touched = Bands.of(placed.row, raw=False).touching(range(token, token + 1))
        return next((band.span for band in touched), None)

    def _opposite_end(self, row: int, point: QPointF) -> int | None:
        """If the point is on a draggable edge of a span, the word at its other end."""
        layout = self.layout_of(row)
        is_draggable = self.edges_draggable and layout.row_at(point) is layout.versions[0].main
        if not is_draggable or (span := self._span_under(row, point)) is None:
            return None
        first, last, token = span.start, span.stop - 1, layout.token_at(point)
        box = next(layout.token_boxes(token, token + 1))
        opening, closing = (box.left(), box.right())[:: -1 if layout.right_to_left else 1]
        if token == last and abs(point.x() - closing) <= _EDGE_REACH:
            return first
        return last if token == first and abs(point.x() - opening) <= _EDGE_REACH else None

    def _step(self, selection: Selection, key: int, extend: bool) -> None:
        row = self.row_of(selection.sentence)
        assert row is not None
        if key in (_Key.Key_Up, _Key.Key_Down):
            target_row, cursor = self._next_line(row, selection.cursor, key == _Key.Key_Down)
        elif key in (_Key.Key_Home, _Key.Key_End):
            target_row, cursor = row, 0 if key == _Key.Key_Home else self._length(row) - 1
        else:
            forward = (key == _Key.Key_Right) != self.layout_of(row).right_to_left
            edge = selection.stop - 1 if forward else selection.start
            target_row, cursor = self._next_word(row, selection.cursor if extend else edge, forward)
        if not extend:
            self._move(int(self.sentences[target_row]), cursor, cursor)
        elif target_row == row:
            self._move(selection.sentence, selection.anchor, cursor)

    def _next_word(self, row: int, position: int, forward: bool) -> tuple[int, int]:
        step = 1 if forward else -1
        if 0 <= position + step < self._length(row):
            return row, position + step
        if not 0 <= row + step < self.row_count():
            return row, position
        return row + step, 0 if forward else self._length(row + step) - 1

    def _next_line(self, row: int, position: int, down: bool) -> tuple[int, int]:
        layout, step = self.layout_of(row), 1 if down else -1
        centre = next(layout.token_boxes(position, position + 1)).center()
        line = layout.line_at(centre.y()) + step
        if not 0 <= line < layout.line_count:
            if not 0 <= row + step < self.row_count():
                return row, position
            row += step
            layout = self.layout_of(row)
            line = 0 if down else layout.line_count - 1
        return row, layout.token_at(QPointF(centre.x(), layout.line_top(line)))

    def _length(self, row: int) -> int:
        return len(self.layout_of(row).versions[0].columns)

    def _move(self, sentence: int, anchor: int, cursor: int) -> None:
        row, selection = self.row_of(sentence), self._clamped(sentence, anchor, cursor)
        if row is None or selection is None:
            return
        layout = self.layout_of(row)
        if layout.height <= self.viewport().height():
            self.reveal(row, 0, layout.height)
        else:
            box = next(layout.token_boxes(selection.cursor, selection.cursor + 1))
            self.reveal(row, int(box.top()) - PADDING, int(box.bottom()) + PADDING)
        self._set_selection(selection)

    def _clamped(self, sentence: int, anchor: int, cursor: int) -> Selection | None:
        if (row := self.row_of(sentence)) is None:
            return None
        last = self._length(row) - 1
        return Selection(sentence, min(max(anchor, 0), last), min(max(cursor, 0), last))

    def _set_selection(self, selection: Selection | None) -> None:
        if selection == self.selection:
            return
        self.selection = selection
        if selection is not None:
            corpus = self.tiers[0].corpus
            first = corpus.bounds(selection.sentence)[0]
            words = corpus.words.strings(first + selection.start, first + selection.stop)
            self.setAccessibleDescription(f"Sentence {selection.sentence + 1}: {' '.join(words)}")
        self.update_rows()
        self.selection_changed.emit()
