import os
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QSplitter,
)

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.gui import theme
from chunkstudio.gui.shell.errors import ErrorDialog, log_path
from chunkstudio.gui.shell.first_run import compile_kernels_once
from chunkstudio.gui.shell.shortcut_sheet import ShortcutSheet
from chunkstudio.gui.shell.workspaces import WORKSPACES


def endless(progress):
    while True:
        progress.update(0.5, "Counting sheep")
        threading.Event().wait(0.005)


def test_the_first_start_shows_the_sample_as_chunks(user, news):
    assert user.window.stack.title == "Start"
    assert user.workspace.view.corpus[0] == news[0]
    assert user.find("Get CoNLL-2000").isEnabled()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Owls NNS B-NP\nhunt VBP\n. . O\n", "bad.conll:2"),
        (b"", "empty"),
        (b"\x00\x01\xff" * 99, "binary"),
    ],
)
def test_a_bad_file_is_named_and_the_window_carries_on(user, tmp_path, content, cause):
    (tmp_path / "bad.conll").write_bytes(content)
    (tmp_path / "good.conll").write_text("Owls NNS B-NP\n")
    user.open_file(tmp_path / "bad.conll")
    assert cause in user.notice
    user.open_file(tmp_path / "good.conll")
    assert user.studio.current[0].words == ["Owls"]


def test_dropped_files_open(user, tmp_path):
    (tmp_path / "owls.conll").write_text("Owls NNS B-NP\n")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / "owls.conll")])
    how = (Qt.DropAction.CopyAction, data, Qt.LeftButton, Qt.NoModifier)
    QApplication.sendEvent(user.window, QDragEnterEvent(QPointF(500, 300), *how))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(500, 300), *how))
    user.wait()
    assert user.studio.current.name == "owls.conll"


def test_a_job_shows_its_progress_and_cancel_stops_it(user):
    outcomes = []
    user.studio.jobs.start(
        "sheep", "", endless, outcomes.append, on_ended=lambda: outcomes.append("ended")
    )
    user.wait_until(lambda: "Counting sheep" in user.window.job_bar.text.text())
    user.click(user.window.job_bar.cancel)
    user.wait_until(lambda: not any(thread.name == "job sheep" for thread in threading.enumerate()))
    assert outcomes == ["ended"]


