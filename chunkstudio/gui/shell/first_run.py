"""Compiles the models' kernels in the background, on the first start of each install."""

from chunkstudio.gui.studio import Studio
from chunkstudio.tasks.compiling import compile_models, needs_compiling


def compile_kernels_once(studio: Studio) -> None:
    if needs_compiling():
        studio.jobs.start("compile", "First start: compiling the models, once", compile_models)
