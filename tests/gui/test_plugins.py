from PySide6.QtWidgets import QApplication

from chunkstudio.base.plugins import registry
from chunkstudio.gui.project_files import open_project
from tests.plugins.conftest import no_plugins, script  # noqa: F401


def test_plugins_from_the_menu_to_stale_rows_and_back(launch, user, script, tmp_path):  # noqa: F811
    workspace = user.go_to("Experiments")
    with user.choosing_file(script):
        user.menu("File", "Load plug-in")
    user.wait()
    assert user.notice == "Loaded Lookup, drop."
    for name in ("maxent", "mbl", "tnt", "vote-maxent", "baseline", "Lookup", "white", "drop"):
        user.click(name)
    user.click("Model settings")
    user.fill("Slips", "0.3")
    user.choose("Noise in", "Test data")
    user.fill("Rates (%)", "0, 30")
    user.click("Run")
    user.wait()
    results = workspace.results
    assert list(results.details.scores.header) == ["Rate (%)", "baseline", "Lookup:slips=0.3"]
    user.click_tab("Significance")
    assert [results.details.scores.text_at(1, n) for n in (0, 1)] == ["30", "baseline"]
    user.choose("Correction", "None")
    assert "seeds and test sentences, with no correction" in results.details.caption.text()
    user.click_tab("Table")
    user.click_cell(results.details.scores, 1, 2)
    user.wait()
    chosen = results.details.analysis.run.result
    assert user.find("Scores by type").text_at(0, 6) == f"{chosen.f1:.2f}"
    user.menu("Edit", "Copy as command")
    user.wait()
    assert f"--noise-in test --plugin {script}" in QApplication.clipboard().text()

    noise = user.go_to("Noise")
    user.choose("Noise", "drop")
    user.wait()
    assert "words left out" in noise.counts.text()
    clean, noisy = noise.view.tiers
    assert (clean.marks != 0).sum() == clean.corpus.token_count - noisy.corpus.token_count
    assert noise.key.entries[-1][2] == "left out"

    user.go_to("Experiments")
    source = script.read_text()
    script.write_text(source + "# edited\n")
    user.wait_until(lambda: "the plug-in was edited" in results.warning.text())
    assert (workspace.outlook.text().splitlines()[0], user.find("Slips").text()) == (
        "12 runs",
        "0.3",
    )
    script.write_text(source)
    user.wait_until(results.warning.isHidden)

    workspace_tab = workspace.results.details.tab
    user.studio.project.save_as(tmp_path / "study.chunkstudio")
    user.window.close()
    registry._registered.clear()
    again = launch()
    open_project(again.studio, tmp_path / "study.chunkstudio")
    again.wait()
    reopened = again.go_to("Experiments")
    assert not registry._registered
    assert "load the plug-in" in reopened.results.warning.text()
    assert reopened.form.choices().models == ("baseline", "Lookup:slips=0.3")
    assert reopened.results.details.tab == workspace_tab != "Table"
    again.click_tab("Table")
    assert len(reopened.results.details.scores.rows) == 2


def test_the_example_is_saved_loaded_and_run(user, tmp_path):
    workspace = user.go_to("Experiments")
    user.click("Add your own")
    with user.choosing_file(tmp_path / "mine.py"):
        user.click("Save the example")
    user.wait()
    for model in ("maxent", "mbl", "tnt", "vote-maxent", "my-model"):
        user.click(model)
    user.fill("Rates (%)", "0")
    user.click("Run")
    user.wait()
    assert [each.parser for each in workspace.runner.experiments.results()] == ["my-model"] * 3
