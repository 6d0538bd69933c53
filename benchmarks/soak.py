"""Random use of the real window: ``python -m benchmarks.soak [MINUTES] [SEED]``.

It fails on an unexpected error or a leftover thread, and reports memory as it goes.
"""

import faulthandler
import gc
import os
import random
import shutil
import sys
import tempfile
import threading
import time
import traceback
from collections import Counter
from pathlib import Path

import numpy as np
import psutil
from PySide6.QtCore import QPoint, Qt, QTimer, qInstallMessageHandler
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QMenu,
    QTabBar,
)

from benchmarks.harness import report
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.folders import HOME_VARIABLE, cache_folder
from chunkstudio.base.resources import resource_path
from chunkstudio.formats.datasets.archives import MIRROR_VARIABLE
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.shell.errors import ErrorDialog
from chunkstudio.gui.shell.main_window import MainWindow
from chunkstudio.gui.shell.workspaces import WORKSPACES
from chunkstudio.gui.theme import apply_theme
from chunkstudio.tasks.projects import starting_project
from tests.gui.driver import LEFT, User, type_path

KEYS = [
    *("Left", "Right", "Up", "Down", "Shift+Right", "Shift+Left", "Home", "End", "PgDown"),
    *("Delete", "Return", "Escape", "Space", "Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+Shift+B"),
    *"123456789abcdefghijklmnopqrstuvwxyz[],.",
]
MOST_CORPORA = 8
STEPS_PER_WINDOW = 400


class Monkey:
    def __init__(self, folder, seed):
        self.folder = folder
        self.random = random.Random(seed)
        self.errors = []
        self.done = Counter()
        self.inputs = [shutil.copy(path, folder) for path in resource_path("samples").iterdir()]
        self.user = User(self.open_window())
        self.dialog_timer = QTimer(interval=30)
        self.dialog_timer.timeout.connect(self.answer_dialog)
        self.dialog_timer.start()
        sys.excepthook = self.note_error

    def note_error(self, _kind, error, _trace):
        if not isinstance(error, ChunkStudioError):
            self.errors.append("".join(traceback.format_exception(error)))

    def open_window(self):
        window = MainWindow(starting_project().project)
        window.show()
        return window

    def close_window(self):
        window = self.user.window
        self.user.wait_until(lambda: self.user.front is window)
        self.errors += [dialog.details for dialog in window.findChildren(ErrorDialog)]
        # Half the time the work is dropped, so that the project does not grow without end.
        if self.random.random() < 0.5:
            self.user.studio.jobs.cancel_all()
            self.user.studio.project.discard()
        while not window.close():  # While an export runs, a random answer may keep it open.
            pass
        window.deleteLater()
        self.user.wait_until(lambda: True)
        gc.collect()

    def step(self):
        weights = {
            self.switch: 2,
            self.click_button: 6,
            self.click_inside: 5,
            self.type_keys: 6,
            self.choose: 3,
            self.use_menu: 2,
            self.open_file: 0.5,
            self.cancel: 0.5,
            self.idle: 3,
        }
        (act,) = self.random.choices(list(weights), list(weights.values()))
        self.done[act.__name__] += 1
        act()
        self.user.wait_until(lambda: True)

    def pick(self, kind):
        # Kept, since PySide invalidates the children of a wrapper that is dropped.
        self.front = front = self.user.front
        area = self.user.workspace if front is self.user.window else front
        # The start page's buttons download corpora, which is no part of this test.
        if area is self.user.window.stack.workspace("Start") and kind is QAbstractButton:
            return None
        usable = [each for each in area.findChildren(kind) if each.isVisible() and each.isEnabled()]
        return self.random.choice(usable) if usable else None

    def switch(self):
        self.user.press(f"Ctrl+{self.random.randint(1, len(WORKSPACES))}")

    def click_button(self):
        if button := self.pick(QAbstractButton):
            self.user.click(button)

    def click_inside(self):
        if widget := self.pick(self.random.choice([SentenceView, QAbstractItemView, QTabBar])):
            area = widget if isinstance(widget, QTabBar) else widget.viewport()
            start, end = (
                QPoint(*(self.random.randint(1, max(n, 2)) for n in area.size().toTuple()))
                for _ in "ab"
            )
            self.user.drag(area, start, self.random.choice([start, start, end]))

    def type_keys(self):
        # Keys go to sentences and pickers alone: text in other fields could name a scheduler.
        if view := self.pick(SentenceView):
            self.user.activate()
            view.setFocus()
            self.user.press(*self.random.choices(KEYS, k=4))

    def choose(self):
        if (box := self.pick(QComboBox)) and box.count():
            QTest.keyClick(box, self.random.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))

    def use_menu(self):
        menu = self.user.workspace.menu
        menus = [menu, *(each for each in menu.children() if isinstance(each, QMenu))]
        actions = [x for each in menus for x in each.actions() if x.isEnabled()]
        if actions and self.user.front is self.user.window:
            self.random.choice(actions).trigger()

    def open_file(self):
        project = self.user.studio.project
        while len(project.corpora) >= MOST_CORPORA:
            project.remove_corpus(self.random.choice(list(project.corpora)))
        self.user.window.files.open_paths([Path(self.random.choice(self.inputs))])

    def cancel(self):
        if self.user.window.job_bar.cancel.isVisible():
            QTest.mouseClick(self.user.window.job_bar.cancel, LEFT)

    def idle(self):
        end = time.monotonic() + self.random.random() * 0.6
        self.user.wait_until(lambda: time.monotonic() > end or not self.user.studio.jobs.running)

    def answer_dialog(self):
        front = self.user.front
        if front is self.user.window:
            return
        if isinstance(front, QFileDialog):
            if front.acceptMode() != QFileDialog.AcceptMode.AcceptSave:
                front.reject()
                return
            self.done["saved"] += 1
            suffix = Path(front.selectedFiles()[0]).suffix
            type_path(front, self.folder / f"{self.done['saved']}{suffix}")
        elif self.random.random() < 0.3:
            front.close()
        else:
            act = self.random.choice([self.click_button, self.choose, self.click_inside])
            # A timer does not fire again inside its own slot, and a click may open another dialog.
            QTimer.singleShot(0, front, act)


