"""A command line that repeats what is on screen, with a file for each corpus."""

import hashlib
import os
import re
import shlex
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.files import make_folder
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
    content = _content(corpus)
    if corpus.source is not None and corpus.source.path:
        with suppress(ChunkStudioError):
            if _content(read_corpus(corpus.source.path, progress=progress)) == content:
                return str(Path(corpus.source.path).absolute())
    stem = re.sub(r"\W+", "-", corpus.name).strip("-")[:60]
    snapshot = data_folder() / "snapshots" / f"{stem}-{content[:8]}.jsonl"
    if not snapshot.exists():
        make_folder(snapshot.parent)
        write_corpus(corpus, snapshot)
    return str(snapshot)


def _content(corpus: Corpus) -> str:
    """A hash of all that a command's result may depend on. `==` sees only two of the layers."""
    digest = hashlib.sha256(corpus.fingerprint.encode())
    for layer in corpus.all_layers:
        digest.update(f"{layer.name} {layer.kind} {layer.alias}".encode())
        digest.update(layer.column.hashes().data)
        digest.update(layer.labelled.data)
    return digest.hexdigest()
