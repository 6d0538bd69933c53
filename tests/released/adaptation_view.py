"""A project's adaptation as JSON. Like `project_view.py`, this follows the code."""

from chunkstudio.project.adaptation import AdaptationStore
from chunkstudio.tasks.adapting.inputs import Inputs


def adaptation(project):
    """The results are found as the window finds them: by the corpora that were chosen."""
    store = AdaptationStore(project)
    corpora = (project.corpora[store.choices[role]] for role in ("source", "target", "test"))
    stamp = Inputs(*corpora, False, store.mappings).stamp
    return {
        "replies": list(store.replies.items()),
        "mappings": store.mappings.record(),
        "choices": store.choices,
        "curve": {point.answers: point.measures for point in store.curve(stamp)},
        "agreement": [row.record() for row in store.agreement_rows(stamp)],
        "simulation": [row.record() for row in store.simulated_rows(stamp)],
    }
