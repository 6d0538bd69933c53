"""How quickly the package imports, the window opens and the noise preview follows its slider."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from PySide6.QtWidgets import QApplication

from benchmarks.harness import data_path, median_seconds, report
from chunkstudio.base.folders import HOME_VARIABLE
from chunkstudio.formats.reading import read_corpus
from chunkstudio.gui.launch import start_window
from chunkstudio.noise.registry import NOISE_MODELS

FIRST_PAINT = """
import os, chunkstudio.cli.app
from chunkstudio.gui.launch import start_window
start_window().grab()
os._exit(0)
"""
EMPTY_WINDOW = """
import os
from PySide6.QtWidgets import QApplication, QMainWindow
application = QApplication([]); window = QMainWindow(); window.show(); window.grab()
os._exit(0)
"""


def process_seconds(script):
    command = [sys.executable, "-c", script]
    return median_seconds(lambda: subprocess.run(command, check=True, capture_output=True))


def preview_milliseconds(window, model):
    """From each move of the slider to the new sentences, painted."""
    workspace = window.stack.workspace("Noise")
    workspace.fields.model.setCurrentText(model)
    delays = []
    for rate in range(0, 101, 5):
        start = time.perf_counter()
        workspace.fields.slider.setValue(rate)
        while window.studio.jobs.running:
            time.sleep(0.0005)
            QApplication.processEvents()
        QApplication.processEvents()
        delays.append(1000 * (time.perf_counter() - start))
    return delays[1:]


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home:
        os.environ[HOME_VARIABLE] = home
        report("`import chunkstudio`", process_seconds("import chunkstudio"), "s", at_most=0.3)
        report("… and its first function", process_seconds("from chunkstudio import read"), "s")
        report("Window up and painted", process_seconds(FIRST_PAINT), "s", at_most=2)
        report("An empty Qt window", process_seconds(EMPTY_WINDOW), "s")
        window = start_window()
        window.resize(1280, 720)
        window.studio.add_corpus(read_corpus(data_path("corpora/conll2000/train.txt")))
        window.studio.show_workspace("Noise")
        for model in NOISE_MODELS:
            delays = preview_milliseconds(window, model)
            report(f"Preview of {model}, median", statistics.median(delays), "ms", at_most=50)
            report(f"Preview of {model}, slowest", max(delays), "ms", at_most=50)
        window.close()


if __name__ == "__main__":
    main()
