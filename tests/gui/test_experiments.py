import shlex
import threading
from functools import partial

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication, QPainter, QPicture
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from chunkstudio.experiments import workers
from chunkstudio.experiments.published import published_rows
from chunkstudio.experiments.results import read_rows
from chunkstudio.figures.description.results import results_figure
from chunkstudio.formats.columns.predictions import write_predictions
from chunkstudio.formats.datasets.public import is_conll2000
from chunkstudio.gui.project_files import open_project
from chunkstudio.gui.theme import colours, set_appearance
from chunkstudio.project.editing.relabelling import relabel
from chunkstudio.project.studies import StudyStore
from chunkstudio.tasks.experiments.figure_edits import kept_edits
from tests.gui.driver import LEFT
from tests.tasks.layered import layered, without_every_third


@pytest.fixture
def workspace(user):
    """The workspace, set to a small study of two quick models."""
    shown = user.go_to("Experiments")
    for model in ("maxent", "tnt", "vote-maxent", "baseline"):
        user.click(model)
    user.fill("Rates (%)", "0, 50")
    user.fill("Seeds", 1)
    return shown


@pytest.fixture
def fits(monkeypatch):
    """The batches that sweeps perform. Those at rate 50 wait for as long as `held` is set."""

    class Fits(list):
        held = threading.Event()

    performed, perform = Fits(), workers.perform

    def spy(batch, splits, progress):
        while batch.condition.rate == 50 and performed.held.is_set():
            progress.check()
            threading.Event().wait(0.005)
        performed.append(batch)
        return perform(batch, splits, progress)

    monkeypatch.setattr(workers, "perform", spy)
    return performed


def run(user, text="Run"):
    user.click(text)
    user.wait()


def settled_plot(user):
    """The plot, once the axes have made room for their labels."""
    plot = user.workspace.results.plot
    for _ in range(3):
        plot.repaint()
        QTest.qWait(1)
    return plot


def click_point(user, *place):
    plot = settled_plot(user)
    QTest.mouseClick(plot.canvas.viewport(), LEFT, pos=plot.position_of(*place))
    user.wait()


def edit(user, name):
    corpus = user.studio.project.corpora[name]
    user.studio.project.apply(name, relabel(corpus, "chunk", [0], ["B-XX"], "Relabel"))


def test_one_click_gives_curves_and_a_table(user):
    results = user.go_to("Experiments").results
    assert "Press Run" in results.plot.placeholder.text()
    run(user)
    assert results.plot.figure.entries() == ["maxent", "mbl", "tnt", "vote-maxent"]
    assert [sum(cell.bold for cell in row) >= 1 for row in results.details.scores.rows] == [
        True
    ] * 4
    assert not results.overlay.isVisible()


def test_a_dragged_box_zooms_until_all_is_shown_again(user, workspace):
    def places():
        plot = settled_plot(user)
        return {(curve.name, point.x): at for curve, point, at in plot.panels[0].positions()}

    run(user)
    whole, plot = places(), workspace.results.plot
    canvas, reach = plot.canvas.viewport(), QPoint(9, 6)
    for leave in (partial(user.click, "Show all"), partial(QTest.mouseDClick, canvas, LEFT)):
        point = plot.position_of(plot.panels[0].title, "mbl", 50)
        user.drag(canvas, point + reach, point - reach)
        assert ("mbl", 50) in places()
        assert ("mbl", 0) not in places()
        leave()
        assert places().keys() == whole.keys()
        assert not plot.show_all.isVisible()
    assert workspace.results.details.tab == "Table", "a drag is no click on a point"


def test_the_closest_zoom_keeps_the_numbers_on_its_axis(user, workspace):
    run(user)
    for _ in range(3):
        plot = settled_plot(user)
        point = plot.position_of(plot.panels[0].title, "mbl", 50)
        user.drag(plot.canvas.viewport(), point - QPoint(20, 5), point + QPoint(20, 5))
    picture = QPicture()
    with QPainter(picture) as painter:
        *_, labels = settled_plot(user).panels[0]._y_axis.generateDrawSpecs(painter)
    assert len([text for *_, text in labels if "." in text]) >= 2


