"""A project's studies as JSON. Like `project_view.py`, this follows the code."""

from chunkstudio.project.studies import StudyStore


def experiments(project):
    store = StudyStore(project)

    def result(row):
        return row.record() | {"labels": " ".join(store.labels(row).strings())}

    studies = [
        {
            "design": study.choices.record(),
            "runs": [run.key for run in study.runs],
            "stale": study.runs[0].is_stale(project.corpora.values()),
            "results": list(map(result, store.results_of(study.runs))),
            "failures": study.failures,
        }
        for study in store.studies.values()
    ]
    return {"studies": studies, "imports": list(map(result, store.imports.values()))}
