import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.gui.corpus import finder
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.storage import save_model
from chunkstudio.models.trained import train_model
from tests.support import bracketed


@pytest.fixture
def workspace(user):
    return user.go_to("Corpus")


def selected_words(view):
    selection = view.selection
    return " ".join(view.corpus[selection.sentence].words[selection.start : selection.stop])


def search(user, text):
    user.press("Ctrl+F")
    user.type(text)
    user.press("Return")


def test_search_steps_through_matches_and_filters(user, workspace):
    holding = [n for n, s in enumerate(user.studio.current) if " of the " in " ".join(s.words)]
    search(user, "of the")
    assert (workspace.view.selection.sentence, selected_words(workspace.view)) == (
        holding[0],
        "of the",
    )
    user.press("N")
    assert "Match 2 of" in workspace.search.status.text()
    user.press("Shift+N", "Shift+F3")
    assert workspace.view.selection.sentence == holding[-1]
    user.button_menu("Filter", "With a match")
    assert workspace.view.sentences.tolist() == holding
    user.press("Ctrl+G")
    user.type(str(holding[0] + 2))
    user.press("Return", "Right")
    assert workspace.view.selection == (holding[0] + 1, 1, 1)


def test_a_bad_pattern_is_explained_in_place(user, workspace):
    user.click("Regex")
    search(user, "(a")
    assert "not a regular expression" in workspace.search.status.text()
    assert not user.notice


def test_all_matches_can_be_tagged(user, workspace):
    search(user, "to&label:PP")
    user.click("Label all matches…")
    user.choose("Layer", "pos")
    user.fill("Label", "IN")
    user.click("Label all")
    tokens = [token for sentence in user.studio.current for token in zip(*sentence, strict=True)]
    assert {pos for word, pos, chunk in tokens if (word, chunk) == ("to", "B-PP")} == {"IN"}
    assert ("to", "TO", "B-VP") in tokens


def test_ill_formed_sentences_are_listed_and_repaired(user, workspace):
    rows = [["B-NP", "I-NP"], ["O", "I-NP"], ["I-VP", "I-NP"]]
    user.studio.add_corpus(Corpus.from_sentences((["a", "b"], None, row) for row in rows))
    user.click("3 ill-formed")
    assert workspace.view.sentences.tolist() == [1, 2]
    user.press("N", "1", "Ctrl+Return")
    assert workspace.view.selection == (2, 0, 0)
    user.click("Repair")
    assert user.studio.current.chunks.strings() == ["B-NP", "I-NP", "O", "B-NP", "B-VP", "B-NP"]


def test_statistics_stand_side_by_side_and_lead_to_sentences(user, workspace):
    user.click_tab("Statistics")
    user.choose("Beside", "Sample dialogue")
    user.wait()
    page, corpora = workspace.statistics, user.studio.project.corpora
    pair = corpora["Sample train"], corpora["Sample dialogue"]
    assert page.sizes.rows[0] == ["Sentences", *map(len, pair)]
    user.choose("POS", "VBN")
    assert [sum(tally.values()) for tally in page.by_pos.tallies] == [
        corpus.pos.strings().count("VBN") for corpus in pair
    ]
    user.window.grab()
    QTest.mouseClick(page.by_pos, Qt.MouseButton.LeftButton, pos=QPoint(10, 5))
    assert workspace.search.status.text().endswith(
        f"Matches: {page.by_pos.tallies[0]['I-VP']} words"
    )


def test_split_and_sample_add_corpora(user, workspace):
    total, corpora = len(user.studio.current), lambda: user.studio.project.corpora
    user.click("Split or sample")
    user.fill("Share", 75)
    user.click("Add to project")
    assert len(corpora()["Sample train train"]) == round(total * 0.75)
    user.click("Split or sample")
    QTest.keyClick(user.find("Sample"), Qt.Key.Key_Space)
    user.fill("Sentences", 7)
    user.click("Add to project")
    assert len(corpora()["Sample train sample"]) == 7


def test_differences_are_settled_from_either_side(user, workspace):
    user.studio.add_corpus(bracketed("[NP a/A b/A]", "c/A", "[VP d/A] e/A", name="second"))
    user.studio.add_corpus(bracketed("[NP a/A] b/A", "c/A", "[VP d/A] [PP e/A]", name="first"))
    user.click_tab("Compare")
    user.choose("B", "Sample train")
    assert "not the same text" in workspace.view.placeholder
    user.choose("B", "second")
    user.wait()
    bar = workspace.comparison
    assert "Span F 40.00" in bar.scores.text()
    assert (bar.status.text(), workspace.view.sentences.tolist()) == ("Difference 1 of 2", [0, 2])
    user.find("PP")
    user.click("Take B")
    user.press("A")
    user.wait()
    settled = bracketed("[NP a/A b/A]", "c/A", "[VP d/A] [PP e/A]")
    assert [user.studio.project.corpora[name] for name in ("first", "second")] == [settled] * 2
    assert "κ 1.000" in bar.scores.text()
    user.press("Ctrl+Z")
    assert (user.studio.current_name, bar.status.text()) == ("first", "Difference 1 of 1")


