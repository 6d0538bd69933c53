"""Today's time and memory beside those of the first release, which is taken from the history."""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from collections import defaultdict
from pathlib import Path

from benchmarks.harness import data_path, report

RELEASE = "cf33129"
ROOT = Path(__file__).parent.parent
WORKLOADS = ("reading", "editing", "preview", "sweep", "commands")
# All 84 conditions take minutes a round, so they run only if asked for by the name osborne.
ROUNDS = defaultdict(lambda: 5, osborne=2)
# The most that today's figure may be, as a share of the release's, by how its name begins.
GOALS = {"Sweep 84": 0.6, "Start of": 0.5, "": 1.1}
OLD_PROJECT = """
import sys
import chunkstudio as cs
from chunkstudio.project.project import Project
from chunkstudio.project.retyping import replace_words

copies, project = int(sys.argv[2]), Project.create()
name = project.add_corpus(cs.Corpus.concatenate([cs.read(sys.argv[1])] * copies))
for token in range(0, 20_000 * copies, 1000):
    project.apply(name, replace_words(project.corpora[name], token, token + 1, ["two", "words"]))
project.save_as(sys.argv[3])
project.close()
"""


def unpack_release(folder):
    archive = folder / "release.zip"
    subprocess.run(["git", "archive", "--output", archive, RELEASE], cwd=ROOT, check=True)
    with zipfile.ZipFile(archive) as files:
        files.extractall(folder / "release")
    return folder / "release"


def old_project(folder, copies):
    """A project in format 1, with so many copies of CoNLL-2000 and 20 edits for each."""
    path, train = folder / "old.chunkstudio", data_path("corpora/conll2000/train.txt")
    command = [sys.executable, "-c", OLD_PROJECT, train, str(copies), path]
    subprocess.run(command, cwd=unpack_release(folder), check=True)
    return path


def measure(tree, workload, folder):
    """Each measure's value and unit, from a process that imports `tree` alone."""
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {
            "PYTHONPATH": str(tree),
            "CHUNKSTUDIO_HOME": home,
            "NUMBA_CACHE_DIR": str(folder / "kernels"),
            "QT_QPA_PLATFORM": "offscreen",
        }
        script, out = Path(__file__).with_name("workloads.py"), Path(home, "measures.json")
        command = [sys.executable, "-P", script, workload, out]
        run = subprocess.run(command, env=environment, capture_output=True, text=True)
        if run.returncode:
            sys.exit(run.stderr)
        return json.loads(out.read_text())


def compare(what, unit, released, todays):
    """Report a measure's rounds. One with no unit is a digest, which must always be the same."""
    if unit is None:
        differing = sum(digest != released[0] for digest in (*released, *todays))
        report(f"{what}: rounds that differ from {RELEASE}", differing, at_most=0)
        return
    then, now = min(released), min(todays)  # Other work on the host only adds.
    goal = next(goal for start, goal in GOALS.items() if what.startswith(start))
    compared = f"{what}: {now:.3g} {unit}, and {then:.3g} {unit} in {RELEASE}"
    report(compared, now / then, "×", at_most=goal)


def main(workloads):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        trees = [unpack_release(folder), ROOT]
        if {"sweep", "osborne"} & set(workloads):
            for tree in trees:  # Compiling the kernels would count as memory.
                measure(tree, "sweep", folder)
        for workload in workloads:
            values = defaultdict(lambda: {tree: [] for tree in trees})
            # The two take turns at going first, so that a drift of the machine falls on both.
            for turn in range(ROUNDS[workload]):
                for tree in trees[:: -1 if turn % 2 else 1]:
                    for what, (value, unit) in measure(tree, workload, folder).items():
                        values[what, unit][tree].append(value)
            for (what, unit), by_tree in values.items():
                compare(what, unit, *by_tree.values())


if __name__ == "__main__":
    main(sys.argv[1:] or WORKLOADS)
