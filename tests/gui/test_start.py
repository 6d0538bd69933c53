"""The start page leads to each of the five kinds of work."""

import pytest
from PySide6.QtWidgets import QFileDialog, QScrollArea

import chunkstudio as cs
from chunkstudio.gui.start.days import DAYS
from tests.gui.driver import type_path


def open_for(user, title, *paths):
    names = " ".join(f'"{each}"' for each in paths) if len(paths) > 1 else paths[0]
    with user.answering(lambda dialog: type_path(dialog, names), QFileDialog):
        user.click(f"{title}: open")
    user.wait()
    return user.workspace


def written(folder, **corpora):
    for name, corpus in corpora.items():
        cs.write(corpus, folder / f"{name}.conll")
    return [folder / f"{name}.conll" for name in corpora]


def test_the_page_fits_the_smallest_screen(user):
    area = user.workspace.findChild(QScrollArea)
    assert area.verticalScrollBar().maximum() == area.horizontalScrollBar().maximum() == 0


@pytest.mark.parametrize("day", DAYS, ids=lambda day: day.title)
def test_a_sample_starts_the_work_and_a_second_click_carries_on(user, day):
    is_under_way = {
        "Annotate": lambda shown: shown.runner.session.sentence is not None,
        "Merge": lambda shown: shown.runner.session.sentence is not None,
        "Adapt": lambda shown: shown.questions.word is not None,
        "Experiments": lambda shown: shown.runner.experiments.results(),
    }[day.workspace]
    corpora = []
    for _ in range(2):
        user.go_to("Start")
        user.click(f"{day.title}: sample")
        assert user.window.stack.title == day.workspace
        user.wait_until(
            lambda: getattr(user.workspace.runner, "session", True) and is_under_way(user.workspace)
        )
        corpora.append(list(user.studio.project.corpora))
        user.studio.jobs.cancel_all()
    assert corpora[0] == corpora[1]


def test_a_folder_of_text_goes_to_annotate(user, tmp_path):
    (folder := tmp_path / "letters").mkdir()
    (folder / "one.txt").write_text("Ann left Oslo. She came back.")
    workspace = open_for(user, "Label new text", folder)
    assert (user.window.stack.title, workspace.corpus.name) == ("Annotate", "letters")


def test_a_teams_files_are_ticked(user, entities, tmp_path):
    paths = written(tmp_path, al=entities[0], bo=entities[1])
    picks = open_for(user, "Merge a team", *paths).choosing.picks
    assert sorted(each.corpus.name for each in picks) == ["al.conll", "bo.conll"]


def test_opened_files_replace_earlier_choices(user, news, tmp_path):
    for title in ("Experiments", "Adapt", "Start"):
        user.go_to(title)
    paths = written(tmp_path, dev=news[:90], most=news[90:150])
    form = open_for(user, "Plot for a paper", *paths).form
    assert (form.train.name, form.test.name) == ("most.conll", "dev.conll")
    (tmp_path / "calls.txt").write_text("well i mean it is fine\nyeah it is\n")
    user.go_to("Start")
    paths = tmp_path / "calls.txt", *written(tmp_path, news=news)
    fields = open_for(user, "Adapt a tagger", *paths).fields
    assert (fields.source.name, fields.target.name) == ("news.conll", "calls.txt")


def test_one_corpus_for_a_paper_is_split_on_request(user, entities, tmp_path):
    workspace = open_for(user, "Plot for a paper", *written(tmp_path, names=entities[1]))
    assert "tested on what they train on" in workspace.warning.text()
    user.click("Split it into training and test")
    user.click("Add to project")
    choices = workspace.form.choices()
    assert (choices.train, choices.test) == ("names.conll train", "names.conll test")
    assert (choices.layer, workspace.warning.text()) == ("ner", "")
