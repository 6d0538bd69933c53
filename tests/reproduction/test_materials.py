import pytest

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.formats.datasets.archives import Archive
from chunkstudio.reproduction import materials
from chunkstudio.reproduction.materials import find_materials


@pytest.fixture(autouse=True)
def on_disk(monkeypatch):
    names = set()
    monkeypatch.setattr(Archive, "is_on_this_computer", property(lambda self: self.name in names))
    return names


def write(path, word):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{word} NN B-NP\nfell VBD B-VP\n")


def test_a_given_corpus_beats_the_data_folder_which_beats_the_output(tmp_path, news):
    for file in ("conll2000/train.txt", "conll2000/test.txt"):
        write(tmp_path / "data" / "corpora" / file, "data")
    for file in ("conll2000/test.txt", "speech/masc_spoken.chunks.conll"):
        write(tmp_path / "out" / file, "output")
    found = find_materials({"train": news}, tmp_path / "data", tmp_path / "out")
    first_words = {role: corpus.words[0] for role, corpus in found.items()}
    assert first_words == {"train": news.words[0], "test": "data", "speech": "output"}


def test_only_datasets_that_are_on_disk_are_loaded(tmp_path, on_disk, news, dialogue, monkeypatch):
    asked = []
    monkeypatch.setattr(
        materials, "load_dataset", lambda key, _: asked.append(key) or [news, dialogue]
    )
    on_disk.add("switchboard")
    assert find_materials({}, None, tmp_path) == {"pool": news, "target": dialogue}
    assert asked == ["switchboard"]


def test_a_missing_data_folder_is_named(tmp_path):
    with pytest.raises(ChunkStudioError, match=r"no data folder .*absent"):
        find_materials({}, tmp_path / "absent", tmp_path)
