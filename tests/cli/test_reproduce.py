import pytest

from chunkstudio.formats.datasets.archives import Archive
from chunkstudio.formats.writing import write_corpus
from chunkstudio.reproduction.materials import DATA_VARIABLE


@pytest.fixture(autouse=True)
def no_data(monkeypatch):
    monkeypatch.delenv(DATA_VARIABLE, raising=False)
    monkeypatch.setattr(Archive, "is_on_this_computer", False)


def test_it_does_what_the_corpora_allow_and_says_what_it_skipped(command, news, tmp_path):
    source, target = tmp_path / "source.conll", tmp_path / "target.conll"
    write_corpus(news.select(range(15)), source)
    write_corpus(news.select(range(15, 30)), target)
    corpora = ["--source", source, "--pool", target, "--target", target]
    outcome = command("reproduce", tmp_path, *corpora)
    assert (outcome.code, outcome.out) == (0, f"{tmp_path / 'report.html'}\n")
    assert outcome.err.count("Skipped Osborne") == 2
    assert (tmp_path / "figures" / "tagging-tenths.pdf").exists()


def test_the_variable_names_the_data_folder(command, tmp_path, monkeypatch):
    monkeypatch.setenv(DATA_VARIABLE, str(tmp_path / "absent"))
    assert "no data folder" in command("reproduce", tmp_path).err


def test_a_file_in_place_of_the_folder_is_refused_at_once(command, tmp_path):
    (tmp_path / "file").write_text("mine")
    outcome = command("reproduce", tmp_path / "file", "--sample")
    assert outcome.code == 1
    assert "Cannot write into" in outcome.err
    assert (tmp_path / "file").read_text() == "mine"
