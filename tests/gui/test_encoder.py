"""Choosing an encoder in Review, Experiments and Pre-label, and looking after its cache."""

import importlib.util
import shlex
import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog, QLineEdit, QMessageBox

import chunkstudio as cs
from chunkstudio.tasks.encoders import cache_use
from tests.models.encoder.tiny import NAME


@pytest.fixture
def few(user, news):
    user.studio.add_corpus(news.select(range(12)).renamed("few"))
    return user.studio.current


def pick(user, text):
    """From the open list, since the arrow keys would choose each entry on the way."""
    box = user.find("Encoder")
    user.click(box)
    box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
    QTest.keyClick(box.view(), Qt.Key.Key_Return)
    QApplication.processEvents()


def pick_by_name(user, name):
    def type_name(dialog):
        QTest.keyClicks(dialog.findChild(QLineEdit), name)
        QTest.keyClick(dialog, Qt.Key.Key_Return)

    with user.answering(type_name, QInputDialog):
        pick(user, "Another from the hub…")
    assert user.find("Encoder").name == name


def reading(user, button, texts):
    def read(box):
        texts.append(box.text())
        user.click(button)

    return user.answering(read, QMessageBox)


def test_an_offered_encoder_gives_its_size_and_waits_for_a_yes(user, hub):
    user.go_to("Annotate", "Suspects")
    pick(user, "English, 500 MB")
    with reading(user, "Cancel", questions := []):
        user.click("Find errors")
    assert "FacebookAI/roberta-base" in questions[0]
    assert "500 MB" in questions[0]
    assert (user.studio.jobs.running, hub.requests) == ([], [])


def test_review_downloads_the_encoder_that_is_named(user, few, hub):
    workspace = user.go_to("Annotate", "Suspects")
    pick_by_name(user, NAME)
    with user.pressing("Download"):
        user.click("Find errors")
    user.wait()
    assert workspace.suspects.reviews.of("few", "chunk") is not None
    assert cache_use().sentences == len(few)
    assert f"--encoder {NAME}" in shlex.join(workspace.command_line()[2:])


def test_a_wrong_name_or_folder_is_said(user, few, hub, tmp_path):
    workspace = user.go_to("Annotate", "Suspects")
    with reading(user, "OK", remarks := []), user.choosing_file(tmp_path):
        pick(user, "A folder…")
    assert "is not an encoder: it has no config.json" in remarks[0]
    assert workspace.encoder.currentText() == "None"
    pick_by_name(user, "owls/tinny")
    with user.pressing("Download"):
        user.click("Find errors")
    user.wait()
    assert "the hub has no model owls/tinny" in user.notice


def test_without_the_extra_choosing_one_says_how_to_install_it(user, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda n: None if n == "torch" else find(n))
    workspace = user.go_to("Annotate", "Suspects")
    with reading(user, "OK", remarks := []):
        pick(user, "100 languages, 1.1 GB")
    assert "chunkstudio[encoder]" in remarks[0]
    assert workspace.encoder.name == ""


def test_a_study_keeps_its_encoder(user, few, tiny_encoder):
    workspace = user.go_to("Experiments")
    form = workspace.form
    assert not user.find("Encoder").isEnabled()
    for name in {*form.models.grid.checked()} ^ {"baseline", "crf"}:
        user.click(name)
    user.choose(form.kind, "Learning curve")
    user.choose(form.train, "few")
    user.fill(form.steps, 1)
    with user.choosing_file(tiny_encoder):
        pick(user, "A folder…")
    user.click("Run")
    user.wait()
    models = {each.model for each in workspace.runner.experiments.results()}
    assert models == {"baseline", f"crf:encoder={tiny_encoder}"}
    pick(user, "None")
    workspace.runner.recall(workspace.runner.experiments.current)
    assert form.models.encoder.name == str(tiny_encoder)


def test_pre_label_trains_with_an_encoder(user, few, tiny_encoder):
    user.go_to("Corpus")
    user.click("Pre-label")
    with user.choosing_file(tiny_encoder):
        pick(user, "A folder…")
    user.click("Pre-label")
    user.wait()
    assert "few, by crf" in user.studio.project.corpora
    assert cache_use().sentences == len(few)


@pytest.mark.parametrize("answer", ["Cancel", "Download"])
def test_a_model_files_encoder_is_asked_about_first(user, few, hub, tmp_path, answer):
    cs.save_model(cs.train(few, f"crf:encoder={NAME}"), path := tmp_path / "model.csmodel")
    shutil.rmtree(hub.downloads)
    hub.requests.clear()
    user.go_to("Corpus")
    user.click("Pre-label")
    QTest.keyClick(user.find("Use a model file, which I choose next"), Qt.Key.Key_Space)
    with user.pressing(answer), user.choosing_file(path):
        user.click("Pre-label")
    user.wait()
    is_wanted = answer == "Download"
    assert ("few, by crf" in user.studio.project.corpora) == is_wanted == bool(hub.requests)


def test_the_cache_is_limited_and_cleared(user, few, tiny_encoder):
    cs.train(few, f"crf:encoder={tiny_encoder}")
    user.menu("File", "Encoder cache…")
    user.fill("Limit", 2)
    user.click("Delete all the vectors now")
    user.click("Apply")
    user.wait()
    assert cache_use()[1::2] == (0, 2)
