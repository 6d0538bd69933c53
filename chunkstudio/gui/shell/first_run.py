"""Compiles the models' kernels in the background, the first time that this install runs."""

import hashlib
import sys
from contextlib import suppress

from chunkstudio.base.folders import cache_folder
from chunkstudio.base.version import VERSION
from chunkstudio.gui.studio import Studio
from chunkstudio.tasks.training import compile_models

_TITLE = "First start: compiling the models, once"


def compile_kernels_once(studio: Studio) -> None:
    install = hashlib.sha256(repr((VERSION, sys.version, __file__)).encode()).hexdigest()[:12]
    marker = cache_folder() / "kernels" / f"compiled-{install}"

    def remember(_: None) -> None:
        with suppress(OSError):
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()

    if not marker.exists():
        studio.jobs.start("compile", _TITLE, compile_models, remember)