def test_pre_labelling_fills_raw_text_from_another_corpus(user, workspace):
    user.studio.add_corpus(Corpus.from_sentences([(["the", "company"],), (["the"],)], "raw"))
    user.click_word(workspace.view, 1, 0)
    user.press("L", "V", "Return")
    user.click("Pre-label")
    assert user.find("Learn from").name == "raw"
    user.choose("Learn from", "Sample train")
    user.choose("Model", "baseline")
    user.click("Pre-label")
    user.wait()
    assert user.studio.current.chunks.strings() == ["B-NP", "I-NP", "B-VP"]
    assert user.studio.current.status("chunk") == ["predicted", "checked"]


def test_a_model_file_labels_a_copy_to_compare(user, workspace, tmp_path):
    path = tmp_path / "baseline.csmodel"
    save_model(train_model(ModelSpec("baseline"), user.studio.current), path)
    user.click("Pre-label")
    QTest.keyClick(user.find("Use a model file, which I choose next"), Qt.Key.Key_Space)
    with user.choosing_file(path):
        user.click("Pre-label")
    user.wait()
    user.click("Compare")
    assert workspace.view.tiers[1].corpus.name == "Sample train, by baseline"
    assert workspace.comparison.status.text().startswith("Difference 1 of")


def test_a_project_with_no_corpus_says_what_to_do(user, workspace):
    for name in list(user.studio.project.corpora):
        user.studio.project.remove_corpus(name)
    assert "Open a corpus" in workspace.view.placeholder
    user.press("N", "Right", "1")
    for tab in ("Compare", "Statistics"):
        user.click_tab(tab)
        user.wait()
        user.window.grab()
    user.click("Repair")
    assert user.notice == "Open a corpus first."


def test_an_undone_difference_is_the_one_to_decide_next(user, workspace):
    user.studio.add_corpus(bracketed("x/A [VP a/A] y/A [VP b/A]", name="second"))
    user.studio.add_corpus(bracketed("x/A [NP a/A] y/A [NP b/A]", name="first"))
    user.click_tab("Compare")
    user.choose("B", "second")
    user.press("A", "Ctrl+Z", "B")
    assert user.studio.current == bracketed("x/A [VP a/A] y/A [NP b/A]")


def test_a_new_search_drops_the_sentence_that_the_last_one_selected(user, workspace):
    user.button_menu("Filter", "With a match")
    search(user, "council")
    search(user, "zzz")
    assert workspace.view.row_count() == 0


def test_escape_does_not_go_to_the_typed_sentence(user, workspace):
    user.press("Right", "Ctrl+G")
    user.type("50")
    user.press("Esc")
    assert (workspace.view.selection.sentence, workspace.search.sentence.value()) == (0, 1)


@pytest.mark.parametrize("tab", ["Compare", "Statistics"])
def test_labelling_all_matches_from_another_tab_searches_the_current_corpus(user, workspace, tab):
    search(user, "the")
    user.click_tab(tab)
    user.studio.add_corpus(bracketed("[NP a/A] b/A the/A"))
    user.menu("Corpus", "Label all matches")
    user.press("Return")
    assert user.studio.current == bracketed("[NP a/A] b/A [NP the/A]")


def test_a_bar_leads_to_its_own_label_and_not_to_one_in_another_case(user, workspace):
    user.studio.add_corpus(bracketed("[PER a/A] [PER b/A]", "[per c/A]"))
    user.click_tab("Statistics")
    user.wait()
    QTest.mouseClick(workspace.statistics.types, Qt.MouseButton.LeftButton, pos=QPoint(60, 5))
    assert workspace.view.sentences.tolist() == [0]


def test_one_tagged_word_does_not_spoil_pre_labelling(user, workspace):
    raw = user.studio.project.corpora["Sample test"].without_layer("pos")
    results = []
    for keys in ([], ["Right", "T", "Return"]):
        user.studio.add_corpus(raw.without_layer("chunk"))
        user.press(*keys)
        user.click("Pre-label")
        user.choose("Layer", "chunk")
        user.press("Return")
        user.wait()
        results.append(user.studio.current.chunks)
    assert user.studio.current.pos is not None
    assert results[0] == results[1] is not None


def test_a_hopeless_search_leaves_the_window_free_and_stops_with_a_message(
    user, workspace, monkeypatch
):
    monkeypatch.setattr("chunkstudio.corpus.search._LEAST_SECONDS", 0.3)
    user.studio.add_corpus(bracketed(f"{'a' * 60}bc/A hyphen-hopping/A"))
    user.click("Regex")
    search(user, r"(a|aa)+\1b")
    assert workspace.search.status.text() == "Searching…"
    user.wait()
    assert "takes too long" in workspace.search.status.text()
    search(user, r"(\w+-?)+ing")
    user.wait()
    assert selected_words(workspace.view) == "hyphen-hopping"


def test_enter_goes_to_the_first_match_of_a_slow_search(user, workspace, monkeypatch):
    monkeypatch.setattr(finder, "_AT_ONCE_SECONDS", 0)
    search(user, "of the")
    user.wait()
    assert selected_words(workspace.view) == "of the"
    assert "Match 1 of" in workspace.search.status.text()
