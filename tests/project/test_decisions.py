import random

import pytest

from chunkstudio.annotation.suspects.queue import Decision, ReviewQueue
from chunkstudio.annotation.suspects.rejections import REJECTIONS
from chunkstudio.noise.registry import apply_noise
from chunkstudio.project.decisions import Decisions
from chunkstudio.project.project import Project
from chunkstudio.tasks.reviewing import find_errors


@pytest.mark.parametrize("seed", range(3))
def test_each_decision_is_one_step_that_outlives_reopening(news, tmp_path, seed):
    corpus = apply_noise(news, "annotator", 5, 1).corpus.renamed("doubtful")
    project = Project.create([corpus], tmp_path)
    decisions = Decisions(project, ReviewQueue(find_errors(corpus)))
    project.subscribe(lambda _: decisions.follow(project.corpora["doubtful"]))

    def state():
        return project.corpora["doubtful"], project.records(REJECTIONS)

    states, expected, draw = [state()], {}, random.Random(seed)
    for _ in range(20):
        place, decision = draw.randrange(4), draw.choice([Decision.ACCEPTED, Decision.REJECTED])
        (decisions.accept if decision == Decision.ACCEPTED else decisions.reject)(place)
        if expected.get(place) != decision:
            states.append(state())
        expected[place] = decision
        assert {each: decisions.queue.decision(each) for each in expected} == expected
        assert len(state()[1]) == decisions.queue.count(Decision.REJECTED)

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
