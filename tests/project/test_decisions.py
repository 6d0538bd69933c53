import random

import pytest

from chunkstudio.annotation.suspects.finding import review_corpus
from chunkstudio.annotation.suspects.queue import ReviewQueue, Status
from chunkstudio.annotation.suspects.rejections import REJECTIONS
from chunkstudio.noise.registry import apply_noise
from chunkstudio.project.decisions import Decisions
from chunkstudio.project.project import Project


@pytest.mark.parametrize("seed", range(3))
def test_each_decision_is_one_step_that_outlives_reopening(news, tmp_path, seed):
    corpus = apply_noise(news, "annotator", 5, 1).corpus.renamed("doubtful")
    project = Project.create([corpus], tmp_path)
    decisions = Decisions(project, ReviewQueue(review_corpus(corpus)))
    project.subscribe(lambda _: decisions.follow(project.corpora["doubtful"]))

    def state():
        return project.corpora["doubtful"], project.records(REJECTIONS)

    states, expected, draw = [state()], {}, random.Random(seed)
    for _ in range(20):
        place, status = draw.randrange(4), draw.choice([Status.ACCEPTED, Status.REJECTED])
        (decisions.accept if status == Status.ACCEPTED else decisions.reject)(place)
        if expected.get(place) != status:
            states.append(state())
        expected[place] = status
        assert {each: decisions.queue.status(each) for each in expected} == expected
        assert len(state()[1]) == decisions.queue.count(Status.REJECTED)

    project.close()
    project = Project.open(project.path)
    for earlier in reversed(states):
        assert state() == earlier
        project.undo()
    assert project.undo_text is None
    for later in states:
        assert state() == later
        project.redo()
    project.close()
