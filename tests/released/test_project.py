import shutil
from contextlib import closing

import pytest

from tests.released import project_view as view
from tests.released.observing import V1, as_far_as, as_json, recorded

PINNED = recorded("project.json")
REVISIONS, DONE = PINNED["revisions"], PINNED["steps done"]


@pytest.fixture
def path(tmp_path):
    return shutil.copy(V1 / "project.chunkstudio", tmp_path)


def assert_same(seen, pinned):
    assert as_far_as(pinned, as_json(seen)) == pinned


@pytest.mark.parametrize("opened_before", [False, True])
def test_the_project_opens_whole(path, tmp_path, opened_before):
    if opened_before:
        view.open_project(path).close()
    with closing(view.open_project(path)) as project:
        assert_same(view.revision(project), REVISIONS[DONE])
        for name, sentences in PINNED["sentences"].items():
            assert_same(list(project.corpora[name]), sentences)
        assert_same(view.experiments(project), PINNED["experiments"])
        assert_same(view.adaptation(project), PINNED["adaptation"])
        for name, (file, text) in PINNED["exports"].items():
            assert view.exported(project, name, tmp_path / file) == text


def test_it_undoes_to_the_start_and_redoes_to_the_end(path, tmp_path):
    with closing(view.open_project(path)) as project:
        for revision in REVISIONS[DONE - 1 :: -1]:
            project.undo()
            assert_same(view.revision(project), revision)
        original = (tmp_path / "test.conll").read_text(encoding="utf-8")
        assert view.exported(project, "édité", tmp_path / "undone.conll") == original
    with closing(view.open_project(path)) as project:
        for revision in REVISIONS[1:]:
            project.redo()
            assert_same(view.revision(project), revision)
