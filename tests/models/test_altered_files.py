import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from chunkstudio.base.errors import InputError
from chunkstudio.models.crf.wide_model import WideCrf
from chunkstudio.models.linear.tagger import SparseTagger
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.storage import load_model, save_model
from chunkstudio.models.trained import train_model
from tests.models.altering import RELEASED
from tests.models.many_labels import with_many_labels
from tests.models.test_storage import rewrite

# With those of `files_with_many_labels`, these hold every class that a model file can.
FILES = ("chunk.baseline", "chunk.robust", "chunk.vote-maxent", "pos.mbl", "pos.adapted")


@pytest.fixture
def files_with_many_labels(news, tmp_path):
    corpus = with_many_labels(news).select(range(40))
    for name, layer, form in (("crf", "chunk", WideCrf), ("svm", "pos", SparseTagger)):
        trained = train_model(ModelSpec(name), corpus, layer)
        assert isinstance(trained.model, form)
        save_model(trained, tmp_path / f"{name}.csmodel")
    return sorted(map(str, tmp_path.glob("*.csmodel")))


def test_an_altered_file_is_refused_or_stays_within_its_arrays(files_with_many_labels):
    # Kernels that check their indices must not mix with the others in one cache.
    cache = Path(os.environ["NUMBA_CACHE_DIR"], "checking")
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(cache)}
    names = [f"{name}.csmodel" for name in FILES] + files_with_many_labels
    run = subprocess.run(
        [sys.executable, "-m", "tests.models.altering", "1", "0.3", *names],
        env=environment,
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    outcomes = json.loads(run.stdout)
    assert outcomes["refused"] > 1000
    assert outcomes["labelled"] > 100


@pytest.mark.parametrize("shape", ["(10000000000000,)", "(-1,)", "((", "(1,", "(1e999,)", "None"])
def test_an_array_whose_header_lies_is_damage(tmp_path, shape):
    path = tmp_path / "model.csmodel"
    path.write_bytes((RELEASED / "models" / "chunk.baseline.csmodel").read_bytes())
    content = io.BytesIO()
    np.save(content, np.zeros(1, np.int32))
    lying = content.getvalue().replace(b"(1,), }" + b" " * 20, f"{shape}, }}".encode().ljust(27))
    assert lying != content.getvalue()
    rewrite(path, {"0.npy": lying})
    with pytest.raises(InputError, match="damaged"):
        load_model(path)
