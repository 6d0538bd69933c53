"""A project as JSON. Release 1 had no public calls for projects, so this follows the code."""

from dataclasses import asdict

import chunkstudio as cs
from chunkstudio.annotation.suspects.rejections import REJECTIONS
from chunkstudio.project.notebook import Notebook
from chunkstudio.project.project import Project
from chunkstudio.project.studies import StudyStore


def open_project(path):
    """Gives an object with `corpora`, `undo`, `redo` and `close`."""
    return Project.open(path)


def revision(project):
    """What a step of the history can change."""
    return {
        "corpora": [[name, corpus.fingerprint] for name, corpus in project.corpora.items()],
        "rejections": list(project.records(REJECTIONS).values()),
        "undo": project.undo_text,
        "redo": project.redo_text,
    }


def exported(project, name, path):
    """The corpus as a file, which keeps whatever its original had on the unedited lines."""
    cs.write(project.corpora[name], path)
    return path.read_text(encoding="utf-8")


def experiments(project):
    store = StudyStore(project)

    def result(row):
        return row.record() | {"labels": " ".join(store.labels(row).strings())}

    studies = [
        {
            "design": asdict(study.design),
            "runs": [run.key for run in study.runs],
            "stale": study.runs[0].is_stale(project.corpora),
            "results": list(map(result, store.rows(study.runs))),
            "failures": study.failures,
        }
        for study in store.studies.values()
    ]
    return {"studies": studies, "imports": list(map(result, store.imports.values()))}


def adaptation(project):
    """The results are found as the window finds them: by the corpora that were chosen."""
    notebook = Notebook(project)
    stamp = adaptation_inputs(project).stamp
    return {
        "replies": list(notebook.replies.items()),
        "mappings": asdict(notebook.mappings),
        "choices": notebook.choices,
        "curve": notebook.curve(stamp),
        "agreement": list(map(asdict, notebook.agreement_rows(stamp))),
        "simulation": list(map(asdict, notebook.simulated_rows(stamp))),
    }


def adaptation_inputs(project):
    from chunkstudio.gui.adapt.fields import Inputs

    notebook = Notebook(project)
    corpora = (project.corpora[notebook.choices[role]] for role in ("source", "target", "test"))
    return Inputs(*corpora, False, notebook.mappings)