def test_a_stopped_sweep_resumes_without_repeating_a_run(user, workspace, fits):
    fits.held.set()
    user.click("Run")
    plot = workspace.results.plot
    user.wait_until(lambda: sum(len(curve.points) for curve in plot.figure.curves) == 2)
    user.click("Stop")
    assert "2 of 4 runs are done" in workspace.results.warning.text()
    user.wait_until(lambda: not any(t.name.startswith("job") for t in threading.enumerate()))
    fits.held.clear()
    run(user, "Resume")
    assert len(fits) == len(set(fits)) == len(workspace.runner.experiments.results()) == 4
    assert not workspace.results.warning.isVisible()
    user.fill("Seeds", 2)
    assert workspace.outlook.text() == "8 runs, 4 already done\nSignificance needs 5 seeds or more."


def test_a_reopened_project_has_its_study_its_fields_and_its_figure_edits(
    launch, user, workspace, tmp_path
):
    run(user)
    choices, rows = workspace.form.choices(), workspace.runner.experiments.results()
    user.click("Export figure")
    typed = {"Title": "Noise hurts", "Y from": "40", "Name for mbl": "TiMBL", "Height": "6.0 cm"}
    for field, text in typed.items():
        user.fill(field, text.removesuffix(" cm"))
    user.choose("Spread", "Bands")
    for control in ("Move mbl up", "Show baseline", "Set $…$ as mathematics", "Cancel"):
        user.click(control)
    assert workspace.results.plot.figure.hidden == {"baseline"}
    user.choose("Measure", "Recall")
    user.click("Export table")
    user.fill("Decimals", 1)
    user.click("Cancel")
    user.studio.project.save_as(tmp_path / "study.chunkstudio")
    user.window.close()
    again = launch()
    reopened = again.go_to("Experiments")
    open_project(again.studio, tmp_path / "study.chunkstudio")
    again.wait()
    again.go_to("Experiments")
    assert (reopened.form.choices(), reopened.runner.experiments.results()) == (choices, rows)
    click_point(again, "white noise", "mbl", 50)
    assert again.find("Scores by type").text_at(0, 6) == f"{rows[-1].f1:.2f}"
    assert reopened.results.plot.figure.hidden == {"baseline"}
    again.click_tab("Table")
    again.click("Export table")
    assert list(again.front.view.header) == ["Rate (%)", "TiMBL"]
    assert again.front.view.text_at(1, 1) == f"{rows[-1].recall:.1f}"
    again.click("Cancel")
    again.choose("Measure", "F-score")
    again.click("Export figure")
    assert {field: again.find(field).text() for field in typed} == typed
    edits = kept_edits(again.studio.project, reopened.results.plot.figure)
    assert (edits.order, edits.errors, edits.math) == (["mbl", "baseline"], "bands", True)
    again.click("Cancel")


def test_results_go_stale_on_an_edit_and_fresh_on_its_undoing(user, workspace):
    run(user)
    results = workspace.results
    edit(user, "Sample test")
    assert "stale" in results.warning.text()
    assert results.studies.currentText().startswith("(stale)")
    click_point(user, "white noise", "mbl", 50)
    assert "Undo the edits" in results.details.analysis.message.text()
    user.press("Ctrl+Z")
    user.studio.project.rename_corpus("Sample test", "Held back")
    user.wait()
    assert not results.warning.isVisible()
    assert user.find("Scores by type").rows


def test_earlier_studies_can_be_recalled_and_deleted(user, workspace):
    run(user)
    user.click("all")
    run(user)
    studies = workspace.results.studies
    user.choose(studies, studies.itemText(1))
    assert workspace.form.choices().noises == ("white",)
    user.choose(studies, studies.itemText(0))
    with user.answering(
        lambda box: box.button(QMessageBox.StandardButton.Yes).click(), QMessageBox
    ):
        user.menu("Experiments", "Delete this study")
    assert studies.count() == 1
    assert (
        len(user.studio.project.records("result"))
        == len(workspace.runner.experiments.results())
        == 4
    )


