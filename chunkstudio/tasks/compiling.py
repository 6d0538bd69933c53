"""Compiling the models' kernels before they are needed."""

import hashlib
import sys
from contextlib import suppress
from pathlib import Path

from chunkstudio.base.folders import cache_folder
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.base.version import VERSION
from chunkstudio.formats.datasets.samples import sample_corpora
from chunkstudio.models.registry import MODEL_NAMES, ModelSpec
from chunkstudio.models.trained import train_model


def needs_compiling() -> bool:
    return not _marker().exists()


def compile_models(progress: Progress = SILENT) -> None:
    """Run every model on a few sentences."""
    corpus = sample_corpora()[0].select(range(20))
    for name in progress.each(MODEL_NAMES):
        quiet = progress.quiet()
        train_model(ModelSpec(name), corpus, progress=quiet).label(corpus, quiet)
    with suppress(OSError):
        _marker().parent.mkdir(parents=True, exist_ok=True)
        _marker().touch()


def _marker() -> Path:
    install = hashlib.sha256(repr((VERSION, sys.version, __file__)).encode()).hexdigest()[:12]
    return cache_folder() / "kernels" / f"compiled-{install}"
