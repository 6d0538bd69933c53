"""Where an encoder comes from, and what is said when it cannot."""

import importlib.util
import json
import shutil
import zipfile

import pytest

import chunkstudio as cs
from chunkstudio.base.errors import Cancelled
from chunkstudio.base.progress import Progress
from chunkstudio.models.encoder.source import needs_download, obtain
from tests.models.encoder.tiny import COMMIT, NAME, make_encoder


@pytest.fixture
def few(news):
    return news.select(range(8))


@pytest.fixture
def copy(tiny_encoder, tmp_path):
    return shutil.copytree(tiny_encoder, tmp_path / "copy")


def test_a_named_encoder_is_downloaded_once_without_its_code(hub):
    reports = []
    encoder = obtain(NAME, Progress(lambda *report: reports.append(report)))
    assert (encoder.name, encoder.revision) == (NAME, COMMIT)
    assert (reports[0], reports[-1][0]) == ((0, f"Downloading {NAME}"), 1)
    assert not [path for path in hub.requests if path.endswith((".py", ".bin"))]
    hub.stop()
    assert obtain(NAME) == encoder


def test_a_cancelled_download_is_not_taken_for_a_whole_one(hub):
    progress = Progress(lambda done, _: done > 0 and progress.cancel())
    hub.files["model.safetensors"] += bytes(25 * 2**20)
    with pytest.raises(Cancelled):
        obtain(NAME, progress)
    assert needs_download(NAME)


def test_no_network_is_named(hub):
    hub.stop()
    with pytest.raises(cs.ChunkStudioError, match="not on this computer, and the hub cannot be"):
        obtain(NAME)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("owls/tinny", "the hub has no model owls/tinny"),
        ("/no/such/folder", "neither a folder nor a name"),
        ("~nobody-at-all/x", "neither a folder nor a name"),
        ("x" * 5000, "neither a folder nor a name"),
    ],
    ids=lambda text: text[:20],
)
def test_a_wrong_name_is_named(hub, name, message):
    with pytest.raises(cs.ChunkStudioError, match=message):
        obtain(name)


def test_pickled_weights_are_refused(hub, copy):
    del hub.files["model.safetensors"]
    (copy / "model.safetensors").rename(copy / "pytorch_model.bin")
    for name in (NAME, str(copy)):
        with pytest.raises(cs.ChunkStudioError, match=r"no model\.safetensors"):
            obtain(name)


def test_weights_in_several_files_count_only_when_the_last_is_there(copy):
    (copy / "model.safetensors").rename(copy / "model-00001-of-00002.safetensors")
    with pytest.raises(cs.ChunkStudioError, match="its weights are incomplete"):
        obtain(str(copy))


@pytest.mark.parametrize("file", ["model.safetensors", "config.json", "tokenizer.json"])
def test_a_damaged_encoder_is_named(few, copy, file):
    (copy / file).write_bytes((copy / file).read_bytes()[:200])
    with pytest.raises(cs.ChunkStudioError, match=r"The encoder in .*copy cannot be used"):
        cs.train(few, f"crf:encoder={copy}")


def test_an_encoders_own_code_is_never_run(few, copy, tmp_path):
    (copy / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = json.loads((copy / "config.json").read_text())
    config |= {"model_type": "own", "auto_map": {"AutoConfig": "own.C", "AutoModel": "own.M"}}
    (copy / "config.json").write_text(json.dumps(config))
    with pytest.raises(cs.ChunkStudioError, match="cannot be used"):
        cs.train(few, f"crf:encoder={copy}")
    assert not (tmp_path / "ran").exists()


def test_without_the_extra_it_says_how_to_install_it(few, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda n: None if n == "torch" else find(n))
    with pytest.raises(cs.ChunkStudioError, match=r'pip install "chunkstudio\[encoder\]"'):
        cs.find_label_errors(few, encoder=NAME)


@pytest.mark.parametrize("model", ["crf", "robust"])
def test_a_model_file_names_its_encoder_and_downloads_nothing_unasked(
    command, hub, few, model, tmp_path
):
    corpus, saved, out = (tmp_path / name for name in ("few.conll", "m.csmodel", "out.conll"))
    cs.write(few, corpus)
    assert not command("train", corpus, "--model", f"{model}:encoder={NAME}", "--out", saved).code
    with zipfile.ZipFile(saved) as archive:
        assert (
            f'"name": "{NAME}", "revision": "{COMMIT}"'
            in archive.read(archive.filelist[0]).decode()
        )
    expected = cs.predict(cs.load_model(saved), few)

    shutil.rmtree(hub.downloads)
    hub.requests.clear()
    refusal = command("predict", saved, corpus, out, "--replace")
    assert (refusal.code, hub.requests) == (1, [])
    assert refusal.err.endswith(f"to download it, as in --encoder {NAME}.\n")
    assert not command("predict", saved, corpus, out, "--replace", "--encoder", NAME).code
    assert all(COMMIT in path for path in hub.requests)
    assert cs.read(out) == expected


def test_a_model_follows_its_encoder_to_a_copy_and_to_nothing_else(few, copy, news, tmp_path):
    trained = cs.train(few, f"crf:encoder={copy}")
    expected, moved = cs.predict(trained, few), copy.rename(tmp_path / "moved")
    with pytest.raises(cs.ChunkStudioError, match="Name the folder where it is now"):
        cs.predict(trained, few)
    assert cs.predict(trained, few, encoder=moved) == expected
    make_encoder(copy, news, seed=5)
    for source in (None, copy):
        with pytest.raises(cs.ChunkStudioError, match="that this model was trained with"):
            cs.predict(trained, few, encoder=source)
    with pytest.raises(cs.ChunkStudioError, match="uses no encoder"):
        cs.predict(cs.train(few, "baseline"), few, encoder=moved)
