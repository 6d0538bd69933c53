import configparser
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

BUNDLE = Path(__file__).parents[2] / "packaging" / "bundle"


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are for Linux")
def test_the_menu_entry_starts_the_bundle_wherever_it_is(tmp_path, monkeypatch):
    folder = shutil.copytree(BUNDLE, tmp_path / "mes outils préférés")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    subprocess.run(["sh", folder / "add-to-menu.sh"], check=True)
    entries = configparser.ConfigParser(interpolation=None)
    entries.read(tmp_path / "share" / "applications" / "chunkstudio.desktop", encoding="utf-8")
    entry = entries["Desktop Entry"]
    assert shlex.split(entry["Exec"]) == [str(folder / "chunkstudio"), "%F"]
    assert (entry["Name"], entry["Icon"]) == ("ChunkStudio", str(folder / "chunkstudio.png"))
