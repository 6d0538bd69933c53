"""The work that `release.py` measures. It uses only what the first release has too."""

import contextlib
import hashlib
import json
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

import chunkstudio as cs
from benchmarks.harness import data_path, median_seconds, peak_megabytes, timed

TRAIN, TEST = (data_path(f"corpora/conll2000/{part}.txt") for part in ("train", "test"))
COPIES = 10
PLACES = 30
PARSERS = ("baseline", "maxent", "mbl", "tnt", "vote-maxent")
NOISES = ("white", "filled", "repeat", "all")
# In an order in which each finds its input.
COMMANDS = {
    "train crf": "train train.conll --model crf --out crf.csmodel",
    "train tnt": "train train.conll --model tnt --out tnt.csmodel",
    "predict": "predict tnt.csmodel test.conll predicted.conll",
    "sweep": "sweep --train train.conll --test test.conll --parser vote-mbl --out results.csv",
    "train mbl": "train train.conll --model mbl --out mbl.csmodel",
    "score": "score predicted.conll",
    "convert": "convert test.conll test.jsonl",
}


def read_copies():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "copies.conll")
        path.write_bytes(TRAIN.read_bytes() * COPIES)
        return timed(cs.read, path)


def open_window():
    from chunkstudio.gui.launch import start_window
    from tests.gui.driver import User

    window = start_window()
    window.resize(1280, 720)
    return window, User(window)


def median_milliseconds(seconds):
    return 1000 * statistics.median(seconds), "ms"


def children_cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def reading():
    yield "Read CoNLL-2000 train", (median_seconds(lambda: cs.read(TRAIN)), "s")
    yield "Read 2.1 million tokens", (read_copies()[1], "s")


def editing():
    window, user = open_window()
    user.go_to("Corpus")
    yield "Store and show them", (timed(user.studio.add_corpus, read_copies()[0])[1], "s")
    stream, seconds = random.Random(1), defaultdict(list)
    for _ in range(PLACES):
        before = user.studio.current
        user.press("Ctrl+G")
        user.type(str(stream.choice(np.flatnonzero(before.lengths > 3)) + 1))
        seconds["Jump to a sentence"].append(timed(user.press, "Return")[1])
        user.press("Shift+Right")
        for name, key in (("Label a chunk", "9"), ("Join two words", "J")):
            seconds[name].append(timed(user.press, key)[1])
            assert user.studio.current is not before
            seconds[f"{name}, undone"].append(timed(user.press, "Ctrl+Z")[1])
    yield from ((name, median_milliseconds(each)) for name, each in seconds.items())
    window.close()


def preview():
    from PySide6.QtWidgets import QApplication

    window, user = open_window()
    user.studio.add_corpus(cs.read(TRAIN))
    user.go_to("Noise")
    fields = user.workspace.fields

    def slide_to(rate):
        fields.slider.setValue(rate)
        while user.studio.jobs.running:
            time.sleep(0.0005)
            QApplication.processEvents()
        QApplication.processEvents()

    for model in ("white", "filled", "repeat", "all", "annotator"):
        fields.model.setCurrentText(model)
        seconds = [timed(slide_to, rate)[1] for rate in range(0, 101, 2)]
        yield f"Preview {model} noise", median_milliseconds(seconds[1:])
    window.close()


def timed_sweep(parsers, rates):
    train, test = cs.read(TRAIN), cs.read(TEST)
    cs.sweep(train.select(range(100)), test, parsers)
    rows, seconds = timed(
        lambda: cs.sweep(train, test, parsers, noises=NOISES, rates=rates, jobs=2)
    )
    conditions = f"{len(NOISES) * len(rates)} conditions"
    yield f"Sweep {conditions}", (seconds, "s")
    scores = rows[["parser", "noise", "rate", "precision", "recall", "f1", "accuracy"]]
    yield f"Scores of {conditions}", (hashlib.sha256(scores.to_csv().encode()).hexdigest(), None)


def sweep():
    return timed_sweep(PARSERS, (50,))


def osborne():
    return timed_sweep((*PARSERS, "vote-mbl", "vote-tnt"), range(0, 101, 5))


def commands():
    """A command's start is its time in a new process, less that in one that has run it before."""
    from chunkstudio.cli.app import main

    def in_this_process(arguments):
        Path("results.csv").unlink(missing_ok=True)  # Or the sweep would only resume.
        with contextlib.suppress(SystemExit):
            main(arguments)

    def in_a_new_process(arguments):
        Path("results.csv").unlink(missing_ok=True)
        subprocess.run([sys.executable, "-m", "chunkstudio", *arguments], check=True)

    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, path in (("train", TRAIN), ("test", TEST)):
            cs.write(cs.read(path).select(range(200)), f"{name}.conll")
        for name, command in COMMANDS.items():
            in_this_process(command.split())
            work = timed(in_this_process, command.split())[1]
            spent = children_cpu_seconds()
            whole = timed(in_a_new_process, command.split())[1]
            yield f"Command {name}", (whole, "s")
            yield f"CPU time of {name}", (children_cpu_seconds() - spent, "s")
            yield f"Start of {name}", (whole - work, "s")


if __name__ == "__main__":
    workload, out = sys.argv[1:]
    measures = dict(globals()[workload]())
    measures[f"Peak memory in {workload}"] = peak_megabytes(), "MB"
    Path(out).write_text(json.dumps(measures))
