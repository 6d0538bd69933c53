"""Loading plug-ins, and telling whether stored results are still those of their code."""

import sys
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, redirect_stdout
from pathlib import Path

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.files import write_bytes
from chunkstudio.base.plugins.files import edited_files, load_plugins
from chunkstudio.base.plugins.plugin import Role
from chunkstudio.base.plugins.registry import known
from chunkstudio.base.resources import resource_path

# The fingerprint that each plug-in had, by role and name.
Used = Mapping[tuple[Role, str], str]


def load_plugin(path: Path | str) -> list[str]:
    """Run a Python file that registers models or noise. Gives their names."""
    return [each.name for each in load_plugins(path)]


def example_plugin() -> str:
    return resource_path("plugins", "my_model.py").read_text(encoding="utf-8")


def save_example(path: Path) -> None:
    write_bytes(path, example_plugin().encode())


def load_files(paths: Iterable[Path | str]) -> None:
    with printing_aside():
        for path in paths:
            load_plugins(path)


def printing_aside() -> AbstractContextManager[object]:
    """A command's standard output is for its result, and not for what a plug-in prints."""
    return redirect_stdout(sys.stderr)


def reload_edited() -> list[str]:
    """Gives the reason for each file that no longer loads."""
    faults = []
    for path in edited_files():
        try:
            load_plugins(path)
        except ChunkStudioError as error:
            faults.append(str(error))
    return faults


def edited_plugins(used: Used) -> list[str]:
    now = {key: known(key[0]).get(key[1].lower()) for key in used}
    return [key[1] for key, plugin in now.items() if plugin and plugin.fingerprint != used[key]]


def absent_plugins(used: Used) -> list[str]:
    return [name for role, name in used if name.lower() not in known(role)]
