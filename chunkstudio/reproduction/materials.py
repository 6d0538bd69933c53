"""Finds the corpora that a reproduction needs."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.formats.datasets.public import DATASETS, load_dataset
from chunkstudio.formats.datasets.samples import sample_corpora
from chunkstudio.formats.options import DEFAULT_OPTIONS, ReadOptions
from chunkstudio.formats.reading import read_corpus

DATA_VARIABLE = "CHUNKSTUDIO_DATA"


class Role(NamedTuple):
    title: str
    # Its place in a data folder.
    file: str
    # The dataset that has it, and which of that dataset's corpora it is.
    dataset: str = ""
    part: int = 0
    options: ReadOptions = DEFAULT_OPTIONS


ROLES = {
    "train": Role("Chunked news, training", "conll2000/train.txt", "conll2000"),
    "test": Role("Chunked news, test", "conll2000/test.txt", "conll2000", 1),
    "speech": Role("Chunked speech", "speech/masc_spoken.chunks.conll"),
    "source": Role("Tagged news", "tagging/wsj.pos.conll", "wsj"),
    "pool": Role("Dialogue, pool", "tagging/swbd.pool.conll", "switchboard"),
    "target": Role("Tagged dialogue, test", "tagging/swbd.test.conll", "switchboard", 1),
    "maptask": Role(
        "Map Task transcripts", "tagging/maptask.txt", options=ReadOptions("text", tokenised=True)
    ),
}

# Corpora by the names of their roles. Any may be missing.
Materials = Mapping[str, Corpus]


def default_data_folder() -> Path | None:
    named = os.environ.get(DATA_VARIABLE)
    return Path(named) if named else None


def find_materials(
    given: Materials, data: Path | None, output: Path, progress: Progress = SILENT
) -> Materials:
    """For each role the given corpus, else a file in either folder, else a dataset on disk."""
    if data is not None and not data.is_dir():
        raise ChunkStudioError(f"There is no data folder {data}.")
    folders = [output] if data is None else [data, output]
    progress.update(0, "Looking for corpora")
    found, loaded = {}, {}
    for name, role in progress.each(list(ROLES.items())):
        places = (folder / below / role.file for folder in folders for below in ("", "corpora"))
        if name in given:
            found[name] = given[name]
        elif path := next(filter(Path.is_file, places), None):
            found[name] = read_corpus(path, role.options, progress.quiet())
        elif role.dataset and not DATASETS[role.dataset].download_bytes:
            if role.dataset not in loaded:
                loaded[role.dataset] = load_dataset(role.dataset, progress.quiet())
            found[name] = loaded[role.dataset][role.part]
    return found


def sample_materials() -> Materials:
    """The bundled sample in every role: a rehearsal that takes seconds and proves nothing."""
    train, test, dialogue = sample_corpora()
    pool, target = (dialogue.select(range(first, len(dialogue), 2)) for first in (0, 1))
    return {
        "train": train,
        "test": test,
        "speech": dialogue,
        "source": train,
        "pool": pool.renamed(f"{dialogue.name}, odd lines"),
        "target": target.renamed(f"{dialogue.name}, even lines"),
    }
