"""Shows the latest notice, over the workspace or in the status line."""

from PySide6.QtCore import QElapsedTimer, QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from chunkstudio.gui.actions import Command, make_action
from chunkstudio.gui.studio import Notice, Studio
from chunkstudio.gui.theme import colours, icon
from chunkstudio.gui.widgets.controls import action_button, button, label, literal
from chunkstudio.gui.widgets.layout import MARGIN, row

_NEWS_LASTS_MS = 8000
_READ_MS = 3000
_LONGEST_NEWS = 110
_LONGEST_TEXT = 700
_WIDEST = 680


class Banner(QFrame):
    """An error, an offer or a long text floats over a corner of `area`, so that nothing moves.

    It stays until its cause goes, it is dismissed or replaced, or the user leaves the screen. Short
    news goes to `news` in the status line, and fades.
    """

    def __init__(self, studio: Studio, area: QWidget) -> None:
        super().__init__(area)
        self._studio, self._area = studio, area
        self.notice: Notice | None = None
        self._shown_for = QElapsedTimer()
        self.news = label(role="news")
        self._icon = QLabel()
        self._text = label(wrap=True)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._button = button("", self._follow_up)
        self._timer = QTimer(self, singleShot=True, interval=_NEWS_LASTS_MS)
        self._timer.timeout.connect(self.dismiss)
        dismiss = action_button(make_action(Command("Dismiss", self.dismiss, icon="close"), self))
        self.setLayout(
            row(self._icon, self._text, self._button, dismiss, margin=8, grow=self._text)
        )
        self.dismiss()
        # While this runs, the user cannot be taken to have read the notice and moved on.
        self._unread = QTimer(self, singleShot=True)
        area.installEventFilter(self)
        studio.noticed.connect(self.show_notice)
        studio.resolved.connect(self.withdraw)
        studio.project_replaced.connect(self.dismiss)
        studio.corpora_changed.connect(self._check_corpus)
        for signal in (
            *(studio.corpus_edited, studio.current_changed, studio.layer_changed),
            *(studio.record_stepped, studio.moved_on),
        ):
            signal.connect(self.move_on)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def move_on(self) -> None:
        """The user has done something else."""
        if self.notice is not None and self.notice.is_passing and not self._unread.isActive():
            self.dismiss()

    def leave(self) -> None:
        """The user has gone to another screen. What they have had time to read stays behind."""
        self.move_on()
        if self.notice is not None and self._shown_for.hasExpired(_READ_MS):
            self.dismiss()

    def show_notice(self, notice: Notice) -> None:
        self.dismiss()
        self.notice = notice
        self._shown_for.start()
        text = notice.text.strip()
        if not (notice.is_error or notice.follow_up or len(text) > _LONGEST_NEWS or "\n" in text):
            self.news.setText(text)
            self.news.show()
            self._timer.start()
            self._unread.start(0)
            return
        # A job may bring a long text while the user is typing. A refusal answers their last key.
        self._unread.start(0 if notice.is_error else _NEWS_LASTS_MS)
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
        self._place()
        self.show()
        self.raise_()

    def withdraw(self, text: str) -> None:
        if self.notice is not None and text in self.notice.text:
            self.dismiss()

    def dismiss(self) -> None:
        self.notice = None
        self._timer.stop()
        self.news.hide()
        self.hide()

    def _place(self) -> None:
        area = self._area.rect().adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
        one_line = self._text.fontMetrics().size(0, self._text.text()).width()
        around = self.sizeHint().width() - self._text.sizeHint().width()
        width = min(one_line + around + MARGIN, _WIDEST, area.width())
        height = self.heightForWidth(width)
        self.setGeometry(area.right() - width, area.bottom() - height, width, height)

    def _check_corpus(self) -> None:
        about = self.notice.about if self.notice else ""
        if about and about not in self._studio.project.corpora:
            self.dismiss()

    def _follow_up(self) -> None:
        notice = self.notice
        self.dismiss()
        if notice is not None and notice.follow_up is not None:
            notice.follow_up()
