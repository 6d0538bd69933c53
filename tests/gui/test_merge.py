"""A team's work, by clicks and keys."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

import chunkstudio as cs
from tests.gui.driver import LEFT
from tests.merging.teams import shown, written
from tests.merging.test_columns import TEXT

TEAM = {
    "al": ("It rained", "[LOC Oslo] won", "[PER Ann] met [PER Bo] in [LOC New York]"),
    "bo": ("[PER Ann] met Bo in New [LOC York]", "[LOC Oslo] won", "It rained", "Nobody came"),
    "cy": ("It rained", "[ORG Oslo] won", "Ann met Bo in [ORG New York]"),
}


def settle_down(user):
    user.wait_until(lambda: not user.workspace.runner.is_busy)


@pytest.fixture
def merge(user, tmp_path):
    workspace = user.go_to("Merge")
    for name, sentences in TEAM.items():
        cs.write(written(name, *sentences), tmp_path / f"{name}.conll")
        user.open_file(tmp_path / f"{name}.conll")
    assert user.workspace is workspace
    assert workspace.choosing.count.text() == "3 layers ticked"
    user.click("Merge")
    settle_down(user)
    return workspace


def titles(workspace):
    return [" ".join(tier.title.split()) for tier in workspace.settling.page.view.tiers]


def test_keys_take_a_row_or_a_span_or_edit_in_place_and_undo_goes_back(user, merge):
    originals = {name: user.studio.project.corpora[f"{name}.conll"] for name in TEAM}
    assert titles(merge) == ["merged", "al [A]", "bo [D]", "cy [G]"]
    user.press("N", "Shift+A", "N", "Shift+G")
    assert shown(user.studio.current)[2] == "[PER Ann] met [PER Bo] in [ORG New York]"
    user.press("N", "Del", "Return")
    assert shown(user.studio.current)[2] == "Ann met [PER Bo] in [ORG New York]"
    assert titles(merge) == ["merged", "al [A]", "bo [A]", "cy [D]"]
    user.press("G")
    assert "No row" in user.notice
    user.press("D")
    assert "No disputed sentence is left" in merge.settling.empty.text()
    assert user.studio.current.status("ner") == ["given", "checked", "checked", "given"]
    user.press("Ctrl+Z")
    assert merge.settling.page.title.text() == "Sentence 2"
    assert all(user.studio.project.corpora[f"{x}.conll"] is originals[x] for x in TEAM)
    user.click("To Annotate")
    assert user.workspace.checked.text() == "1 of 4 checked"
    user.go_to("Merge")
    user.press("A")
    assert user.studio.project.undo_text == "Settle sentence 2 as al has it"


def test_a_double_click_takes_a_span_and_the_list_leads_to_a_sentence(user, merge):
    view = merge.settling.page.view
    word, row = view.token_box(2, 4), view.layout_of(0).versions[3]
    point = QPoint(int(word.center().x()), int(word.top()) + (row.top + row.bottom) // 2)
    QTest.mouseDClick(view.viewport(), LEFT, pos=point)
    assert shown(user.studio.current)[2].endswith("[ORG New York]")
    user.click_cell(merge.settling.queue, 0)
    assert merge.settling.page.title.text() == "Sentence 2"


def test_the_reports_show_and_export(user, merge, tmp_path):
    user.click_tab("Unmatched (1)")
    assert [merge.unmatched.view.text_at(0, at) for at in (0, 3)] == ["bo", "Nobody came"]
    user.click_tab("Annotators")
    assert "LOC as ORG (1)" in merge.annotators.view.text_at(2, 6)
    assert ["LOC as ORG", 0, 0, 1] in merge.confusions.table.rows
    user.click(merge.annotators.findChild(QPushButton))
    with user.choosing_file(tmp_path / "people.tex"):
        user.click("Save")
    assert "Precision" in (tmp_path / "people.tex").read_text()

    user.click_tab("Agreement")
    page = merge.agreement
    labels = [row[0] for row in page.team.table.rows]
    user.click_cell(page.team.view, labels.index("PER"))
    assert [page.pairs.view.text_at(0, at) for at in (0, 1, 3)] == ["al", "bo", "66.67"]
    QTest.mouseClick(page.heat_map, LEFT, pos=page.heat_map.cell_box(2, 1).center().toPoint())
    assert "cy" in page.pairs.table.rows[page.pairs.view.currentIndex().row()]
    user.choose(page.measure, "Cohen’s κ")
    user.click("Export figure")
    user.wait()
    with user.choosing_file(tmp_path / "agreement.pdf"):
        user.click("Save")
    user.wait()
    assert b'"measure": "kappa", "label": "PER"' in (tmp_path / "agreement.pdf").read_bytes()


def test_reopening_carries_on_and_another_merge_keeps_what_is_settled(user, merge, launch):
    user.press("A")
    user.window.close()
    user = launch()
    merge = user.go_to("Merge")
    settle_down(user)
    assert merge.settling.page.title.text() == "Sentence 2"
    user.click_tab("Choose")
    layers = merge.choosing.layers
    (item,) = layers.findItems("bo.conll: ner", Qt.MatchFlag.MatchExactly)
    QTest.mouseClick(
        layers.viewport(), LEFT, pos=layers.visualItemRect(item).topLeft() + QPoint(10, 10)
    )
    user.choose(merge.choosing.method, "Vote on each word")
    user.press("Ctrl+Shift+C")
    user.wait()
    command = QApplication.clipboard().text()
    assert ("--method vote" in command, "bo.conll" in command) == (True, False)
    user.click("Merge")
    settle_down(user)
    assert (user.studio.current_name, titles(merge)) == (
        "merged (2)",
        ["merged", "al [A]", "cy [D]"],
    )
    assert user.studio.current.status("ner")[2] == "checked"


def test_a_late_annotator_joins_and_what_is_settled_stays(user, merge, tmp_path):
    user.press("G")
    cs.write(written("di", *TEAM["al"]), tmp_path / "di.conll")
    user.open_file(tmp_path / "di.conll")
    assert merge.choosing.keeps.text() == "Keep the 1 settled sentence"
    user.click("Merge")
    settle_down(user)
    assert (len(titles(merge)), shown(user.studio.current)[2]) == (5, TEAM["cy"][2])


def test_a_file_of_columns_leads_to_merge_and_its_result_exports(user, tmp_path):
    (path := tmp_path / "team.txt").write_text(TEXT)
    user.open_file(path)
    user.click("Merge the annotators")
    user.click("Merge")
    settle_down(user)
    user.click("Export merged")
    user.wait()
    user.export_to(tmp_path / "merged.conll")
    assert shown(cs.read(tmp_path / "merged.conll")) == ["[LOC Oslo] slept", "[PER Ann] sang ?"]


def test_one_layer_is_refused_with_advice(user):
    user.go_to("Merge")
    user.click("Merge")
    user.wait()
    assert "Merging takes two or more" in user.notice


def test_handing_out(user, tmp_path):
    user.go_to("Merge")
    user.click("Hand out work")
    dialog = user.front
    user.fill(dialog.people, "Al")
    assert (dialog.go_ahead.isEnabled(), dialog.problem.isVisible()) == (False, True)
    user.fill(dialog.people, "Al, Bo")
    user.wait()
    with user.choosing_file(tmp_path):
        user.click("Write the files")
    user.wait()
    sizes = [len(cs.read(tmp_path / name)) for name in ("Al.conll", "Bo.conll")]
    assert sum(sizes) == pytest.approx(1.2 * len(user.studio.current), rel=0.05)
