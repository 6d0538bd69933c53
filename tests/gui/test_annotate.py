import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

import chunkstudio as cs
from chunkstudio.corpus.spans import sentence_spans
from chunkstudio.formats.tables.records import read_records


def answer(user, gold, count):
    """Correct each suggestion with the mouse and the editor's keys."""
    workspace = user.workspace
    session, view = workspace.runner.session, workspace.sentences.page.view
    for _ in range(count):
        sentence = session.sentence
        right, shown = sentence_spans(gold[sentence]), sentence_spans(session.labels())
        for span in [
            *(x._replace(type="") for x in shown if x not in right),
            *(x for x in right if x not in shown),
        ]:
            user.click_word(view, sentence, span.start)
            key = session.checks.layer.label_set.named(span.type).key if span.type else "Del"
            user.press(*["Shift+Right"] * (span.stop - span.start - 1), key)
        user.press("Return")
        assert user.studio.current.labels("ner")[sentence] == gold[sentence]
        user.wait()


@pytest.fixture
def started(user):
    user.click("Clean up labels: sample")
    user.wait()
    return user.workspace


def test_a_clean_up_from_the_sample_to_its_report(user, started, entities, tmp_path):
    gold = entities[1]
    answer(user, gold.labels("ner"), 66)
    assert started.checked.text() == f"66 of {len(gold)} checked"
    assert "% of labels (" in started.error_rate.text()
    assert started.sentences.ready.text().endswith("fixes ready")
    before = user.studio.current

    user.click("Look…")
    user.wait()
    dialog = user.front
    whole, first = dialog.summary.text(), dialog.tree.topLevelItem(0)
    change = first.text(0)
    dialog.tree.setFocus()
    user.press("Space")
    user.wait_until(lambda: dialog.summary.text() != whole)
    assert first.child(0).checkState(0) == Qt.CheckState.Unchecked
    user.click("Apply")
    user.wait()
    assert "predicted" in user.studio.current.status("ner")
    user.click("Change report")
    user.wait()
    user.choose("Changed by", "By the tool")
    listed, view = user.front.table, user.front.view
    assert {row[-1] for row in listed.rows} == {"tool"}
    came, now = (x.corpus.labels("ner")[listed.rows[0][0] - 1] for x in view.tiers)
    assert came == entities[0].labels("ner")[view.selection.sentence] != now
    with user.choosing_file(tmp_path / "changes.csv"):
        user.click("Save")
    user.wait()
    rows = [row for _, row in read_records(tmp_path / "changes.csv", ["by"])]
    assert {row["by"] for row in rows} == {"user", "tool"}
    assert change not in {row["change"] for row in rows if row["by"] == "tool"}
    user.press("Ctrl+Z")
    assert user.studio.current.labels("ner") == before.labels("ner")

    user.open_export()
    user.click("Checked sentences only (66)")
    user.click("With each sentence's status")
    user.wait()
    user.export_to(tmp_path / "checked.conll")
    written = [x.split() for x in (tmp_path / "checked.conll").read_text().splitlines()]
    assert {x[-1] for x in written if x and x[0] not in ("-DOCSTART-", "#")} == {"checked"}
    assert len(cs.read(tmp_path / "checked.conll")) == 66


def test_keys_keep_skip_flag_go_back_and_undo(user, started, entities):
    session, page = started.runner.session, started.sentences.page
    kept = session.sentence
    assert page.after.sentences[0] == " ".join(entities[0][kept + 1].words)
    user.press("K")
    skipped = session.sentence
    user.press("F", "S")
    corpus = user.studio.current
    assert [corpus.status("ner")[each] for each in (kept, skipped)] == ["checked", "given"]
    assert corpus.info.flags[skipped]
    user.press("B")
    assert session.sentence == skipped
    user.press("Ctrl+Z", "Ctrl+Z")
    assert (session.sentence, started.checked.text()[:2]) == (kept, "0 ")
    user.press("Home", "L")
    user.type("NEW")
    user.press("Return")
    assert (session.sentence, session.labels()[0]) == (kept, "B-NEW")
    assert page.why.text().startswith("Checked")
    user.press("G")
    assert user.workspace.view.selection.sentence == kept


