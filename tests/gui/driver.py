"""Uses the window as a person does: by clicks and keys, on what is visible."""

import time
from contextlib import contextmanager

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QCheckBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QScrollArea,
    QTabBar,
    QWidget,
)

LEFT = Qt.MouseButton.LeftButton
PATIENCE_SECONDS = 240


def plain(text):
    return text.replace("&", "").removesuffix("…")


def type_path(dialog, path):
    field = dialog.findChild(QLineEdit, "fileNameEdit")
    # Or Qt would prefer a suggested file that exists to the typed name.
    dialog.findChild(QAbstractItemView, "listView").clearSelection()
    field.setText(str(path))
    QTest.keyClick(field, Qt.Key.Key_Return)
    assert not dialog.isVisible(), f"the dialog refused {path}"


class User:
    def __init__(self, window):
        self.window = window
        self.studio = window.studio
        self.activate()

    @property
    def workspace(self):
        return self.window.stack.currentWidget()

    @property
    def notice(self):
        notice = self.window.banner.notice
        return "" if notice is None else notice.text

    @property
    def front(self):
        """The dialog that is in front, or else the window."""
        return QApplication.activePopupWidget() or QApplication.activeModalWidget() or self.window

    def activate(self):
        """With no window manager, nothing gives the focus back after a dialog."""
        front = self.front
        if front.windowType() != Qt.WindowType.Popup and not front.isActiveWindow():
            front.activateWindow()
            QTest.qWaitForWindowActive(front, 1000)

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            QApplication.processEvents()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            if condition():
                return
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.005)

    def wait(self):
        """Until no job is running."""
        self.wait_until(lambda: not self.studio.jobs.running)

    def go_to(self, title, tab=""):
        self.click_item(self.window.sidebar.workspaces, title)
        assert self.window.stack.title == title
        if tab:
            self.click_tab(tab)
        return self.workspace

    def find(self, name, kind=QWidget):
        """The visible widget with this accessible name, or the button with this text."""
        for widget in self.front.findChildren(kind):
            text = plain(widget.text()) if isinstance(widget, QAbstractButton) else None
            if widget.isVisible() and plain(name) in (widget.accessibleName(), text):
                return widget
        raise AssertionError(f"nothing called {name!r} is on screen")

    def click(self, target):
        """Click a widget, or the button with this text."""
        widget = self.find(target, QAbstractButton) if isinstance(target, str) else target
        assert widget.isVisible()
        assert widget.isEnabled()
        for area in self.front.findChildren(QScrollArea):
            if area.isAncestorOf(widget):
                area.ensureWidgetVisible(widget)
        centre = widget.rect().center()
        QTest.mouseClick(
            widget, LEFT, pos=QPoint(8, centre.y()) if isinstance(widget, QCheckBox) else centre
        )
        QApplication.processEvents()

    def click_item(self, list_widget, text):
        (item,) = list_widget.findItems(text, Qt.MatchFlag.MatchExactly)
        list_widget.scrollToItem(item)
        QTest.mouseClick(
            list_widget.viewport(), LEFT, pos=list_widget.visualItemRect(item).center()
        )
        QApplication.processEvents()

    def click_cell(self, table, row, column=0):
        index = table.model().index(row, column)
        table.scrollTo(index)
        QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(index).center())
        QApplication.processEvents()

    def click_tab(self, text):
        for bar in self.front.findChildren(QTabBar):
            for tab in range(bar.count() if bar.isVisible() else 0):
                if plain(bar.tabText(tab)) == text:
                    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(tab).center())
                    QApplication.processEvents()
                    return
        raise AssertionError(f"no tab {text!r} is on screen")

    def click_word(self, view, sentence, position):
        self.activate()
        QTest.mouseClick(view.viewport(), LEFT, pos=self.word_point(view, sentence, position))

    def word_point(self, view, sentence, position):
        box = view.token_box(sentence, position)
        assert not box.isEmpty(), "the sentence is off screen"
        return QPoint(int(box.center().x()), int(box.top()) + 6)

    def drag(self, widget, start, end):
        QTest.mousePress(widget, LEFT, pos=start)
        QTest.mouseMove(widget, (start + end) / 2)
        QTest.mouseMove(widget, end)
        QTest.mouseRelease(widget, LEFT, pos=end)

    def press(self, *keys):
        """Press keys such as "Shift+Right" where the focus is."""
        for key in keys:
            self.activate()
            combination = QKeySequence(key)[0]
            QTest.keyClick(self._focus(), combination.key(), combination.keyboardModifiers())
            QApplication.processEvents()

    def type(self, text):
        for character in text:
            self.activate()
            QTest.keyClicks(self._focus(), character)
        QApplication.processEvents()

    def fill(self, field, text):
        """Replace the text of a field, given as a widget or by its name."""
        field = self.find(field) if isinstance(field, str) else field
        self.activate()
        field.setFocus()
        self.press("Ctrl+A", "Delete")
        self.type(str(text))
        self.press("Tab")

    def choose(self, box, text):
        """Pick from a drop-down list with the arrow keys."""
        box = self.find(box) if isinstance(box, str) else box
        wanted = box.findText(text)
        assert wanted >= 0, f"{text!r} is not offered"
        steps = wanted - box.currentIndex()
        for _ in range(abs(steps)):
            QTest.keyClick(box, Qt.Key.Key_Down if steps > 0 else Qt.Key.Key_Up)
        QApplication.processEvents()

    def menu(self, *path):
        """Click through the menu bar: `menu("File", "Open")`."""
        self._click_through(self.window.menuBar(), path)

    def button_menu(self, button, *path):
        """Choose from the menu that a button opens."""
        menu = self.find(button, QAbstractButton).menu()
        # The button's own click would not return until its menu had closed.
        menu.popup(QPoint())
        self._click_through(menu, path)
        self.front.activateWindow()
        self.wait_until(QApplication.focusWidget)

    def _click_through(self, parent, path):
        for text in path:
            (action,) = [each for each in parent.actions() if plain(each.text()) == plain(text)]
            assert action.isEnabled()
            QTest.mouseClick(parent, LEFT, pos=parent.actionGeometry(action).center())
            if text != path[-1]:
                parent = next(
                    m for m in self.window.findChildren(QMenu) if m.menuAction() is action
                )
                self.wait_until(parent.isVisible)
        QApplication.processEvents()

    @contextmanager
    def answering(self, respond, kind=QWidget):
        """Call `respond(dialog)` when the block opens a modal dialog of this kind."""
        outcome = []

        def look():
            dialog = QApplication.activeModalWidget()
            if isinstance(dialog, kind):
                timer.stop()
                try:
                    outcome.append(respond(dialog))
                except BaseException as error:
                    outcome.append(error)
                    dialog.reject()

        timer = QTimer(interval=10)
        timer.timeout.connect(look)
        timer.start()
        try:
            yield
            self.wait_until(lambda: outcome)
        finally:
            timer.stop()
        if isinstance(outcome[0], BaseException):
            raise outcome[0]

    def pressing(self, text):
        """Click this button of the message box that the block opens."""
        return self.answering(lambda _: self.click(text), QMessageBox)

    def choosing_file(self, path):
        """Type a path into the file dialog that the block opens."""
        return self.answering(lambda dialog: type_path(dialog, path), QFileDialog)

    def open_file(self, path):
        with self.choosing_file(path):
            self.press("Ctrl+O")
        self.wait()

    def open_export(self):
        self.press("Ctrl+Shift+E")
        self.wait()
        return self.front

    def export_to(self, path):
        with self.choosing_file(path):
            self.click("Export")
        self.wait()

    def _focus(self):
        # Not the application's: on a busy machine, that is still behind a dialog that has opened.
        return self.front.focusWidget() or self.front
