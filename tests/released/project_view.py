"""A project as JSON. Release 1 had no public calls for projects, so this follows the code."""

import chunkstudio as cs
from chunkstudio.annotation.suspects.rejections import REJECTIONS
from chunkstudio.project.project import Project
from tests.released.adaptation_view import adaptation
from tests.released.experiments_view import experiments

__all__ = ["adaptation", "experiments", "exported", "open_project", "revision"]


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