def test_a_failed_run_is_listed_and_ends_no_other(user, workspace, monkeypatch):
    perform = workers.perform

    def failing(batch, splits, progress):
        if (batch.condition.rate, batch.models[0].name) == (50, "mbl"):
            raise MemoryError("no room")
        return perform(batch, splits, progress)

    with monkeypatch.context() as patched:
        patched.setattr(workers, "perform", failing)
        run(user)
    assert "1 of 4 runs failed" in user.notice
    user.click_tab("Failed runs")
    assert "no room" in user.find("Results").text_at(0, 1)
    run(user, "Resume")
    assert workspace.results.details.tab == "Table"
    assert len(workspace.runner.experiments.results()) == 4


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda user: user.fill("Rates (%)", "0, 120"), "0 to 100, not 120"),
        (lambda user: user.fill("Rates (%)", "<b>lots"), "<b>lots"),
        (lambda user: user.click("white"), "at least one noise model"),
        (lambda user: [user.click("mbl"), user.click("baseline")], "at least one model"),
        (lambda user: user.choose("Test on", "Raw"), "Raw has no chunk layer"),
    ],
)
def test_a_study_that_cannot_run_says_why(user, workspace, news, spoil, cause):
    user.studio.add_corpus(news.without_layer("chunk").renamed("Raw"))
    spoil(user)
    assert cause in workspace.problem.text()
    run(user)
    assert cause in user.notice
    assert workspace.runner.experiments.current is None


def test_an_export_that_cannot_be_written_says_why_and_the_dialog_stays(user, workspace, tmp_path):
    user.click("Export figure")
    assert "no curve" in user.notice
    run(user)
    user.click("Export figure")
    dialog = user.front
    user.wait()
    first_preview = dialog.preview.image
    user.fill("Y from", "low")
    user.wait_until(lambda: "'low'" in dialog.problem.text())
    user.fill("Y from", 0)
    user.wait_until(lambda: dialog.preview.image != first_preview)
    assert not dialog.problem.isVisible()
    with user.choosing_file(tmp_path / "nowhere" / "figure.pdf"):
        user.click("Save")
    user.wait()
    assert "there is no folder" in dialog.problem.text()
    user.click("Cancel")
    user.click("Export table")
    with user.choosing_file(tmp_path / "nowhere" / "table.csv"):
        user.click("Save")
    assert (
        "there is no folder" in (getattr(user.front, "refusal", None) or user.front.problem).text()
    )
    user.fill("Label", "my table")
    assert "A table's label is" in user.front.problem.text()
    user.click("Cancel")


def test_hovering_gives_values_and_the_plot_follows_the_theme(user, workspace):
    run(user)
    plot = settled_plot(user)
    QTest.mouseMove(plot.canvas.viewport(), plot.position_of("white noise", "mbl", 50))
    assert f"▸ mbl: {workspace.runner.experiments.results()[-1].f1:.2f}" in plot.readout.text()
    set_appearance("Dark")
    user.wait_until(lambda: plot.canvas.backgroundBrush().color().name() == colours().base)
    assert plot.canvas.grab().toImage().pixelColor(2, 2).lightness() < 60


def test_every_panel_of_a_large_figure_gets_drawn(user, workspace):
    rows = published_rows()
    plot = workspace.results.plot
    plot.show_figure(results_figure(rows, published=rows))
    user.wait_until(lambda: all(panel.curves for panel in plot.panels))
    assert [len(panel.curves) for panel in plot.panels] == [
        len(p.curves) for p in plot.figure.panels
    ]


def test_a_corpus_mixed_with_itself_gets_a_warning(user, workspace):
    user.choose("Study", "Mix of domains")
    user.choose(workspace.form.train, workspace.form.other.currentText())
    user.fill("Steps", 1)
    run(user)
    assert "added to itself" in workspace.results.warning.text()


def test_the_values_to_vary_stay_as_typed(user, workspace):
    user.click("Vary a setting")
    user.fill("Vary", "k=1,3")
    field = user.find("Vary")
    assert field.currentText() == "k=1,3"
    field.setFocus()
    user.press("Ctrl+A", "Return")
    assert field.currentText() == "k=1,3"


def test_a_setting_is_swept_and_picked_on_held_out_data(user, workspace):
    user.click("Vary a setting")
    user.fill("Vary", "k=1,5")
    run(user)
    assert workspace.results.plot.figure.entries() == ["baseline", "mbl:k=1", "mbl:k=5"]
    user.click_tab("Best settings")
    rivals = [
        row
        for row in workspace.runner.experiments.results()
        if (row.parser, row.rate) == ("mbl", 50)
    ]
    best = max(rivals, key=lambda row: row.held_out_f1)
    expected = ["50", "mbl", best.settings, f"{best.held_out_f1:.2f}", f"{best.f1:.2f}"]
    assert [cell.text for cell in user.find("Results").rows[1]] == expected


