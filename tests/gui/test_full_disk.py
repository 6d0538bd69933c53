"""On a full disk each step is refused with a message, and can be taken again once there is room."""

from contextlib import closing

import pytest

from chunkstudio.project.project import Project
from tests.support import full_disk

pytest.importorskip("resource")


def contents(project):
    corpora = project.corpora.values()
    return [(x.name, [(x.labels(name), x.status(name)) for name in x.layers]) for x in corpora]


def try_sample(user, title):
    user.click(f"{title}: sample")
    user.wait()
    return user.workspace


def refused_and_then_done(user, step, tmp_path):
    project = user.studio.project
    before = contents(project), project.undo_text
    with full_disk():
        step()
        user.wait()
    dialog = None if user.front is user.window else user.front
    assert "disk is full" in (dialog.refusal.text() if dialog else user.notice)
    assert (contents(project), project.undo_text) == before
    step()
    user.wait()
    assert "disk is full" not in user.notice
    assert (after := (contents(project), project.undo_text)) != before
    user.studio.jobs.shut_down()
    project.save_as(tmp_path / "work.chunkstudio")
    user.window.close()
    with closing(Project.open(tmp_path / "work.chunkstudio")) as reopened:
        assert (contents(reopened), reopened.undo_text) == after


def test_a_check(user, tmp_path):
    try_sample(user, "Clean up labels")
    refused_and_then_done(user, lambda: user.press("Return"), tmp_path)


def test_apply_from_the_look_dialog(user, entities, tmp_path):
    session = try_sample(user, "Label new text").runner.session
    for _ in range(6):
        session.check(entities[1].labels("ner")[session.sentence])
        user.press("Return")
    user.wait()
    user.click("Look")
    user.wait()
    assert "learnt from 6 checks" in user.front.summary.text()
    refused_and_then_done(user, lambda: user.click("Apply"), tmp_path)


def test_a_typed_word_list(user, tmp_path):
    try_sample(user, "Label new text")
    user.click("Word lists")
    user.type("Halden = LOC")
    user.wait_until(user.front.go_ahead.isEnabled)
    refused_and_then_done(user, lambda: user.click("Label"), tmp_path)


@pytest.mark.parametrize("key", ["A", "Ctrl+R"], ids=["settling", "merging"])
def test_a_merge(user, key, tmp_path):
    workspace = try_sample(user, "Merge a team")

    def step():
        user.press(key)
        user.wait_until(lambda: not workspace.runner.is_busy)

    refused_and_then_done(user, step, tmp_path)
