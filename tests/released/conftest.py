import shutil

import pytest

from tests.released.observing import INPUTS


@pytest.fixture(autouse=True)
def among_inputs(tmp_path, monkeypatch):
    shutil.copytree(INPUTS, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CHUNKSTUDIO_DATA", raising=False)
