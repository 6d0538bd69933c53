import shutil

import pytest

from chunkstudio.base.errors import Cancelled, ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.formats.datasets import archives
from chunkstudio.formats.datasets.public import DATASETS, is_conll2000, load_dataset
from chunkstudio.formats.reading import read_corpus
from tests.formats.mirror import no_network, serving
from tests.support import data_path, read_columns


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    with serving(tmp_path, monkeypatch) as folder:
        yield folder


def test_a_download_reports_progress_and_is_kept(mirror, monkeypatch, news):
    reports = []
    train, test = load_dataset("conll2000", Progress(lambda *report: reports.append(report)))
    assert (train, train.name, test.name) == (news, "CoNLL-2000 train", "CoNLL-2000 test")
    assert len({done for done, message in reports if message.startswith("Downloading")}) > 2
    assert read_corpus(train.source.path) == train
    assert not is_conll2000(train, test)
    with no_network(monkeypatch):
        assert DATASETS["conll2000"].download_bytes == 0
        assert load_dataset("conll2000") == [train, test]


def test_a_cancelled_download_leaves_nothing(mirror, home):
    progress = Progress(lambda *_: progress.cancel())
    with pytest.raises(Cancelled):
        load_dataset("conll2000", progress)
    assert not [path for path in home.rglob("*") if path.is_file()]


def test_a_changed_or_missing_file_is_refused(mirror, home):
    (mirror / "conll2000.zip").write_bytes(b"something else")
    with pytest.raises(ChunkStudioError, match="checksum"):
        load_dataset("conll2000")
    (mirror / "conll2000.zip").unlink()
    with pytest.raises(ChunkStudioError, match="answered 404"):
        load_dataset("conll2000")
    assert not list(home.rglob("*.zip"))


def test_with_no_network_the_message_says_where_the_file_goes(mirror, monkeypatch, home, news):
    folder = home / "cache" / "downloads"
    with no_network(monkeypatch):
        with pytest.raises(ChunkStudioError, match="no connection") as refusal:
            load_dataset("conll2000")
        assert str(refusal.value).endswith(f"put it in {folder}.")
        shutil.copy(mirror / "conll2000.zip", folder)
        assert load_dataset("conll2000")[0] == news


@pytest.mark.parametrize("install", [shutil.copy, shutil.unpack_archive])
def test_an_nltk_folder_is_used_first(mirror, monkeypatch, home, news, install):
    (home / "corpora").mkdir()
    install(mirror / "conll2000.zip", home / "corpora")
    monkeypatch.setattr(archives, "nltk_folders", lambda: [home])
    with no_network(monkeypatch):
        assert load_dataset("conll2000")[0] == news


def test_tags_are_mapped_to_the_penn_treebanks(mirror):
    (source,) = load_dataset("wsj")
    assert source[-2] == (["-LRB-", "1/2"], ["-LRB-", "CD"], None)
    assert source[-1].words == ["Owls", "hunt"]
    pool, test = load_dataset("switchboard")
    assert (len(pool), len(test)) == (72, 36)
    assert [" ".join(test[n].pos) for n in range(3)] == ["UH PRP VBZ RB RB .", "TO SYM", "PRP"]


def test_the_real_packages_give_the_reference_corpora(tmp_path, monkeypatch):
    shutil.copytree(data_path("corpora/downloads"), tmp_path / "corpora")
    monkeypatch.setenv("NLTK_DATA", str(tmp_path))
    with no_network(monkeypatch):
        assert is_conll2000(*load_dataset("conll2000"))
        built = load_dataset("wsj") + load_dataset("switchboard")
    names = ("wsj.pos", "swbd.pool", "swbd.test")
    assert built == [read_columns(data_path(f"corpora/tagging/{name}.conll")) for name in names]
