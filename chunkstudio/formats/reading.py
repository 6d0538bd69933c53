"""A corpus from a file or a folder, in any format."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.source import Source
from chunkstudio.formats.bad_records import check_bad_records, skipped_record
from chunkstudio.formats.bundles import bundled, members
from chunkstudio.formats.documents import with_document_ids
from chunkstudio.formats.folders.files import corpus_files
from chunkstudio.formats.folders.reading import read_folder
from chunkstudio.formats.format import Format
from chunkstudio.formats.options import DEFAULT_OPTIONS, ReadOptions
from chunkstudio.formats.parsing import parse_file
from chunkstudio.formats.registry import FORMATS, format_named
from chunkstudio.formats.sentence_facts import facts_record
from chunkstudio.formats.sources import GAP_MARK, NOTICE, records_record
from chunkstudio.formats.text_files import InputFile, check_size, load_file, naming

__all__ = ["ReadOptions", "corpus_files", "parse_corpus", "read_corpus"]


def read_corpus(
    path: Path | str, options: ReadOptions = DEFAULT_OPTIONS, progress: Progress = SILENT
) -> Corpus:
    """Read a file, gzipped or not, or all the files of a folder in the order of their names."""
    path = Path(path)
    if gathered := _gathered(path, options):
        return _read_bundle(path, *gathered, options, progress)
    paths = corpus_files(path)
    if paths != [path]:
        return _with_source(*read_folder(path, paths, options, progress), path)
    with naming(path):
        file = load_file(path, options.encoding, progress)
    return parse_corpus(file, path, options, progress)


def parse_corpus(
    file: InputFile, path: Path, options: ReadOptions = DEFAULT_OPTIONS, progress: Progress = SILENT
) -> Corpus:
    """The corpus in a file that has been loaded from `path`."""
    with naming(path), _naming_members(file, file.path or path):
        parsed, found = parse_file(file, path, options, progress).assembled(options)
        check_bad_records(bad := parsed.bad_records, options)
    grid, how = parsed.grid, parsed.source_options(found.columns, options)
    how |= records_record(grid.offsets, grid.records) | skipped_record(bad)
    places = grid.lines if grid.records is None else grid.records[:, 0]
    how |= facts_record(grid.facts, grid.offsets, places)
    if found.gap:
        how[GAP_MARK] = found.gap
    if notice := parsed.notice(found):
        how[NOTICE] = notice
    source = Source(parsed.format.name, parsed.content, how, parsed.extras(found))
    return _with_source(with_document_ids(found.corpus, path.name), source, path)


def _gathered(path: Path, options: ReadOptions) -> tuple[Format, list[Path]] | None:
    """The format in which several files here make one corpus, and those files."""
    for each in [format_named(options.file_format)] if options.file_format else FORMATS.values():
        with naming(path):
            if each.gather and (files := each.gather(path)):
                return each, files
    return None


def _read_bundle(
    path: Path, kind: Format, files: list[Path], options: ReadOptions, progress: Progress
) -> Corpus:
    home = path if path.is_dir() else path.parent
    contents, size = {}, 0
    for each in progress.part(0, 0.1).each(files):
        with naming(each):
            content = contents[each.relative_to(home).as_posix()] = load_file(each).content
        with naming(path):
            check_size(size := size + len(content))
    file = InputFile(bundled(contents), options.encoding, home)
    return parse_corpus(file, path, replace(options, file_format=kind.name), progress.part(0.1, 1))


@contextmanager
def _naming_members(file: InputFile, home: Path) -> Iterator[None]:
    """Put the archive's or folder's name before that of a faulty file in it."""
    try:
        yield
    except InputError as error:
        if error.path and error.path in members(file):
            raise error.at(home / error.path, error.line) from None
        raise


def _with_source(corpus: Corpus, source: Source, path: Path) -> Corpus:
    return replace(
        corpus,
        name=path.resolve().name if path.name in ("", "..") else path.name,
        source=replace(source, path=str(path.absolute())),
        origins=np.arange(corpus.token_count, dtype=np.int32),
    )