def test_the_domain_study_with_and_without_interjections(user, workspace):
    user.choose("Study", "Other domain")
    user.choose("Interjections", "Compare")
    run(user)
    cases = ("Sample dialogue", "Sample dialogue, no interjections")
    assert workspace.results.plot.figure.x_names == cases
    kept, *_, removed = workspace.runner.experiments.results()
    assert removed.train_tokens < kept.train_tokens
    user.click_tab("P(label | POS)")
    assert user.find("Results").header[2:4] == ["Sample dialogue", "Sample test"]


@pytest.mark.parametrize(
    ("study", "xs"),
    [("Noise sweep", [0, 50]), ("Mix of domains", [0, 50, 100]), ("Learning curve", [50, 100])],
)
def test_the_copied_command_repeats_the_study(
    user, workspace, command, tmp_path, monkeypatch, study, xs
):
    user.choose("Study", study)
    if study != "Noise sweep":
        user.fill("Steps", 2)
    user.click("Model settings")
    user.choose("Settings of", "mbl")
    user.fill("K", 5)
    run(user)
    assert [point.x for point in workspace.results.plot.figure.curves[1].points] == xs
    with user.choosing_file(tmp_path / "window.csv"):
        user.menu("Experiments", "Export every run")
    user.press("Ctrl+Shift+C")
    user.wait()
    monkeypatch.chdir(tmp_path)
    assert command(*shlex.split(QGuiApplication.clipboard().text())[1:]).code == 0
    window, terminal = (read_rows(name) for name in ("window.csv", "results.csv"))
    assert [(row.key, row.f1) for row in window] == [(row.key, row.f1) for row in terminal]
    assert window[1].model == "mbl:k=5"


def test_another_systems_predictions_are_compared_like_ours(user, workspace, tmp_path):
    run(user)
    user.click_cell(user.find("Results"), 1, 2)
    user.wait()
    test = user.studio.project.corpora["Sample test"]
    write_predictions(test, "chunk", test.chunks, tmp_path / "oracle.txt")
    with user.choosing_file(tmp_path / "oracle.txt"):
        user.click("Import predictions")
    user.wait()
    analysis = workspace.results.details.analysis
    assert analysis.rival.currentText() == "mbl, white 50, seed 1"
    assert analysis.verdict.text().startswith(f"F 100.00 against {analysis.rival.result.f1:.2f}")
    assert "p < 0.001" in analysis.verdict.text()

    user.click_tab("Confusions")
    matrix = user.find("Confusion matrix").rows
    assert all(cell.bold or cell.text == "·" for row in matrix for cell in row[1:])
    user.click_tab("Errors")
    assert user.find("Sentences").row_count() == 0
    user.choose("Whose errors", analysis.errors.whose.itemText(1))
    all_kinds = user.find("Sentences").row_count()
    user.choose("Kind of error", analysis.errors.kind.itemText(2))
    assert 0 < user.find("Sentences").row_count() < all_kinds

    (tmp_path / "other.txt").write_text("Different NN B-NP B-NP\n")
    with user.choosing_file(tmp_path / "other.txt"):
        user.click("Import predictions")
    user.wait()
    assert "'Different'" in user.notice


def test_imported_predictions_can_be_deleted(user, workspace, tmp_path):
    user.menu("Experiments", "Delete imported predictions")
    assert "First choose" in user.notice
    test = user.studio.project.corpora["Sample test"]
    for name in ("kept", "spare"):
        write_predictions(test, "chunk", test.chunks, tmp_path / f"{name}.txt")
        with user.choosing_file(tmp_path / f"{name}.txt"):
            user.menu("Experiments", "Import predictions")
        user.wait()
    picker = workspace.results.details.analysis.run
    for answer, left in (("No", ["kept.txt", "spare.txt"]), ("Yes", ["kept.txt"])):
        with user.pressing(answer):
            user.menu("Experiments", "Delete imported predictions")
        assert [row.parser for row in StudyStore(user.studio.project).imports.values()] == left
        assert picker.count() == len(left)


