"""Random use of the real window: ``python -m benchmarks.soak [MINUTES] [SEED]``.

Now and then the disk is full. It fails on an unexpected error, a leftover thread or a project that
does not reopen as it was left, and reports memory as it goes.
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
from functools import partial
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

import chunkstudio as cs
from benchmarks.harness import report, state
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.folders import HOME_VARIABLE, cache_folder
from chunkstudio.base.resources import resource_path
from chunkstudio.formats.datasets.archives import MIRROR_VARIABLE
from chunkstudio.formats.datasets.samples import right_entities
from chunkstudio.gui.adapt.tag_picker import TagPicker
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.shell.errors import ErrorDialog
from chunkstudio.gui.shell.main_window import MainWindow
from chunkstudio.gui.shell.workspaces import WORKSPACES
from chunkstudio.gui.start.days import DAYS
from chunkstudio.gui.theme import apply_theme
from chunkstudio.tasks.projects import starting_project
from tests.gui.driver import LEFT, User, type_path
from tests.support import full_disk

KEYS = [
    *("Left", "Right", "Up", "Down", "Shift+Right", "Shift+Left", "Home", "End", "PgDown"),
    *(
        "Delete",
        "Return",
        "Return",
        "Shift+A",
        "Shift+D",
        "Escape",
        "Space",
        "Ctrl+Z",
        "Ctrl+Z",
        "Ctrl+Y",
        "Ctrl+Shift+B",
    ),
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
        self.inputs += other_tools_files(folder)
        self.steps_taken, self.losses = Counter(), 0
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
        window.studio.corpus_edited.connect(partial(self.count_step, window.studio))
        window.studio.record_stepped.connect(partial(self.count_step, window.studio))
        window.show()
        return window

    def count_step(self, studio, *_):
        self.steps_taken[studio.workspace] += 1

    def close_window(self):
        window = self.user.window
        self.user.wait_until(lambda: self.user.front is window)
        self.errors += [dialog.details for dialog in window.findChildren(ErrorDialog)]
        while not window.close():  # While an export runs, a random answer may keep it open.
            pass
        left, (reopened, *_) = self.user.studio.project, starting_project()
        self.losses += state(reopened.corpora.values()) != state(left.corpora.values())
        # Half the time the work is dropped, so that the project does not grow without end.
        reopened.discard() if self.random.random() < 0.5 else reopened.close()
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
            self.try_sample: 0.4,
            self.decide: 2,
            self.fill_disk: 0.2,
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

    def try_sample(self):
        if self.user.front is self.user.window:
            self.make_room()
            # With no pause before the click, in which a file that has opened could change screens.
            self.user.studio.show_workspace("Start")
            self.user.click(f"{self.random.choice(DAYS).title}: sample")
            self.idle(8)
            self.decide()

    def decide(self):
        """A run of checks or answers, which random keys alone would seldom give."""
        for _ in range(12):
            if self.user.front is not self.user.window:
                return
            if self.user.studio.workspace in ("Annotate", "Merge") and (
                view := self.pick(SentenceView)
            ):
                view.setFocus()
                self.user.press(self.random.choice(["Return", "Return", "A", "K", "1"]))
            elif self.user.studio.workspace == "Adapt" and (picker := self.pick(TagPicker)):
                picker.setFocus()
                self.user.press(self.random.choice("123"), "Return")

    def fill_disk(self):
        with full_disk():
            for _ in range(10):
                self.step()

    def make_room(self):
        project = self.user.studio.project
        with self.user.studio.reporting():
            while len(project.corpora) >= MOST_CORPORA:
                project.remove_corpus(self.random.choice(list(project.corpora)))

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
        self.make_room()
        self.user.window.files.open_paths([Path(self.random.choice(self.inputs))])

    def cancel(self):
        if self.user.window.job_bar.cancel.isVisible():
            QTest.mouseClick(self.user.window.job_bar.cancel, LEFT)

    def idle(self, longest=0.6):
        end = time.monotonic() + self.random.random() * longest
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


def other_tools_files(folder):
    """An export of doccano, a folder of raw text, and the folder of a team."""
    names = right_entities()
    cs.write(names, folder / "doccano.jsonl", file_format="doccano")
    (folder / "text").mkdir()
    for number, sentence in enumerate(names[:30]):
        (folder / "text" / f"{number}.txt").write_text(" ".join(sentence.words))
    cs.hand_out(names, 3, folder / "team", overlap=60, layers="ner")
    return [folder / name for name in ("doccano.jsonl", "text", "team")]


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
    for title, count in sorted(monkey.steps_taken.items()):
        report(f"Edits, answers and undos in {title}", count)
    report("Projects that did not reopen as they were left", monkey.losses, at_most=0)
    report("Windows opened and closed", len(memory))
    report("Unexpected errors", len(monkey.errors), at_most=0)
    report("Leftover threads", leftovers, at_most=0)
    report("Memory at the end", memory[-1][1], "MB")
    if len(memory) > 3:
        # The first half loads libraries and kernels.
        slope = np.polyfit(*zip(*memory[len(memory) // 2 :], strict=True), 1)[0]
        report("Growth over the second half", slope, "MB a minute")
    sys.exit(bool(monkey.errors or leftovers or monkey.losses))


if __name__ == "__main__":
    try:
        main(*map(float, sys.argv[1:]))
    finally:
        sys.excepthook = sys.__excepthook__  # Or a fault of this script would go unseen.
