import gc
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

# The test processes fill the cores, and threads would wait for each other. NumPy reads this as
# it is imported.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from hypothesis import HealthCheck, settings

from chunkstudio.base.folders import HOME_VARIABLE
from chunkstudio.base.resources import resource_path
from chunkstudio.cli.app import main
from chunkstudio.formats.datasets.archives import MIRROR_VARIABLE
from chunkstudio.formats.datasets.samples import entity_sample
from chunkstudio.formats.reading import read_corpus
from tests.models.encoder.tiny import make_encoder, serving
from tests.support import data_path, read_columns
from tests.warm_up import KERNEL_CACHE

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# Each test has a home of its own, but kernels are compiled once for all of them.
os.environ.setdefault("NUMBA_CACHE_DIR", str(KERNEL_CACHE))

# By default, Python would often go through all that the tests have imported.
gc.set_threshold(50_000)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

# The first compiles the models' kernels. Those beside it need none of them, which two processes
# would otherwise compile at once. The rest follow by name, which leaves short ones for the end.
FIRST = ("tests/models/test_contract.py", "tests/models/test_altered_files.py", "tests/formats/")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [not item.nodeid.startswith(each) for each in FIRST])


def pytest_sessionfinish():
    # Once, for errors in finalisers. pytest and Python would go through everything several times.
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def home(homes, monkeypatch):
    # pytest's own way reads the names of all earlier folders, to find the next number.
    folder = Path(tempfile.mkdtemp(dir=homes))
    monkeypatch.setenv(HOME_VARIABLE, str(folder))
    monkeypatch.setenv(MIRROR_VARIABLE, "file:///no-downloads-in-tests")
    return folder


@pytest.fixture(scope="session")
def news():
    return read_columns(resource_path("samples", "news.conll"))


@pytest.fixture(scope="session")
def dialogue():
    return read_columns(resource_path("samples", "dialogue.conll"))


@pytest.fixture(scope="session")
def entities():
    """The sample with errors, and the same without."""
    return entity_sample(), read_corpus(resource_path("samples", "entities.gold.conll"))


@pytest.fixture(scope="session")
def conll_train():
    return read_columns(data_path("corpora/conll2000/train.txt"))


@pytest.fixture(scope="session")
def conll_test():
    return read_columns(data_path("corpora/conll2000/test.txt"))


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory, news):
    with pytest.MonkeyPatch.context() as patch:
        # Hundreds of heads are trained on a few sentences each.
        patch.setattr("chunkstudio.models.encoder.head._LEAST_STEPS", 25)
        yield make_encoder(tmp_path_factory.mktemp("an encoder"), news)


@pytest.fixture
def hub(tiny_encoder, tmp_path, monkeypatch):
    """Stands in for the Hugging Face hub, from which nothing has been downloaded yet."""
    with serving(tiny_encoder, tmp_path / "downloads", monkeypatch) as server:
        yield server


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def command(capfd):
    """Run `chunkstudio ARGUMENTS...` in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as exit_:
            main([str(argument) for argument in arguments])
        return Outcome(exit_.value.code or 0, *capfd.readouterr())

    return run
