"""How time and memory grow when a job is ten times its usual size.

``python -m benchmarks.growth [JOB...]``. Each size has a process of its own. A copy of a text
differs in the first word of each sentence, so that nothing is spared by repeats.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import chunkstudio as cs
from benchmarks.harness import data_path, peak_megabytes, report
from benchmarks.release import old_project
from chunkstudio.base.folders import HOME_VARIABLE, cache_folder
from chunkstudio.base.progress import SILENT
from chunkstudio.project.project import Project
from chunkstudio.tasks.adapting.inputs import Inputs
from chunkstudio.tasks.annotating.session import Session

TIMES = 10
# Ten times, and a tenth for the noise of the measurement.
MOST_GROWTH = 11
CHECKS = 120


def copies_of(relative, copies, folder, between="\n\n"):
    parts = data_path(f"corpora/{relative}").read_text().strip().split(between)
    path = folder / Path(relative).name
    parts = [each for each in parts if not each.startswith("-DOCSTART-")]
    path.write_text(between.join(f"{'x' * n}{each}" for n in range(copies) for each in parts))
    return path


def names(labels, copies, folder):
    return cs.read(copies_of(f"real_noise/{labels}.conll", copies, folder))


def migrate(copies, folder):
    path = old_project(folder, copies)
    return lambda: Project.open(path).close()


def export_and_open(copies, folder):
    """doccano's file, written back with an edit in every sentence that has one to make."""
    cs.write(names("crowd", copies, folder), path := folder / "in.jsonl", file_format="doccano")
    right = names("clean", copies, folder).labels("ner")

    def work():
        corpus = cs.read(path)
        same = (len(a) == len(b) for a, b in zip(corpus.labels("ner"), right, strict=True))
        labels = [
            b if fits else a for a, b, fits in zip(corpus.labels("ner"), right, same, strict=True)
        ]
        cs.write(corpus.with_labels("ner", labels), folder / "out.jsonl", file_format="doccano")

    return work


def learn_and_apply(copies, folder):
    project, right = Project.create(), names("clean", copies, folder).labels("ner")
    session = Session(project, project.add_corpus(names("crowd", copies, folder)), "ner")
    session.start()

    def work():
        for _ in range(CHECKS):
            session.check(right[session.sentence])
            if session.learner.needs_learning:
                session.learner.take(session.learner.learning()(SILENT))
            session.go_on()
        assert session.apply(session.learner.learning()(SILENT).plan, ())
        session.reporting()().write(folder / "changes.html")

    return work


def suspects(copies, folder):
    corpus = names("crowd", copies, folder)
    return lambda: cs.find_label_errors(corpus)


def merge(copies, folder):
    team = [names(labels, copies, folder) for labels in ("crowd", "distant", "llm")]
    return lambda: cs.merge(team)


def hand_out(copies, folder):
    corpus = names("crowd", copies, folder)
    return lambda: cs.hand_out(corpus, 5, folder / "work", file_format="doccano")


def adapt(copies, folder):
    """The target grows. The source, whose training would hide that, is small."""
    source = cs.read(data_path("corpora/conll2000/test.txt"))
    target = cs.read(copies_of("tagging/swbd.pool.conll", copies, folder))
    return lambda: Inputs(source, target, None).train(SILENT)


JOBS = {
    each.__name__: each
    for each in (migrate, export_and_open, learn_and_apply, suspects, merge, hand_out, adapt)
}


def cost(job, copies):
    """Processor seconds, and the peak of memory in megabytes."""
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        os.environ[HOME_VARIABLE] = folder
        work = JOBS[job](copies, Path(folder))
        Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
        start = time.process_time()
        work()
        return time.process_time() - start, peak_megabytes()


def in_own_process(job, copies):
    command = [sys.executable, "-m", "benchmarks.growth", "--cost", job, str(copies)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def main(jobs):
    os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder() / "kernels"))
    for job in jobs:
        in_own_process(job, 1)  # It compiles any kernels.
        usual, large = in_own_process(job, 1), in_own_process(job, TIMES)
        for unit, one, other in zip(("s", "MB"), usual, large, strict=True):
            title = f"{job}: {one:,.1f} {unit}, and {other:,.1f} {unit} at {TIMES} times the size"
            report(title, other / one, "×", at_most=MOST_GROWTH)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--cost"]:
        print(json.dumps(cost(sys.argv[2], int(sys.argv[3]))))
    else:
        main(sys.argv[1:] or JOBS)
