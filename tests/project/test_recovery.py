import os

import pytest

from chunkstudio.adaptation.domains import Mappings
from chunkstudio.project.adaptation import AdaptationStore, CurvePoint
from chunkstudio.project.editing.relabelling import relabel
from chunkstudio.project.project import Project, unsaved_folder
from chunkstudio.project.recovery import discard_unsaved, unsaved_projects
from chunkstudio.project.store.lock import InUseError
from tests.support import bracketed


def unsaved(name, when):
    project = Project.create([bracketed("a/A", name=name)])
    project.apply(name, relabel(project.corpora[name], "pos", [0], ["X"], f"Edit {name}"))
    os.utime(project._database.path, (when, when))
    return project


def test_all_unsaved_work_is_listed_but_what_a_window_holds():
    for name, when in (("old", 1000), ("new", 3000), ("between", 2000)):
        unsaved(name, when).close()
    held, untouched = unsaved("held", 4000), Project.create([bracketed("a/A")])
    untouched._database.close()
    listed = [(each.corpora, each.last_edit) for each in unsaved_projects()]
    assert listed == [((name,), f"Edit {name}") for name in ("new", "between", "old")]
    with pytest.raises(InUseError):
        discard_unsaved(held._database.path)
    discard_unsaved(unsaved_projects()[1].path)
    assert [each.corpora for each in unsaved_projects()] == [("new",), ("old",)]


def test_a_damaged_one_is_listed_with_its_fault_and_can_be_deleted():
    unsaved("cut", 1000).close()
    (path,) = unsaved_folder().iterdir()
    path.write_bytes(path.read_bytes()[:5000])
    (listed,) = unsaved_projects()
    assert "damaged" in listed.fault
    discard_unsaved(listed.path)
    assert not path.exists()


@pytest.mark.parametrize(
    ("note", "is_work"),
    [
        (lambda store: store.set_choices({"strategy": "suffix"}), False),
        (lambda store: store.set_curve("inputs", [CurvePoint(0, {"tnt": 80.0})]), False),
        (lambda store: store.set_tag_keys("tagset", {"1": "UH"}), False),
        (lambda store: store.set_replies({"well": ("UH",)}, "Tag well UH"), True),
        (lambda store: store.set_mappings(Mappings({"VBI": "VB"})), True),
    ],
)
def test_answers_are_work_and_choices_are_not(note, is_work):
    project = Project.create([bracketed("a/A")])
    note(AdaptationStore(project))
    assert project.has_work == is_work
