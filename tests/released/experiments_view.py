"""A project's studies as JSON. Like `project_view.py`, this follows the code."""

from dataclasses import asdict

from chunkstudio.project.studies import StudyStore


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
