import csv
import html
import re
import shutil
from dataclasses import replace

import pytest

from chunkstudio.base.errors import Cancelled, ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.experiments import sweep
from chunkstudio.experiments.published import published_rows
from chunkstudio.experiments.results import read_rows
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.trained import train_model
from chunkstudio.noise.registry import apply_noise
from chunkstudio.reproduction import domain, noise, tagging, tagging_runs
from chunkstudio.reproduction.materials import sample_materials
from chunkstudio.reproduction.papers import reproduce_into
from chunkstudio.reproduction.run_folder import RunFolder
from chunkstudio.scoring.spans import score_labels

AWKWARD_NAME = "<b>$x_1$ & =1+1"


@pytest.fixture(scope="module")
def materials():
    sample = sample_materials()
    train = sample["train"].select(range(30)).renamed(AWKWARD_NAME)
    untagged = sample["pool"].without_layer("pos").without_layer("chunk")
    return {**sample, "train": train, "source": train, "maptask": untagged}


@pytest.fixture(scope="module")
def done(materials, tmp_path_factory):
    return reproduce_into(tmp_path_factory.mktemp("papers") / "new" / "folder", materials)


@pytest.fixture
def run_folder(done, tmp_path):
    return RunFolder(shutil.copytree(done.report.parent / "runs", tmp_path / "runs"))


def table(done, name):
    with (done.report.parent / "tables" / f"{name}.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_the_report_links_every_file_and_needs_none(done):
    page, folder = done.report.read_text(encoding="utf-8"), done.report.parent
    written = {
        f"{p.parent.name}/{p.name}" for d in ("tables", "figures") for p in folder.glob(f"{d}/*")
    }
    assert not done.failures
    assert set(re.findall(r'href="([^#"]+)"', page)) == written
    assert (
        page.count('src="data:image/svg') == page.count("src=") == len(list(folder.glob("*/*.pdf")))
    )
    assert page.count("Where data was replaced") == page.count("Where we differ") == 3
    assert AWKWARD_NAME not in page
    assert html.escape(AWKWARD_NAME) in page


def test_a_cell_is_a_run_of_ours_beside_the_papers(done, materials):
    noisy, test = apply_noise(materials["train"], "all", 50, seed=1).corpus, materials["test"]
    predicted = train_model(ModelSpec("mbl", "k=9"), noisy).label(test).chunks
    (row,) = [row for row in table(done, "setting-mbl-k") if row["Rate (%)"] == "50"]
    expected = score_labels(test.chunks, predicted, test.offsets).f1
    assert float(row["k=9"]) == pytest.approx(expected, abs=0.01)
    assert row["k=9 (paper)"] == "82.19"


@pytest.mark.parametrize(
    ("name", "key", "column", "published"),
    [
        ("noise-baseline", "50", "repeat", 77.96),
        ("noise-white", "0", "maxent", 90.87),
        ("speech", "baseline", "All words", 65.86),
        ("speech", "baseline", "No interjections", 72.24),
        ("speech-doubled", "baseline", "Whole", 63.71),
        ("speech-k", "11", "mbl", 80.32),
        ("speech-mix", "10", "tnt", 77.60),
        ("labels-of-vbn", "I-VP", "News", 58.91),
        ("tagging-baseline", "tnt", "All", 85.77),
        ("tagging-answers", "trigrams", "Accuracy", 89.15),
    ],
)
def test_published_figures_stand_in_their_places(done, name, key, column, published):
    (row,) = [row for row in table(done, name) if next(iter(row.values())) == key]
    assert float(row[f"{column} (paper)"]) == pytest.approx(published, abs=0.006)
    assert row[column]


def test_a_second_time_trains_nothing(done, materials, run_folder, monkeypatch):
    monkeypatch.setattr(sweep, "local_workers", None)
    monkeypatch.setattr(tagging_runs, "Adapter", None)
    studies = (noise.noise_chapter, domain.domain_chapter, tagging.tagging_chapter)
    assert [study(materials, run_folder, SILENT) for study in studies] == done.chapters


def test_stored_studies_of_other_corpora_or_damaged_ones_are_not_used(done, materials, run_folder):
    (run_folder.folder / "questions.json").write_text("{")
    assert tagging.tagging_chapter(materials, run_folder, SILENT) == done.chapters[2]
    other = {**materials, "target": materials["test"]}
    baseline = tagging.tagging_chapter(other, run_folder, SILENT).exhibits[0].table
    assert baseline.rows != done.chapters[2].exhibits[0].table.rows


def test_cancelling_keeps_the_finished_runs(materials, tmp_path):
    stored = tmp_path / "runs" / "white.csv"
    progress = Progress(lambda *_: stored.exists() and progress.cancel())
    with pytest.raises(Cancelled):
        reproduce_into(tmp_path, materials, progress)
    assert 0 < len(read_rows(stored)) < 147


def test_findings_hold_of_the_papers_own_figures_and_not_of_their_opposite():
    upside_down = [replace(row, f1=100 - row.f1) for row in published_rows()]
    for extension in noise._EXTENSIONS:
        assert noise._judge(extension, list(published_rows())).holds
        assert not noise._judge(extension, upside_down).holds


def test_on_conll2000_distances_take_the_place_of_a_warning(materials, run_folder, monkeypatch):
    monkeypatch.setattr(noise, "is_conll2000", lambda *_: True)
    chapter = noise.noise_chapter(materials, run_folder, SILENT)
    assert not chapter.replacements
    assert any(re.match(r"mbl is a median of .* 84 points", each) for each in chapter.differences)


def test_a_failed_study_and_skipped_ones_are_reported(materials, tmp_path):
    broken = {role: materials[role].without_layer("chunk") for role in ("train", "test")}
    outcome = reproduce_into(tmp_path, broken)
    assert "no chunk layer" in outcome.failures[0]
    page = outcome.report.read_text(encoding="utf-8")
    assert all(words in page for words in ("no chunk layer", "--speech", "--pool"))


def test_with_no_corpora_nothing_is_written(tmp_path):
    with pytest.raises(ChunkStudioError, match="No study has all its corpora"):
        reproduce_into(tmp_path / "out", {})
    assert not list(tmp_path.iterdir())
