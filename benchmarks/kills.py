"""Kills the window at random moments of each long job, and looks at what the next start finds.

``python -m benchmarks.kills [JOB...]``. A window prints the project's state after each change.
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from itertools import count, takewhile
from pathlib import Path

import chunkstudio as cs
from benchmarks.encoder import ENCODER, entities
from benchmarks.harness import data_path, report, state
from benchmarks.release import old_project
from benchmarks.workloads import open_window
from chunkstudio.base.folders import HOME_VARIABLE, cache_folder
from chunkstudio.models.encoder.source import obtain
from chunkstudio.project.project import Project
from chunkstudio.tasks.merging.recipes import recipe_for

KILLS = 10
# A kill comes up to so long after the job begins. Every second one then waits for a write.
SECONDS = {"migrate": 0.6, "encode": 30, "learn": 6, "apply": 1, "merge": 6}
CHECKS_BEFORE_APPLYING = 120
BEGUN = "begun"


def say(text):
    os.write(sys.stdout.fileno(), f"{text}\n".encode())  # In one piece, which no kill can cut.


def opened(user, path):
    user.window.files.open_paths([path])
    project = user.studio.project
    assert project.path == path, user.notice
    project.subscribe(lambda _: say(state(project.corpora.values())))
    say(state(project.corpora.values()))


def checking(user, path, encoder=""):
    """Gives a function that corrects the sentence on screen, and goes on."""
    opened(user, path)
    workspace, answers = user.go_to("Annotate"), entities().labels("ner")
    workspace.encoder.pick(encoder)
    workspace.begin()
    session = workspace.runner.session

    def check():
        with workspace.sentences.page.editor.editing():
            session.check(answers[session.sentence])
        user.press("Return")

    return check


def migrate(user, path):
    say(BEGUN)
    user.window.files.open_paths([path])
    time.sleep(max(SECONDS.values()))


def learn(user, path, encoder=""):
    check = checking(user, path, encoder)
    say(BEGUN)
    while True:
        check()
        time.sleep(0.1)


def encode(user, path):
    learn(user, path, ENCODER)


def apply(user, path):
    check = checking(user, path)
    while user.studio.current.status("ner").count("checked") < CHECKS_BEFORE_APPLYING:
        check()
        user.wait()
    user.wait()
    for number in count():
        if user.studio.project.undo_text.startswith("Apply"):
            user.press("Ctrl+Z")
        if not number:
            user.wait()
            say(BEGUN)
        user.click("Apply")
        user.wait_until(lambda: user.studio.project.undo_text.startswith("Apply"))


def merge(user, path):
    opened(user, path)
    workspace = user.go_to("Merge")
    say(BEGUN)
    while True:
        user.press("Ctrl+R")
        user.wait_until(lambda: not workspace.runner.is_busy)
        user.press(*["A"] * 10)


def is_as_shown(path, shown):
    """The one change that was under way may have reached the disk too."""
    copy = Path(shutil.copy(path, path.with_name("copy.chunkstudio")))
    if (journal := Path(f"{path}-journal")).exists():
        shutil.copy(journal, f"{copy}-journal")
    with closing(Project.open(copy)) as project:
        corpora = list(project.corpora.values())
        # A merged corpus that has lost its recipe could not be settled.
        for each in corpora[1:]:
            if recipe_for(project, each.name).merged(project).corpus is not each:
                return False
        found = [state(corpora), state(corpora[:-1])]
        for there, back in ((project.undo, project.redo), (project.redo, project.undo)):
            if there():
                found.append(state(project.corpora.values()))
                back()
    return shown in found


def whole_history(path):
    with closing(Project.open(path)) as project:
        latest, steps = state(project.corpora.values()), sum(iter(project.undo, False))
        return latest, steps, state(project.corpora.values())


def is_writing(path):
    """SQLite's journal starts with zeros but during a commit."""
    with suppress(FileNotFoundError), Path(f"{path}-journal").open("rb") as journal:
        return any(journal.read(8))
    return False


def killed(job, path, moment, *, awaits_a_write):
    """The last line that a window printed, and whether it was writing when it was killed."""
    command = [sys.executable, "-m", "benchmarks.kills", "--window", job, path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as window:
        lines = list(takewhile(lambda line: line.strip() != BEGUN, window.stdout))
        time.sleep(moment)
        deadline = time.monotonic() + SECONDS[job]
        while awaits_a_write and not is_writing(path) and time.monotonic() < deadline:
            pass
        assert window.poll() is None, "the window ended by itself"
        window.kill()
        lines += window.stdout
    return "".join(lines[-1:]).strip(), is_writing(path)


def measure(job, folder):
    path, stream, losses, writing = folder / "work.chunkstudio", random.Random(job), 0, 0
    if job == "migrate":
        old = old_project(folder, copies=10)
        expected = whole_history(shutil.copy(old, path))
    else:
        team = data_path("corpora/annotators/crowd47.txt")
        with closing(Project.create()) as project:
            project.add_corpus(cs.read(team) if job == "merge" else entities("crowd"))
            project.save_as(path)
    for number in range(KILLS):
        if job == "migrate":
            shutil.copy(old, path)
        moment = stream.uniform(0, SECONDS[job])
        shown, was_writing = killed(job, path, moment, awaits_a_write=number % 2)
        is_whole = whole_history(path) == expected if job == "migrate" else is_as_shown(path, shown)
        losses, writing = losses + (not is_whole), writing + was_writing
    title = f"{job}: of {KILLS} kills, those"
    report(f"{title} in the middle of a write", writing)
    report(f"{title} that lost anything", losses, at_most=0)
    return losses


def main(jobs):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder() / "kernels"))
    losses = 0
    for job in jobs:
        with tempfile.TemporaryDirectory() as folder:
            os.environ[HOME_VARIABLE] = folder
            if job == "encode":
                obtain(ENCODER)
            losses += measure(job, Path(folder))
    sys.exit(bool(losses))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--window"]:
        job, path = sys.argv[2:]
        globals()[job](open_window()[1], Path(path))
    main(sys.argv[1:] or SECONDS)
