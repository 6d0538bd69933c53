"""A project's adaptation as JSON. Like `project_view.py`, this follows the code."""

from dataclasses import asdict

from chunkstudio.project.notebook import Notebook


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
