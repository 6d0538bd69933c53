import shutil
from pathlib import Path

import pandas as pd
import pytest

import chunkstudio as cs
from tests.released.observing import SWEEP, V1, labels, recorded, run

MODELS = recorded("models.json")


@pytest.mark.parametrize("name", MODELS)
def test_a_model_file_gives_the_same_labels_also_when_saved_again(name):
    model = cs.load_model(V1 / "models" / name)
    cs.save_model(model, "again.csmodel")
    for each in (model, cs.load_model("again.csmodel")):
        assert labels(cs.predict(each, "unseen.conll"), name.split(".")[0]) == MODELS[name]


@pytest.mark.parametrize("copy", sorted((V1 / "noisy").iterdir()), ids=lambda path: path.stem)
def test_a_seed_gives_the_same_noise(copy):
    model, rate, seed = copy.stem.split(".")
    assert run(f"noise test.conll out.conll --model {model} --rate {rate} --seed {seed}").code == 0
    assert Path("out.conll").read_bytes() == copy.read_bytes()
    assert cs.add_noise("test.conll", model, int(rate), seed=int(seed)) == cs.read(copy)


def test_a_half_finished_sweep_resumes_and_repeats_no_run():
    half, finished = (pd.read_csv(V1 / name) for name in ("half_finished.csv", "finished.csv"))
    # No run takes this long, so a row that still says so was not made again.
    half.assign(seconds=9999).to_csv("marked.csv", index=False)
    shutil.copy(V1 / "half_finished.csv", "results.csv")
    for name in ("results.csv", "marked.csv"):
        assert run(SWEEP.replace("results.csv", name)).code == 0
    resumed = pd.read_csv("results.csv")[finished.columns]
    assert not list(Path().glob("*.old*"))
    assert (pd.read_csv("marked.csv").seconds == 9999).sum() == len(half) < len(finished)
    assert len(resumed) == len(finished)
    pd.testing.assert_frame_equal(resumed[: len(half)], half)
    exact = (finished.parser != "crf"), finished.columns.drop(["seconds", "version"])
    pd.testing.assert_frame_equal(resumed.loc[exact], finished.loc[exact])
