"""A command line that repeats what is on screen, with a file for each corpus."""

import os
import re
import shlex
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.folders import data_folder
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.formats.reading import read_corpus
from chunkstudio.formats.writing import write_corpus


def command_text(arguments: Sequence[str | Corpus], progress: Progress = SILENT) -> str:
    words = [_file_of(each, progress) if isinstance(each, Corpus) else each for each in arguments]
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join(["chunkstudio", *words])


def _file_of(corpus: Corpus, progress: Progress) -> str:
    """The corpus's own file if that still reads the same, or else a snapshot written for it."""
    if corpus.source is not None and corpus.source.path:
        with suppress(ChunkStudioError):
            if read_corpus(corpus.source.path, progress=progress) == corpus:
                return str(Path(corpus.source.path).absolute())
    stem = re.sub(r"\W+", "-", corpus.name).strip("-")[:60]
    snapshot = data_folder() / "snapshots" / f"{stem}-{corpus.fingerprint[:8]}.jsonl"
    if not snapshot.exists():
        snapshot.parent.mkdir(parents=True, exist_ok=True)
        write_corpus(corpus, snapshot)
    return str(snapshot)
