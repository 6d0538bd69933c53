import signal
import subprocess
import sys

import pytest

from chunkstudio.base.resources import resource_path

# Presses Ctrl+C just as a module is about to be imported.
START = """
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
module = sys.argv.pop(1)
def interrupt(event, details):
    if event == "import" and details[0] == module:
        signal.raise_signal(signal.SIGINT)
sys.addaudithook(interrupt)
runpy.run_module("chunkstudio", run_name="__main__")
"""
TRAIN = ("train", resource_path("samples", "news.conll"), "--model", "tnt", "--out", "out.csmodel")


@pytest.mark.parametrize(
    ("module", "arguments"),
    [
        ("typer", ()),
        ("PySide6.QtWidgets", ()),
        ("chunkstudio.gui.start.unsaved", ()),
        ("numpy", ("--help",)),
        ("chunkstudio.models.registry", TRAIN),
        ("numba", TRAIN),
    ],
)
def test_ctrl_c_while_starting_ends_the_program_without_a_word(tmp_path, module, arguments):
    command = [sys.executable, "-c", START, module, *arguments]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert run.returncode in (130, -signal.SIGINT)
    assert not run.stderr.strip()
    assert not list(tmp_path.iterdir())