def test_the_result_of_a_replaced_job_is_dropped(user):
    results, release = [], threading.Event()
    user.studio.jobs.start("key", "", lambda _: release.wait() and "old", results.append)
    user.studio.jobs.start("key", "", lambda _: "new", results.append)
    release.set()
    user.wait()
    user.studio.jobs.shut_down()
    QApplication.processEvents()
    assert results == ["new"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a niceness for each thread")
def test_a_long_job_runs_at_a_lower_priority_than_the_window(user):
    ours, theirs = os.nice(0), []
    user.studio.jobs.start("long", "", lambda _: os.nice(0), theirs.append)
    user.wait()
    assert theirs == [min(ours + 10, 19)]
    assert os.nice(0) == ours


def test_closing_the_window_stops_its_jobs(user):
    user.studio.jobs.start("sheep", "", endless)
    user.press("Ctrl+Q")
    assert not any(thread.name == "job sheep" for thread in threading.enumerate())


def test_a_failed_job_shows_its_cause_as_plain_text(user):
    def fail(_):
        raise ChunkStudioError("<b>no owls</b>")

    user.studio.jobs.start("fail", "", fail)
    user.wait()
    assert user.notice == "<b>no owls</b>"


def test_an_unexpected_error_gets_a_dialog_and_goes_to_the_log(user):
    user.studio.jobs.start("bug", "", lambda _: 1 / 0)
    user.wait()
    dialog = user.window.findChild(ErrorDialog)
    user.click("Copy details")
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    assert "ZeroDivisionError" in log_path().read_text()
    dialog.close()
    user.wait()


def test_kernels_are_compiled_on_the_first_start_alone(user):
    compile_kernels_once(user.studio)
    assert "First start" in user.window.job_bar.text.text()
    user.wait()
    compile_kernels_once(user.studio)
    assert not user.studio.jobs.running


def test_f1_lists_the_keys_of_every_workspace(user):
    user.press("F1")
    rows = user.window.findChild(ShortcutSheet).table.rows
    assert {("Ctrl+O", "Open"), ("Ctrl+R", "Reroll the seed")} <= {row[1:] for row in rows}


def test_the_layout_and_appearance_are_remembered(user, launch):
    user.go_to("Noise").findChild(QSplitter).setSizes([400, 700])
    sizes = user.workspace.findChild(QSplitter).sizes()
    user.menu("View", "Appearance", "Dark")
    user.window.close()
    assert launch().go_to("Noise").findChild(QSplitter).sizes()[0] == sizes[0]
    assert theme.colours().is_dark


@pytest.mark.parametrize("title", WORKSPACES)
def test_a_workspace_fits_a_small_screen_and_names_its_controls(user, title):
    workspace = user.go_to(title)
    user.wait()
    assert user.window.minimumSizeHint().width() <= 1280
    assert user.window.minimumSizeHint().height() <= 640
    unnamed = [
        widget
        for kind in (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox)
        for widget in workspace.findChildren(kind)
        if widget.isVisible()
        and not isinstance(widget, QHeaderView)
        and not (widget.accessibleName() or (kind is QAbstractButton and widget.text()))
    ]
    assert not unnamed


@pytest.mark.parametrize("title", WORKSPACES)
def test_a_workspace_copes_with_an_empty_project(user, title):
    workspace = user.go_to(title)
    for name in list(user.studio.project.corpora):
        user.studio.project.remove_corpus(name)
    user.wait()
    assert not workspace.grab().isNull()
    user.press("Ctrl+Z")
    user.wait()
    assert user.studio.current is not None
    assert user.notice == "Undone: Remove Sample dialogue"


def run_command(*arguments, **variables):
    environment = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and "QT_QPA" not in k}
    return subprocess.run(
        [sys.executable, *arguments], env=environment | variables, capture_output=True, text=True
    )


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_a_missing_display_is_named():
    outcome = run_command("-m", "chunkstudio")
    assert outcome.returncode == 1
    assert outcome.stderr.startswith("chunkstudio: There is no display")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux supplies Qt's libraries")
@pytest.mark.parametrize("library", ["libxcb-icccm.so.4", "libEGL.so.1"])
def test_a_library_that_cannot_be_loaded_is_named(tmp_path, library):
    (tmp_path / library).touch()
    outcome = run_command("-m", "chunkstudio", DISPLAY=":4321", LD_LIBRARY_PATH=str(tmp_path))
    assert outcome.returncode == 1
    assert library in outcome.stderr
    assert "Traceback" not in outcome.stderr


def test_starting_the_window_imports_nothing_slow():
    slow = {
        "matplotlib",
        "nltk",
        "numba",
        "openpyxl",
        "pandas",
        "pooch",
        "pyqtgraph",
        "scipy",
        "sklearn",
        "torch",
        "huggingface_hub",
    }
    script = (
        "import sys; from chunkstudio.gui.launch import start_window; "
        "start_window().close(); print(*sys.modules)"
    )
    modules = set(run_command("-c", script, QT_QPA_PLATFORM="offscreen").stdout.split())
    assert "PySide6" in modules
    assert not slow & modules


def test_a_slow_file_leaves_the_user_where_they_have_gone(user, tmp_path):
    (tmp_path / "owls.conll").write_text("Owls NNS B-NP\n")
    user.window.files.open_paths([tmp_path / "owls.conll"])
    user.studio.show_workspace("Annotate")
    user.wait()
    assert (user.window.stack.title, user.studio.current_name) == ("Annotate", "Sample train")
    assert "Opened owls.conll" in user.notice


def test_a_message_that_was_read_stays_behind_with_its_screen(user, monkeypatch):
    user.studio.complain("It failed.")
    user.go_to("Corpus")
    assert user.notice == "It failed."
    monkeypatch.setattr("chunkstudio.gui.shell.banner._READ_MS", 0)
    user.go_to("Start")
    assert not user.notice
