"""Layers, statuses, documents and labels in the Corpus workspace."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QColorDialog

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.document import Document
from chunkstudio.project.editing.label_sets import colour_label
from tests.support import bracketed, everything

NAMES = [["B-ORG", "I-ORG", "O"], ["B-PER", "O"], ["B-ORG", "B-LOC"], None]
PLAIN = bracketed(
    "[NP Acme/NNP Corp/NNP] [VP fell/VBD]",
    "[NP Ann/NNP] [VP left/VBD]",
    "[NP Ajax/NNP Amsterdam/NNP]",
    "[NP Nobody/NN] [VP came/VBD]",
    name="news",
).with_labels("ner", NAMES)
NEWS = replace(
    PLAIN,
    info=replace(PLAIN.info, documents=np.array([0, 0, 1, 2], dtype=np.int32)),
    documents=tuple(Document(f"day-{n}", {"year": 1996 + n % 2}) for n in range(3)),
)


@pytest.fixture
def view(user):
    user.studio.add_corpus(NEWS)
    view = user.go_to("Corpus").view
    user.choose("Layer", "ner")
    user.click_word(view, 0, 0)
    return view


def names(user):
    return [" ".join(row) for row in user.studio.current.labels("ner")]


def rows_of(view):
    return [placed.row.title for placed in view.layout_of(0).versions[0].rows]


def test_keys_and_search_follow_the_layer_and_layers_come_and_go(user, view):
    user.button_menu("Layers", "Also show chunk")
    assert rows_of(view) == ["pos", "ner", "chunk"]
    user.press("]", "Ctrl+F")
    user.type("label:PER&chunk:NP")
    user.press("Return", "1")
    assert names(user)[:2] == ["B-ORG I-ORG I-ORG", "B-ORG O"]
    assert user.studio.current.chunks == NEWS.chunks
    user.find("Whole span")
    user.button_menu("Layers", "Add a layer")
    user.fill("Layer", "ner")
    user.press("Return")
    assert "already has a layer" in user.front.refusal.text()
    user.fill("Layer", "mood")
    user.choose("Kind", "A tag for each word")
    user.click("Add the layer")
    user.press("L")
    user.type("glad")
    user.press("Return")
    assert user.studio.current.labels("mood")[1] == ["glad", "_"]
    for command, name in (("Copy this layer", "twin"), ("Rename this layer", "echo")):
        user.button_menu("Layers", command)
        user.type(name)
        user.press("Return")
        assert view.layer.name == name
    user.button_menu("Layers", "Remove this layer")
    assert user.studio.current.layers == ["pos", "chunk", "ner", "mood"]
    user.press(*["Ctrl+Z"] * 7)
    assert everything(user.studio.current) == everything(NEWS)
    assert view.layer.name == "ner"


def test_checking_flagging_and_noting_under_a_filter(user, view):
    user.click("3 given")
    user.press("K", "F", "M")
    user.type("<b>Who?")
    user.press("Return", "2")
    user.wait_until(lambda: user.workspace.listing.lingering == 2)
    assert user.workspace.panel.progress.text() == "2 of 4 checked"
    assert view.sentences.tolist() == [0, 1, 2]
    user.click("Hide 2 that no longer pass")
    assert view.sentences.tolist() == [2]
    user.menu("Corpus", "Mark all shown as", "Predicted")
    assert user.studio.current.status("ner") == ["checked", "checked", "predicted", "unlabelled"]
    assert set(user.studio.current.status("chunk")) == {"given"}
    user.click("Filter: Given")
    for title in ("Flagged", "With a note", "Differs from chunk"):
        user.button_menu("Filter", title)
        assert view.sentences.tolist() == [1]
    assert user.studio.current.info.notes[1] == "<b>Who?"
    user.press(*["Ctrl+Z"] * 5)
    assert everything(user.studio.current) == everything(NEWS)


def test_statuses_differ_without_colour(view):
    def picture(rows, status):
        view.show_corpus(PLAIN.with_labels("ner", rows, status=status), layer="ner")
        return view.viewport().grab().toImage().convertToFormat(QImage.Format.Format_Grayscale8)

    view.shows_details = False
    rows, blanks = PLAIN.labels("ner"), [["O"] * length for length in PLAIN.lengths]
    assert picture(rows, "predicted") != picture(rows, "checked") == picture(rows, "given")
    assert picture(blanks, "unlabelled") != picture(blanks, "checked")


def test_the_exported_sentence_shows_the_layer_in_hand_in_its_colours(user, view, tmp_path):
    user.studio.project.apply("news", colour_label(NEWS, "ner", "ORG", "#123456"))
    user.menu("Corpus", "Export sentence as figure")
    with user.choosing_file(tmp_path / "one.svg"):
        user.click("Save")
    user.wait()
    drawn = (tmp_path / "one.svg").read_text()
    assert ("<!-- ORG -->" in drawn, "#123456" in drawn, "<!-- VP -->" in drawn) == (
        True,
        True,
        False,
    )


def test_documents_are_jumped_to_and_filtered_by_their_metadata(user, view):
    panel = user.workspace.panel.documents
    user.click_tab("Documents")
    assert [bool(view.layout_of(row).above) for row in range(4)] == [True, False, True, True]
    user.click_cell(panel.table, 2)
    assert (view.selection.sentence, panel.metadata.text_at(1, 1)) == (3, "1996")
    user.click_cell(panel.metadata, 1, 1)
    assert (view.sentences.tolist(), len(panel.table.rows)) == ([0, 1, 3], 2)
    user.fill("Filter documents", "DAY-1")
    user.wait_until(lambda: view.sentences.tolist() == [2])


def test_the_label_panel_changes_labels_and_no_boundary(user, view):
    table = user.workspace.panel.labels.table
    assert [[table.text_at(row, n) for n in range(3)] for row in range(3)] == [
        ["1", "ORG", "2"],
        ["2", "LOC", "1"],
        ["3", "PER", "1"],
    ]
    user.fill("Label name", "FIRM")
    user.fill("Description", "A company")
    user.choose("Key", "Key 2")

    def pick_red(dialog):
        dialog.setCurrentColor(Qt.GlobalColor.red)
        dialog.accept()

    with user.answering(pick_red, QColorDialog):
        user.click("Colour")
    assert vars(view.layer.label_set[0]) == {
        "name": "FIRM",
        "colour": "#ff0000",
        "key": "2",
        "description": "A company",
    }
    user.click_cell(table, 1)
    user.button_menu("Merge into", "FIRM")
    user.click("Delete")
    assert names(user)[:3] == ["B-FIRM I-FIRM O", "O O", "B-FIRM B-FIRM"]
    user.activate()
    user.find("New label").setFocus()
    user.type("DATE")
    user.press("Return", "Esc", "L", "D", "Return")
    assert names(user)[0] == "B-DATE B-FIRM O"
    user.wait_until(lambda: [row[2] for row in table.rows] == [3, 1])


def test_renaming_by_label_all_keeps_entities_whole_and_spares_checked_ones(user, view):
    user.click_word(view, 2, 0)
    user.press("K", "Ctrl+F")
    user.type("label:ORG")
    user.press("Return")
    user.click("Label all matches")
    user.type("FIRM")
    assert user.front.summary.text() == "1 of 2 spans would change (1 spared)"
    user.click("Leave checked sentences alone")
    user.click("Label all")
    assert names(user)[:3] == ["B-FIRM I-FIRM O", "B-PER O", "B-FIRM B-LOC"]


def test_two_layers_of_one_corpus_are_compared(user, view):
    user.click_tab("Compare")
    user.choose("B", "news")
    user.wait()
    assert "over the 3 sentences labelled in both" in user.workspace.comparison.scores.text()
    user.press("B")
    assert names(user)[0] == "B-NP I-NP O"


def test_entities_in_raw_text_are_not_called_chunks(user):
    user.studio.add_corpus(Corpus.from_sentences([(["Ann", "left"],)]))
    user.click_word(user.go_to("Corpus").view, 0, 0)
    user.press("L")
    user.type("PER")
    user.press("Return")
    assert user.studio.current.layers == ["spans"]
    assert user.studio.current[0].chunks == ["B-PER", "O"]


def test_reopening_restores_the_place_by_sentence_and_the_keys(user, view, launch, news):
    user.studio.add_corpus(news.with_labels("copy", news.labels("chunk")))
    user.choose("Layer", "copy")
    user.button_menu("Layers", "Also show chunk")
    user.button_menu("Filter", "Given")
    user.choose("Key", "Key 9")
    user.press("Ctrl+G")
    user.type("90")
    user.press("Return", "Right", "Ctrl+Return", "Right")
    left = (view.selection, view.top_row, view.layer.label_set, rows_of(view))
    user.go_to("Start")
    user.window.close()
    user = launch()
    view = user.workspace.view
    assert (user.window.stack.title, view.layer.name) == ("Corpus", "copy")
    assert (view.selection, view.top_row, view.layer.label_set, rows_of(view)) == left
    user.find("Filter: Given")


def test_a_refusal_moves_nothing_and_goes_with_its_cause(user, view):
    place = view.mapTo(user.window, view.rect().topLeft()), view.size()
    user.press("End", "C")
    assert "in no span" in user.notice
    assert (view.mapTo(user.window, view.rect().topLeft()), view.size()) == place
    user.press("Left")
    assert not user.notice
    user.press("9")
    QTest.qWait(1)
    assert "no label yet" in user.notice
    user.press("2")
    assert not user.notice
    user.studio.keep_corpus(NEWS)
    user.press("1")
    assert "Kept as" in user.notice
    user.studio.project.remove_corpus("news (2)")
    assert not user.notice
