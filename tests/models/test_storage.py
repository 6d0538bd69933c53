import io
import json
import pickle
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import chunkstudio as cs
from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.base.settings import Settings
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.layer import Kind
from chunkstudio.models import registry, storage
from chunkstudio.models.crf import features
from chunkstudio.models.encoding import stored
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.models.protocol import ModelKind
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.storage import load_model, save_model
from chunkstudio.models.trained import TrainedModel, train_model
from tests.models.many_labels import with_many_labels

DESCRIPTION = "chunkstudio-model.json"
# One for each version of the format, trained on the first 40 sentences of the news sample.
OLD_FILES = sorted(Path(__file__).with_name("files").glob("*.csmodel"))


@pytest.fixture
def saved(news, tmp_path):
    save_model(train_model(ModelSpec("baseline"), news), tmp_path / "baseline.csmodel")
    return tmp_path / "baseline.csmodel"


def rewrite(path, members=(), **changes):
    with zipfile.ZipFile(path) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()}
    contents[DESCRIPTION] = json.dumps(json.loads(contents[DESCRIPTION]) | changes)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (contents | dict(members)).items():
            archive.writestr(name, content)


@pytest.mark.parametrize("path", OLD_FILES, ids=lambda path: path.name)
def test_files_of_every_version_still_label(path, news):
    trained, seen = load_model(path), news.select(range(40))
    seen = with_many_labels(seen) if "many-labels" in path.name else seen
    right = trained.label(seen).column(trained.layer).matches(seen.column(trained.layer))
    assert right.mean() > 0.9


@pytest.mark.parametrize("path", OLD_FILES, ids=lambda path: path.name)
def test_a_file_does_not_depend_on_todays_templates(path, dialogue, monkeypatch, tmp_path):
    expected = load_model(path).label(dialogue)
    monkeypatch.setattr(features, "_WORD_TEMPLATES", ("word+0",))
    save_model(load_model(path), tmp_path / "again")
    assert load_model(tmp_path / "again").label(dialogue) == expected


def test_a_new_model_needs_its_class_and_one_row(news, tmp_path, monkeypatch):
    @stored("tests.Constant", "labels")
    @dataclass(frozen=True)
    class Constant:
        labels: Vocabulary
        remark: str = ""

        def check(self):
            assert self.labels

        def predict(self, corpus, progress=None):
            return Column(np.zeros(corpus.token_count, np.int32), self.labels)

        def probabilities(self, corpus, progress=None):
            return Probabilities(self.labels, np.eye(len(self.labels))[[0] * corpus.token_count])

    def fit(training, settings, progress):
        return Constant(training.labels.vocabulary, "not stored")

    monkeypatch.setitem(registry._KINDS, "constant", ModelKind("constant", "", Settings, fit))
    cs.save_model(cs.train(news, "constant"), tmp_path / "model")
    loaded = cs.load_model(tmp_path / "model")
    assert set(cs.predict(loaded, news).chunks.strings()) == {min(news.chunks.strings())}
    assert loaded.model.remark == ""
    assert cs.sweep(news, news, "constant").parser.tolist() == ["constant"]


def test_the_current_version_has_a_sample_file():
    assert any(path.name.startswith(f"v{storage.FORMAT_VERSION}-") for path in OLD_FILES)


@pytest.mark.parametrize(
    "content", [b"", b"He PRP B-NP\n", pickle.dumps({}), b"PK\5\6" + bytes(18)]
)
def test_another_kind_of_file_is_called_so(content, tmp_path):
    (tmp_path / "other").write_bytes(content)
    with pytest.raises(InputError, match="other: this is not a model file"):
        load_model(tmp_path / "other")


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    for path in (tmp_path / "absent", tmp_path):
        with pytest.raises(InputError, match="cannot be read"):
            load_model(path)


def test_a_cut_file_is_damaged(saved):
    content = saved.read_bytes()
    for length in range(60, len(content), 37):
        saved.write_bytes(content[:length])
        with pytest.raises(InputError, match="damaged"):
            load_model(saved)


def test_a_changed_byte_is_refused_or_changes_nothing(saved, tmp_path):
    content = saved.read_bytes()
    refusals = 0
    for place in range(len(content)):
        saved.write_bytes(content[:place] + bytes([content[place] ^ 0x15]) + content[place + 1 :])
        try:
            trained = load_model(saved)
        except InputError:
            refusals += 1
        else:
            save_model(trained, tmp_path / "again")
            assert (tmp_path / "again").read_bytes() == content
    assert refusals > len(content) / 2


def test_a_newer_file_asks_for_an_upgrade(saved):
    rewrite(saved, version=storage.FORMAT_VERSION + 1, model="unheard of")
    with pytest.raises(InputError, match=r"newer ChunkStudio.*upgrade"):
        load_model(saved)


@pytest.mark.parametrize(
    "model",
    [
        {"class": "pathlib.Path", "fields": {}},
        {"class": "models.Baseline", "fields": {}},
        {"array": 9},
        {},
        7,
    ],
)
def test_only_whole_registered_classes_load(saved, model):
    rewrite(saved, model=model)
    with pytest.raises(InputError, match="damaged"):
        load_model(saved)


def test_a_pickled_array_is_refused(saved):
    pickled = io.BytesIO()
    np.save(pickled, np.array([{}], dtype=object))
    rewrite(saved, {"0.npy": pickled.getvalue()})
    with pytest.raises(InputError, match="damaged"):
        load_model(saved)


def test_the_size_limit_holds_both_ways(saved, tmp_path, monkeypatch):
    trained = load_model(saved)
    monkeypatch.setattr(storage, "MAX_FILE_BYTES", 100)
    with pytest.raises(InputError, match="limit"):
        load_model(saved)
    with pytest.raises(ChunkStudioError, match="limit"):
        save_model(trained, tmp_path / "large")


def test_a_class_that_could_not_be_loaded_is_not_saved(tmp_path):
    @dataclass(frozen=True)
    class Stranger:
        pass

    with pytest.raises(TypeError, match="Stranger"):
        save_model(
            TrainedModel(ModelSpec("baseline"), "chunk", Kind.SPANS, Stranger()), tmp_path / "model"
        )
    assert not list(tmp_path.iterdir())
