"""Reproducing both papers: finding their corpora, running their studies, and writing the report."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.formats.options import DEFAULT_OPTIONS, ReadOptions
from chunkstudio.formats.reading import read_corpus
from chunkstudio.reproduction.materials import ROLES, find_materials, sample_materials
from chunkstudio.reproduction.papers import Reproduction, reproduce_into

_SEARCH_SHARE = 0.01


def reproduce(
    folder: Path,
    given: Mapping[str, Corpus | Path],
    data: Path | None,
    progress: Progress = SILENT,
    *,
    options: ReadOptions = DEFAULT_OPTIONS,
    rehearse: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Reproduction:
    """Write the report into `folder`, repeating no run that it holds.

    A role that is not `given` is looked for in `data` or, to `rehearse`, filled with the sample.
    """
    chosen = {role: _corpus(each, role, options) for role, each in given.items()}
    materials = (
        {**sample_materials(), **chosen}
        if rehearse
        else find_materials(chosen, data, folder, progress.part(0, _SEARCH_SHARE))
    )
    running = progress.part(_SEARCH_SHARE, 1)
    return reproduce_into(folder, materials, running, jobs=jobs, scheduler=scheduler)


def _corpus(given: Corpus | Path, role: str, options: ReadOptions) -> Corpus:
    if isinstance(given, Corpus):
        return given
    own = ROLES[role].options
    return read_corpus(given, replace(own, encoding=options.encoding) if own.tokenised else options)
