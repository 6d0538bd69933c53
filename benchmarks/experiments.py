"""The Experiments workspace during a sweep of CoNLL-2000: stalls of the event loop, and Cancel."""

import os
import tempfile
import threading
import time
from itertools import pairwise

from PySide6.QtCore import QEventLoop, Qt, QTimer

from benchmarks.harness import data_path, report
from chunkstudio.base.folders import HOME_VARIABLE, cache_folder
from chunkstudio.formats.reading import read_corpus
from chunkstudio.gui.launch import start_window

CANCEL_AFTER_SECONDS = (0.3, 0.9, 1.7, 2.6)


def longest_stall(finished):
    """Run the event loop until `finished()`, and give the longest gap between 2 ms ticks."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=2), [time.perf_counter()]

    def tick():
        ticks.append(time.perf_counter())
        if finished():
            loop.quit()

    timer.setTimerType(Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return max(after - before for before, after in pairwise(ticks))


def sweep_stall(workspace):
    QTimer.singleShot(0, workspace.run_button.click)
    started = time.perf_counter()
    return longest_stall(
        lambda: time.perf_counter() > started + 0.5 and not workspace.runner.is_running
    )


def seconds_to_cancel(workspace, delay):
    """From the click until the last worker thread has ended."""
    idle = set(threading.enumerate())
    workspace.run_button.click()
    due = time.perf_counter() + delay
    longest_stall(lambda: time.perf_counter() > due)
    clicked = time.perf_counter()
    workspace.stop_button.click()
    longest_stall(lambda: set(threading.enumerate()) <= idle)
    return time.perf_counter() - clicked


def measure(window):
    window.resize(1280, 720)
    window.studio.show_workspace("Experiments")
    workspace = window.stack.workspace("Experiments")
    form = workspace.form
    sweep_stall(workspace)  # On the samples, to compile the kernels.

    for picker, name in ((form.train, "train"), (form.test, "test")):
        corpus = read_corpus(data_path(f"corpora/conll2000/{name}.txt"))
        picker.pick(window.studio.add_corpus(corpus))
    form.noises.check(["white", "filled", "repeat", "all"])
    form.seeds.setValue(1)
    stall = sweep_stall(workspace)
    runs = len(workspace.runner.experiments.results())
    report(
        f"Longest stall in a sweep of {runs} runs in four panels", 1000 * stall, "ms", at_most=100
    )

    form.rates.setText("5:95:10")
    slowest = max(seconds_to_cancel(workspace, delay) for delay in CANCEL_AFTER_SECONDS)
    report("Slowest Cancel, until every worker has ended", slowest, "s", at_most=1)


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder() / "kernels"))
    with tempfile.TemporaryDirectory() as home:
        os.environ[HOME_VARIABLE] = home
        window = start_window()
        try:
            measure(window)
        finally:
            window.studio.project.save_as(f"{home}/benchmark.chunkstudio")
            window.close()


if __name__ == "__main__":
    main()
