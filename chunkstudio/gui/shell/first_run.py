"""Compiles the models' kernels in the background, the first time that this install runs."""

import hashlib
import sys
from contextlib import suppress

from chunkstudio.base.folders import cache_folder
from chunkstudio.base.progress import Progress
from chunkstudio.base.version import VERSION
from chunkstudio.formats.datasets.samples import sample_corpora
from chunkstudio.gui.studio import Studio
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import MODEL_NAMES, ModelSpec

_TITLE = "First start: compiling the models, once"


def compile_kernels_once(studio: Studio) -> None:
    install = hashlib.sha256(repr((VERSION, sys.version, __file__)).encode()).hexdigest()[:12]
    marker = cache_folder() / "kernels" / f"compiled-{install}"

    def remember(_: None) -> None:
        with suppress(OSError):
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()

    if not marker.exists():
        studio.jobs.start("compile", _TITLE, _run_every_model, remember)


def _run_every_model(progress: Progress) -> None:
    corpus = sample_corpora()[0].select(range(20))
    for name in progress.each(MODEL_NAMES):
        ModelSpec(name).fit(Training(corpus), progress.quiet()).predict(corpus, progress.quiet())
