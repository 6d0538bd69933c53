"""A corpus from a file or a folder, in any format."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import layer_title
from chunkstudio.corpus.schemes import check_scheme
from chunkstudio.corpus.source import Source
from chunkstudio.formats.detection import detect_format
from chunkstudio.formats.options import DEFAULT_OPTIONS, ReadOptions
from chunkstudio.formats.registry import format_named
from chunkstudio.formats.text_files import (
    Document,
    check_size,
    naming,
    read_document,
)

__all__ = ["ReadOptions", "corpus_files", "parse_corpus", "read_corpus"]

_NO_CORPUS = re.compile(r"\.|~\$|(readme|licen[cs]e|copying|changelog)\b|thumbs\.db|desktop\.ini")


def read_corpus(
    path: Path | str, options: ReadOptions = DEFAULT_OPTIONS, progress: Progress = SILENT
) -> Corpus:
    """Read a file, gzipped or not, or all the files of a folder in the order of their names."""
    path = Path(path)
    files = corpus_files(path)
    corpora, size = [], 0
    for number, file in enumerate(files):
        part = progress.part(number / len(files), (number + 1) / len(files))
        with naming(file):
            document = read_document(file, options.encoding, part)
        size += len(document.content)
        with naming(path):
            check_size(size)
        corpora.append(parse_corpus(document, file, options, part))
    return corpora[0] if files == [path] else _joined(corpora, files, path)


def parse_corpus(
    document: Document,
    path: Path,
    options: ReadOptions = DEFAULT_OPTIONS,
    progress: Progress = SILENT,
) -> Corpus:
    """The corpus in a file that has been loaded from `path`."""
    with naming(path):
        if not document.content or document.content.isspace():
            raise InputError("the file is empty.")
        scheme = options.scheme and check_scheme(options.scheme)
        kind = format_named(detect_format(document, path, options))
        grid = kind.read(document, options, progress)
        corpus, scheme = grid.corpus(scheme or grid.options.get("scheme"))
        how = {**grid.options, "scheme": scheme}
        if kind.name != "xlsx":
            how |= {"encoding": document.encoding} | ({"bom": "yes"} if document.has_mark else {})
    content = document.content if kind.splices else b""
    return _with_source(corpus, Source(kind.name, content, how, grid.extras), path)


def corpus_files(path: Path) -> list[Path]:
    """The file itself, or a folder's files less those that are hidden or only describe it."""
    with naming(path):
        try:
            if not path.is_dir():
                return [path]
            files = [
                file
                for file in path.rglob("*")
                if file.is_file()
                and not any(_NO_CORPUS.match(name.lower()) for name in file.relative_to(path).parts)
            ]
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}.") from None
        if not files:
            raise InputError("the folder has no files to read.")
    # Numbers count as numbers, so that part2 comes before part10.
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(20), str(file)))


def _joined(corpora: list[Corpus], files: list[Path], folder: Path) -> Corpus:
    for layer in ("chunk", "pos"):
        title = layer_title(layer)
        present = [corpus.find_layer(layer) is not None for corpus in corpora]
        if any(present) and not all(present):
            cause = f"has no {title} layer, though {files[present.index(True)].name} has one."
            raise InputError(cause, files[present.index(False)])
    sources = [corpus.source for corpus in corpora if corpus.source]
    extras = tuple(dict.fromkeys(extra for source in sources for extra in source.extras))
    source = replace(sources[0], content=b"", extras=extras)
    return _with_source(Corpus.concatenate(corpora), source, folder)


def _with_source(corpus: Corpus, source: Source, path: Path) -> Corpus:
    return replace(
        corpus,
        name=path.resolve().name if path.name in ("", "..") else path.name,
        source=replace(source, path=str(path.absolute())),
        origins=np.arange(corpus.token_count, dtype=np.int32),
    )