def show_qt_message(_kind, _context, message):
    if not message.startswith("This plugin does not support"):
        print(message, file=sys.stderr)


def main(minutes=30.0, seed=1):
    faulthandler.enable()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder() / "kernels"))
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    QApplication([])
    qInstallMessageHandler(show_qt_message)
    with tempfile.TemporaryDirectory() as folder:
        os.environ[HOME_VARIABLE] = folder
        os.environ[MIRROR_VARIABLE] = "file:///no-downloads"
        os.environ |= {"HF_HOME": folder, "HF_HUB_OFFLINE": "1"}
        apply_theme()
        monkey = Monkey(Path(folder), seed)
        start, memory, leftovers = time.monotonic(), [], 0
        while True:
            for _ in range(STEPS_PER_WINDOW):
                monkey.step()
            monkey.close_window()
            leftovers += sum(not thread.daemon for thread in threading.enumerate()) - 1
            memory.append(
                ((time.monotonic() - start) / 60, psutil.Process().memory_info().rss / 2**20)
            )
            print("{:.1f} min: {:.0f} MB".format(*memory[-1]), file=sys.stderr)
            if memory[-1][0] > minutes:
                break
            monkey.user = User(monkey.open_window())

    for error in dict.fromkeys(monkey.errors):
        print(error, file=sys.stderr)
    report("Random actions", monkey.done.total())
    report("Windows opened and closed", len(memory))
    report("Unexpected errors", len(monkey.errors), at_most=0)
    report("Leftover threads", leftovers, at_most=0)
    report("Memory at the end", memory[-1][1], "MB")
    if len(memory) > 3:
        # The first half loads libraries and kernels.
        slope = np.polyfit(*zip(*memory[len(memory) // 2 :], strict=True), 1)[0]
        report("Growth over the second half", slope, "MB a minute")
    sys.exit(bool(monkey.errors or leftovers))


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