def test_the_place_and_what_was_learnt_outlast_a_kill(user, started, launch, tmp_path):
    with user.choosing_file(tmp_path / "work"):
        user.press("Ctrl+S")
    user.press(*["Return"] * 5)
    user.wait()
    user.press("S")
    old = started.runner.session
    user.studio.bookmarks.save()
    shutil.copy(user.studio.project.path, tmp_path / "killed.chunkstudio")
    user.window.close()
    user = launch()
    user.open_file(tmp_path / "killed.chunkstudio")
    new = user.workspace.runner.session
    assert (new.place, new.labels()) == (old.place, old.labels())
    assert new.learner.lesson.round.likeliest == old.learner.lesson.round.likeliest


def test_a_new_corpus_from_raw_text_to_a_model(user, entities, tiny_encoder, tmp_path):
    gold = entities[1].select(range(50))
    user.studio.add_corpus(gold.without_layer("ner"))
    workspace = user.go_to("Annotate")
    workspace.encoder.pick(str(tiny_encoder))
    user.click("Start")
    user.type("PER, ORG LOC,MISC")
    user.press("Return")
    assert workspace.sentences.page.view.row_count() == 1
    user.click("Word lists")
    user.type("Oslo = LOC")
    user.wait_until(user.front.go_ahead.isEnabled)
    user.click("Label")
    user.wait()
    assert user.studio.current.status("ner").count("predicted") == 2
    answer(user, gold.labels("ner"), 6)
    assert not workspace.runner.session.learner.needs_encoding
    user.click("Apply")
    user.wait()
    assert set(user.studio.current.status("ner")) == {"checked", "predicted"}
    with user.choosing_file(tmp_path / "names.csmodel"):
        user.click("Save model")
    user.wait()
    model = cs.load_model(tmp_path / "names.csmodel")
    assert model.encoder.name == str(tiny_encoder)
    assert cs.score(gold, cs.predict(model, gold), layer="ner").f1 > 20


def test_predictions_become_a_layer_and_gold_can_be_simulated(user, started, entities, tmp_path):
    gold = entities[1]
    cs.write(gold, tmp_path / "theirs.conll")
    with user.choosing_file(tmp_path / "theirs.conll"):
        user.click("Predictions")
    user.wait()
    assert (started.layer.name, started.other.currentText()) == ("ner", "predicted")
    assert len(started.runner.session.learner.lesson.round.evidence.opinions) == 2

    user.studio.project.add_corpus(gold.renamed("gold"))
    user.menu("Annotate", "Simulate against gold…")
    dialog = user.front
    user.fill("Tokens", "20")
    user.click("Simulate")
    user.wait()
    assert [point.x for point in dialog.plot.figure.curves[0].points] == [0, 20]


def test_a_projects_encoder_is_asked_about_once_the_window_is_up(user, started, launch, hub):
    started.runner.session.change(encoder="owls/elsewhere")
    user.window.close()

    def decline(box):
        assert box.parentWidget().isVisible()
        box.reject()

    with user.answering(decline, QMessageBox):
        user = launch()
    user.press("Return")
    assert "The encoder is not in use" in user.workspace.activity.text()
    assert hub.requests == []


def test_the_keys_stay_with_the_sentence_and_blind_accepting_is_named(user, started):
    for _ in range(4):
        user.press(*["Return"] * 10)
        user.wait()
    user.click("Look")
    user.wait()
    if user.front is not user.window:
        user.press("Esc")
    assert "accepted every suggestion" in started.sentences.advice.text()
    user.press("Return")
    assert started.checked.text().startswith("41 of")
