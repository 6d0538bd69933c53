import random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from chunkstudio.corpus.corpus import Corpus
from tests.support import bracketed

FIRST = "[NP The/DT old/JJ dog/NN] [VP saw/VBD] [NP New/NNP] York/NNP ./."
OTHERS = ("[NP We/PRP] [VP left/VBD] New/NNP York/NNP", "[NP The/DT New/NNP York/NNP Times/NNP]")
CORPUS = bracketed(FIRST, *OTHERS, "new/JJ york/NN")


@pytest.fixture
def view(user):
    user.studio.add_corpus(CORPUS)
    view = user.go_to("Corpus").view
    user.click_word(view, 0, 0)
    return view


def labels(user, sentence=0):
    return " ".join(user.studio.current[sentence].chunks)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("Right Shift+Right 2", "B-NP B-VP I-VP B-VP B-NP O O"),
        ("C Del", "O O O B-VP B-NP O O"),
        ("Ctrl+Right Ctrl+Right ]", "B-NP I-NP I-NP B-VP B-NP I-NP O"),
        ("Ctrl+Right [", "B-NP I-NP B-VP I-VP B-NP O O"),
        ("{ }", "O B-NP O B-VP B-NP O O"),
        ("[ Alt+Right Alt+Shift+Right", "O B-NP I-NP I-NP B-NP O O"),
        ("Down Home Ctrl+Left 2", "B-NP I-NP I-NP B-VP B-VP O O"),
        ("L V Return", "B-VP B-NP I-NP B-VP B-NP O O"),
        ("L Up PgDown Down Up Return", "B-VP B-NP I-NP B-VP B-NP O O"),
        ("L V Esc", "B-NP I-NP I-NP B-VP B-NP O O"),
        ("2 Right 2 Ctrl+Z Ctrl+Z Ctrl+Y", "B-VP B-NP I-NP B-VP B-NP O O"),
    ],
)
def test_keys_edit_chunks(user, view, keys, expected):
    user.press(*keys.split())
    assert labels(user) == expected
    assert view.corpus is user.studio.current


def test_a_new_label_gets_the_next_digit_and_no_digit_moves(user, view):
    user.press("Shift+End", "L")
    user.type("R&D<b>")
    user.press("Return")
    assert [x.key + x.name for x in view.layer.label_set] == ["1NP", "2VP", "3R&D<b>"]
    user.press("Down", "Home")
    user.click("R&D<b>")
    assert labels(user, 1) == "B-R&D<b> B-VP O O"


def test_pos_tags_by_picker_and_by_digit(user, view):
    user.press("T")
    user.type("jj")
    user.press("Return", "Right", "P", "1")
    assert user.studio.current[0].pos[:3] == ["JJ", "NNP", "NN"]


def test_words_and_sentences_split_and_join(user, view):
    user.press("W")
    user.type("A very")
    user.press("Return", "Right", "J", "Ctrl+Return")
    expected = ("[NP A/DT very/DT]", "[NP olddog/JJ] [VP saw/VBD] [NP New/NNP] York/NNP ./.")
    assert list(user.studio.current)[:2] == list(bracketed(*expected))
    user.press("Ctrl+Backspace", "F2", "Del", "Return")
    assert user.studio.current[0].words[:3] == ["A", "very", "saw"]
    user.press(*["Ctrl+Z"] * 5)
    assert user.studio.current == CORPUS


def test_dragging_over_words_offers_labels(user, view):
    user.drag(view.viewport(), user.word_point(view, 0, 4), user.word_point(view, 0, 5))
    user.click_cell(user.front.offers, 1)
    assert labels(user) == "B-NP I-NP I-NP B-VP B-VP I-VP O"


def test_dragging_an_edge_resizes_a_chunk(user, view):
    edge = view.token_box(0, 4).bottomRight().toPoint() - QPoint(2, 5)
    user.drag(view.viewport(), edge, user.word_point(view, 0, 5))
    assert labels(user) == "B-NP I-NP I-NP B-VP B-NP I-NP O"


def test_the_context_menu_edits(user, view):
    point = user.word_point(view, 0, 3)
    QTest.mouseClick(view.viewport(), Qt.MouseButton.RightButton, pos=point)
    QApplication.sendEvent(
        view.viewport(), QContextMenuEvent(QContextMenuEvent.Mouse, point, point)
    )
    menu = user.front
    (clear,) = [action for action in menu.actions() if action.text() == "Clear the label"]
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(clear).center())
    assert labels(user) == "B-NP I-NP I-NP O B-NP O O"


