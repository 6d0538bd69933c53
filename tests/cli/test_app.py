import subprocess
import sys
from pathlib import Path

import pytest

from chunkstudio.base.resources import resource_path
from chunkstudio.cli.app import COMMANDS


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_is_listed_and_has_help(command, name):
    assert f"  {name} " in command("--help").out
    assert f"Usage: chunkstudio {name}" in command(name, "--help").out


@pytest.mark.parametrize(
    "name",
    [
        *("convert", "noise", "train", "predict", "sweep", "mix", "review", "reproduce"),
        *("adapt agree", "adapt ask", "adapt tag", "analyse errors", "analyse labels"),
    ],
)
def test_whatever_reads_a_corpus_takes_the_options_that_messages_name(command, name):
    listed = command(*name.split(), "--help").out.split()
    assert {"--from", "--encoding", "--columns", "--from-scheme"} <= set(listed)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_behind_standard_output_is_named():
    arguments = ["-m", "chunkstudio", "convert", resource_path("samples", "news.conll"), "-"]
    with Path("/dev/full").open("wb") as full:
        run = subprocess.run(
            [sys.executable, *arguments], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert run.returncode == 1
    assert run.stderr == "chunkstudio: Cannot write to standard output: No space left on device.\n"


def test_a_mistyped_command_gets_a_suggestion(command):
    outcome = command("swep", "--train", "x")
    assert outcome.code == 1
    assert "Did you mean `sweep`?" in outcome.err


def test_no_command_imports_qt():
    script = (
        "import sys; from chunkstudio.cli.app import build_app; build_app(); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "chunkstudio.cli.sweep" in modules
    assert "PySide6" not in modules
