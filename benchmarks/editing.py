"""Editing ten copies of CoNLL-2000 in the real window: from a key to its saved, painted result."""

import os
import random
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QObject

from benchmarks.harness import data_path, peak_megabytes, report, timed
from chunkstudio.base.folders import HOME_VARIABLE
from chunkstudio.formats.reading import read_corpus
from chunkstudio.formats.writing import write_corpus
from chunkstudio.gui.launch import start_window
from chunkstudio.project.editing.labelling import label_stretches
from chunkstudio.project.project import Project
from tests.gui.driver import User

COPIES = 10
PLACES = 30
MANY_EDITS = 2000
LONG_SENTENCE = 5000
QUERIES = (("the", False), ("pos:DT * label:I-NP of", False), (".*ing pos:NN.*", True))


class PaintWatcher(QObject):
    painted = False

    def eventFilter(self, _, event):  # noqa: N802 - Qt's name
        self.painted |= event.type() == QEvent.Type.Paint
        return False


def shown(user, key):
    """The seconds from pressing a key until the sentences are painted."""
    watcher = PaintWatcher()
    user.workspace.view.viewport().installEventFilter(watcher)
    _, seconds = timed(user.press, key)
    assert watcher.painted
    return seconds


def measure_keys(user):
    stream, seconds = random.Random(1), defaultdict(list)
    for _ in range(PLACES):
        before = user.studio.current
        user.press("Ctrl+G")
        user.type(str(stream.choice(np.flatnonzero(before.lengths > 3)) + 1))
        seconds["Jump to a sentence"].append(shown(user, "Return"))
        user.press("Shift+Right")
        for name, key in (("Label a chunk", "9"), ("Join two words", "J")):
            seconds[name].append(shown(user, key))
            assert user.studio.current is not before
            seconds[f"{name}: undo"].append(shown(user, "Ctrl+Z"))
    for name, times in seconds.items():
        report(f"{name}, median", 1000 * statistics.median(times), "ms")
        report(f"{name}, slowest of {PLACES}", 1000 * max(times), "ms", at_most=50)


def measure_long_sentence(user, corpus):
    """The first tokens of the corpus as one sentence, alone and above two more layers."""
    part = corpus.take_tokens(np.arange(LONG_SENTENCE), np.array([0, LONG_SENTENCE], np.int32))
    chunks = part.labels("chunk")
    name = user.studio.add_corpus(part.with_labels("one", chunks).with_labels("two", chunks))
    for title, stacked in (("", ()), (", two layers stacked", ("one", "two"))):
        user.studio.bookmarks.change(name, stacked=stacked)
        user.workspace.listing.follow_layers()
        stream, seconds = random.Random(1), defaultdict(list)
        for _ in range(PLACES):
            start = stream.randrange(LONG_SENTENCE - 2)
            user.workspace.view.select(0, start, start + 2)
            for action, key in (("label", "9"), ("join two words", "J")):
                seconds[action].append(shown(user, key))
                seconds["undo"].append(shown(user, "Ctrl+Z"))
        for action, times in seconds.items():
            measure = f"A sentence of {LONG_SENTENCE:,} tokens{title}: {action}, median"
            report(measure, 1000 * statistics.median(times), "ms", at_most=50)


def measure_search(user):
    for text, regex in QUERIES:
        if regex:
            user.click("Regex")
        user.press("Ctrl+F")
        user.workspace.search.field.setText(text)
        report(f"Search `{text}`", shown(user, "Return"), "s", at_most=0.3)


def measure_reopening(project, name, path):
    corpus, stream = project.corpora[name], random.Random(1)
    for token in stream.sample(range(corpus.token_count), MANY_EDITS):
        edit = label_stretches(project.corpora[name], "chunk", np.array([token]), 1, "X")
        project.apply(name, edit)
    report("Save the project under a name", timed(project.save_as, path)[1], "s")
    project.close()
    reopened, seconds = timed(Project.open, path)
    reopened.close()
    report(f"Reopen it after {MANY_EDITS:,} edits", seconds, "s")


def measure(user, folder):
    copies = folder / "copies.conll"
    copies.write_bytes(data_path("corpora/conll2000/train.txt").read_bytes() * COPIES)
    user.go_to("Corpus")
    before = peak_megabytes()
    corpus, reading = timed(read_corpus, copies)
    name, storing = timed(user.studio.add_corpus, corpus)
    report(f"Read, store and show {corpus.token_count:,} tokens", reading + storing, "s", at_most=5)
    report("Of that, store and show", storing, "s")
    measure_keys(user)
    measure_search(user)
    report("Memory that all this adds", peak_megabytes() - before, "MB", at_most=500)
    edited = corpus.with_column("chunk", corpus.chunks.with_strings([0], ["B-LST"]))
    rewriting = timed(write_corpus, edited, copies)[1]
    report("For comparison, keep one edit by rewriting the file", 1000 * rewriting, "ms")
    user.workspace.search.field.clear()
    measure_long_sentence(user, corpus)
    user.go_to("Start")
    measure_reopening(user.studio.project, name, folder / "copies.chunkstudio")


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home:
        os.environ[HOME_VARIABLE] = home
        window = start_window()
        window.resize(1280, 720)
        try:
            measure(User(window), Path(home))
        finally:
            window.close()


if __name__ == "__main__":
    main()