def test_all_occurrences_are_previewed_and_undone_as_one(user, view):
    user.press("Ctrl+Right", "Ctrl+Right", "]", "E")
    dialog = user.front
    assert dialog.summary.text() == "2 of 3 occurrences would change"
    user.type("LOC")
    user.click("Match case")
    user.click("Spare those that are part of another chunk")
    assert dialog.summary.text() == "3 of 4 occurrences would change"
    user.click_word(dialog.view, 1, 3)
    user.press("Space")
    assert dialog.summary.text() == "2 of 4 occurrences would change"
    before = user.studio.current
    user.press("Return")
    first = FIRST.replace("[NP New/NNP] York/NNP", "[LOC New/NNP York/NNP]")
    assert list(user.studio.current) == list(bracketed(first, *OTHERS, "[LOC new/JJ york/NN]"))
    user.press("Ctrl+Z")
    assert user.studio.current == before


@pytest.mark.parametrize("typed", ["v", "vp", "VP"])
def test_one_enter_gives_all_occurrences_a_known_label(user, view, typed):
    user.press("E")
    user.type(typed)
    user.press("Return")
    assert user.studio.project.undo_text == "Label 2 occurrences of “The” as VP"


@pytest.mark.parametrize("enter", ["Return", "Enter"])
@pytest.mark.parametrize(("keys", "label"), [("E", "VP"), ("P E", "VB"), ("P E V B", "VB")])
def test_enter_applies_the_label_that_was_offered_and_previewed(user, keys, label, enter):
    common = "[NP a/VBD] [NP b/VBD] [NP c/VBD]"
    user.studio.add_corpus(bracketed("[VP go/VB]", "go/NN", common, common))
    user.click_word(user.go_to("Corpus").view, 0, 0)
    user.press(*keys.split(), enter)
    assert user.studio.project.undo_text.endswith(f"“go” as {label}")


def test_raw_text_gets_its_first_chunk(user):
    user.studio.add_corpus(Corpus.from_sentences([(["שלום", "עולם"],)]))
    user.go_to("Corpus")
    user.press("1")
    assert "no label yet" in user.notice
    user.press("L")
    assert "Select a word" in user.notice
    user.press("Left", "Del")
    assert user.studio.current.chunks is None
    user.press("L", "Return", "Left", "1")
    assert labels(user) == "B-NP B-NP"


def test_undo_goes_to_what_it_changed(user, view):
    user.press("Down", "2")
    user.click_item(user.window.sidebar.corpora, "Sample test")
    user.press("Ctrl+Z")
    assert (view.corpus, view.selection.sentence) == (CORPUS, 1)


@pytest.mark.parametrize("shown", ["All sentences", "With a match"])
def test_any_keys_keep_the_view_current_and_can_be_undone(user, view, shown):
    keys = "Left Right Up Down Shift+Right Del Return Esc 1 2 L T P C W J N [ ] { } X K F M Ctrl+L"
    keys += " Ctrl+Z Ctrl+Y Ctrl+Right Ctrl+Return Ctrl+Backspace"
    user.fill("Search", "New")
    user.button_menu("Filter", shown)
    view.setFocus()
    for key in random.Random(shown).choices(keys.split(), k=150):
        user.press(key)
        assert view.corpus is user.studio.current
    user.press("Esc")
    assert user.studio.project.undo_text
    while user.studio.project.undo_text:
        user.press("Ctrl+Z")
    assert user.studio.current == CORPUS


def test_a_label_may_start_with_a_digit(user, view):
    user.press("L")
    user.type(" 1SG")
    user.press("Return", "Right", "L")
    user.type("1s")
    user.press("Return")
    assert labels(user).startswith("B-1SG B-1SG B-NP")


def test_leaving_the_field_keeps_the_case_of_the_previewed_label(user):
    user.studio.add_corpus(bracketed("Mary/A", "[PER Ann/A] [PER Bob/A] [per Eve/A]"))
    user.click_word(user.go_to("Corpus").view, 0, 0)
    user.press("E")
    user.type("per")
    user.press("Tab")
    user.click("Label all")
    assert labels(user) == "B-per"


@pytest.mark.parametrize("key", ["Ctrl+Return", "Ctrl+Enter"])
def test_either_enter_key_starts_a_sentence(user, view, key):
    user.press("Right", key)
    assert user.studio.current[0].words == ["The"]


def test_an_edit_scrolls_back_to_the_selection(user):
    view = user.go_to("Corpus").view
    user.click_word(view, 0, 0)
    view.scroll_by(3000)
    user.press("Del")
    assert (labels(user)[0], view.top_row) == ("O", 0)


def test_the_menu_does_not_edit_a_selection_behind_the_statistics(user, view):
    user.click_tab("Statistics")
    user.menu("Corpus", "Clear the label")
    assert user.studio.project.undo_text is None
