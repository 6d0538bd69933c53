"""Shows the latest notice, above the workspace or in the status line."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QLabel

from chunkstudio.gui.actions import Command, make_action
from chunkstudio.gui.studio import Notice
from chunkstudio.gui.theme import colours, icon
from chunkstudio.gui.widgets.controls import action_button, button, label, literal
from chunkstudio.gui.widgets.layout import row

_NEWS_LASTS_MS = 8000
_LONGEST_NEWS = 110
_LONGEST_TEXT = 700


class Banner(QFrame):
    """An error, an offer or a long text stays here until it is dismissed or replaced.

    Short news goes to `news` in the status line and fades, so that nothing moves under the mouse.
    """

    def __init__(self) -> None:
        super().__init__()
        self.notice: Notice | None = None
        self.news = label(role="news")
        self._icon = QLabel()
        self._text = label(wrap=True)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._button = button("", self._follow_up)
        self._timer = QTimer(self, singleShot=True, interval=_NEWS_LASTS_MS)
        self._timer.timeout.connect(self.dismiss)
        dismiss = action_button(make_action(Command("Dismiss", self.dismiss, icon="close"), self))
        self.setLayout(
            row(self._icon, self._text, self._button, dismiss, margin=6, grow=self._text)
        )
        self.dismiss()

    def show_notice(self, notice: Notice) -> None:
        self.dismiss()
        self.notice = notice
        text = notice.text.strip()
        if not (notice.is_error or notice.follow_up or len(text) > _LONGEST_NEWS or "\n" in text):
            self.news.setText(text)
            self.news.show()
            self._timer.start()
            return
        self._text.setText(text if len(text) < _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…")
        self._button.setText(literal(notice.button))
        self._button.setVisible(notice.follow_up is not None)
        shape, colour = ("alert-circle", colours().error)
        if not notice.is_error:
            shape, colour = ("information", colours().accent)
        self._icon.setPixmap(icon(shape, colour).pixmap(18, 18))
        self.setProperty("role", "error" if notice.is_error else "notice")
        self.style().unpolish(self)
        self.style().polish(self)
        self.show()

    def withdraw(self, text: str) -> None:
        if self.notice is not None and text in self.notice.text:
            self.dismiss()

    def dismiss(self) -> None:
        self.notice = None
        self._timer.stop()
        self.news.hide()
        self.hide()

    def _follow_up(self) -> None:
        notice = self.notice
        self.dismiss()
        if notice is not None and notice.follow_up is not None:
            notice.follow_up()
