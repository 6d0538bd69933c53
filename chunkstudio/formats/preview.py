"""A trial reading or writing, with what a user needs to see to correct it."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.formats.reading import ReadOptions, corpus_files, read_corpus
from chunkstudio.formats.registry import detect_format
from chunkstudio.formats.tables.workbooks import is_workbook, read_sheets
from chunkstudio.formats.text_files import LINE_END, InputFile, load_file, naming
from chunkstudio.formats.writing import Output, WriteOptions, render

_EXCERPT_LINES = 60
_EXCERPT_SENTENCES = 20
_LINES_ABOVE_FAULT = 3
_LINE_WIDTH = 300


@dataclass
class Preview:
    """The corpus or the error, and as much of the rest as could be found out."""

    corpus: Corpus | None = None
    error: ChunkStudioError | None = None
    file_format: str | None = None
    column_names: list[str] = field(default_factory=list)
    # Numbered lines from the start of the file, or from just above the fault.
    excerpt: list[tuple[int, str]] = field(default_factory=list)

    @property
    def faulty_line(self) -> int | None:
        return self.error.line if isinstance(self.error, InputError) else None


def preview_corpus(path: Path, options: ReadOptions, progress: Progress = SILENT) -> Preview:
    preview = Preview(file_format=options.file_format)
    try:
        preview.corpus = read_corpus(path, options, progress)
    except ChunkStudioError as error:
        preview.error = error
    # Whatever fails from here on has been reported as the error.
    with suppress(ChunkStudioError), naming(path):
        at_fault = preview.error.path if isinstance(preview.error, InputError) else None
        first = corpus_files(Path(at_fault or path))[0]
        file = load_file(first, options.encoding, progress)
        preview.excerpt = _excerpt(file, (preview.faulty_line or 1) - _LINES_ABOVE_FAULT)
        kind, _ = detect_format(file, first, options)
        preview.file_format = kind.name
        preview.column_names = kind.column_names(file) if kind.column_names else []
    return preview


def preview_export(
    corpus: Corpus, file_format: str, scheme: str | None, progress: Progress = SILENT
) -> str:
    """The first lines of the file that `write_corpus` would write. A workbook shows as tabs."""
    start = corpus.select(range(min(len(corpus), _EXCERPT_SENTENCES)))
    options = WriteOptions("tsv" if file_format == "xlsx" else file_format, scheme)
    text = render(Output(start, options=options).export(progress))
    assert isinstance(text, str)
    return "\n".join(line[:_LINE_WIDTH] for line in text.splitlines()[:_EXCERPT_LINES])


def _excerpt(file: InputFile, first: int) -> list[tuple[int, str]]:
    if is_workbook(file.content):
        sheets = read_sheets(file.content, SILENT)
        lines = ((number, "\t".join(cells)) for rows in sheets[:1] for number, cells in rows)
    else:
        found = re.finditer(rf"([^\r\n]*)(?:{LINE_END}|$)", file.readable_text)
        lines = ((number, line[1]) for number, line in enumerate(found, start=1))
    start = max(first - 1, 0)
    return [(n, line[:_LINE_WIDTH]) for n, line in islice(lines, start, start + _EXCERPT_LINES)]