def test_the_scheduler_field_sends_the_sweep_to_dask(user, workspace, fits):
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp"}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **options) as cluster:
        user.click("Cluster")
        user.fill("Scheduler", cluster.scheduler_address)
        run(user)
        assert cluster.scheduler.n_tasks >= 4
    assert len(workspace.runner.experiments.results()) == 4


def test_osbornes_curves_appear_on_conll_2000(user, workspace, conll_train, conll_test):
    assert is_conll2000(conll_train, conll_test)
    for corpus in (conll_train, conll_test):
        user.studio.add_corpus(corpus)
    user.choose("Train on", conll_train.name)
    user.choose("Test on", conll_test.name)
    user.click("mbl")
    run(user)
    plot = workspace.results.plot
    ours, theirs = plot.figure.curves
    assert ours.points[0].y == pytest.approx(theirs.points[0].y, abs=0.01)
    user.click("Osborne (2002)")
    assert plot.figure.curves == [ours]


def test_opening_files_leaves_the_chosen_corpora(user, workspace, tmp_path):
    pickers = workspace.form.train, workspace.form.test
    chosen = [picker.name for picker in pickers]
    for name in ("train.conll", "test.conll"):
        (tmp_path / name).write_text("Oslo NNP B-NP\n")
        user.open_file(tmp_path / name)
    assert [picker.name for picker in pickers] == chosen


def test_corpora_with_different_labels_get_a_warning(user, workspace, tmp_path):
    assert not workspace.warning.isVisible()
    (tmp_path / "names.conll").write_text("Oslo NNP B-LOC\n")
    user.open_file(tmp_path / "names.conll")
    user.go_to("Experiments")
    user.choose("Test on", "names.conll")
    assert workspace.warning.isVisible()
    assert "only in names.conll: LOC" in workspace.warning.text()
    assert workspace.run_button.isEnabled()


@pytest.mark.parametrize(
    ("layer", "axis", "counted"), [("ner", "F-score", "Spans"), ("shape", "Accuracy (%)", "Tags")]
)
def test_another_layer_is_picked_studied_and_recalled(user, workspace, news, layer, axis, counted):
    user.studio.add_corpus(without_every_third(layered(news.select(range(60))), layer))
    user.choose("Train on", news.name)
    user.choose("Test on", news.name)
    user.choose("Layer", layer)
    run(user)
    assert workspace.results.plot.figure.y_label == axis
    click_point(user, "white noise", "mbl", 50)
    user.click_tab("Confusions")
    assert user.find("What is counted").currentText() == counted
    user.click_tab("Errors")
    assert workspace.results.details.analysis.errors.count.text().endswith("of 40 sentences")
    assert user.find("Sentences").row_count() > 0

    user.choose("Layer", "chunk")
    run(user)
    studies = workspace.results.studies
    user.choose(studies, studies.itemText(1))
    assert user.find("Layer").currentText() == layer


def test_a_title_and_a_range_belong_to_one_study(user, workspace):
    def run_and_edit():
        user.click("Run")
        user.wait()
        user.press("Ctrl+E")
        return user.find("Title")

    user.fill(run_and_edit(), "White")
    user.click("Cancel")
    user.fill("Rates (%)", "0, 25")
    assert run_and_edit().text() == "White"
    user.click("Cancel")
    for noise in ("white", "repeat"):
        user.click(noise)
    assert run_and_edit().text() == ""


def test_a_new_project_starts_from_the_usual_form(user, workspace):
    user.press("Ctrl+N")
    choices = workspace.form.choices()
    assert (choices.rates, choices.seeds, len(choices.models)) == ("0, 25, 50, 75", 3, 4)


def test_deleting_another_study_lets_a_sweep_go_on(user, workspace, fits):
    user.click("Run")
    user.wait()
    fits.held.set()
    user.click("repeat")
    user.click("Run")
    user.choose(workspace.results.studies, workspace.results.studies.itemText(1))
    with user.pressing("Yes"):
        user.menu("Experiments", "Delete this study")
    assert workspace.runner.is_running
    fits.held.clear()
    user.wait()
    assert len(workspace.runner.experiments.results()) == 8
