"""A trial export: what the file would hold and lose, and what to call it."""

from dataclasses import dataclass, replace
from pathlib import Path

from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind
from chunkstudio.formats.export import Export
from chunkstudio.formats.options import WriteOptions
from chunkstudio.formats.registry import format_named, format_with_suffix
from chunkstudio.formats.text_files import plain_suffix
from chunkstudio.formats.writing import Output, render
from chunkstudio.tasks.files.import_preview import EXCERPT_LINES, LINE_WIDTH

_EXCERPT_SENTENCES = 20


@dataclass(frozen=True)
class Forecast:
    # Each is worded to follow "This loses".
    losses: list[str]
    sentences: int
    # The layers whose unlabelled sentences would be left out.
    half_done: list[str]
    # Whether the lines that were not edited would be those of the original file.
    keeps_lines: bool
    # A workbook's are shown with tabs.
    first_lines: str


def forecast_export(corpus: Corpus, options: WriteOptions, progress: Progress = SILENT) -> Forecast:
    output = Output(corpus, options=options)
    losses, export = output.losses(progress), output.export(progress)
    start = export.corpus.select(range(min(len(export.corpus), _EXCERPT_SENTENCES)))
    shown = output.format.name if output.format.is_text else "tsv"
    text = render(replace(export, corpus=start, file_format=shown))
    assert isinstance(text, str)
    return Forecast(
        losses,
        len(export.corpus),
        [layer.name for layer in output.half_done],
        export.splices and not options.scheme and not output.changes_columns,
        "\n".join(line[:LINE_WIDTH] for line in text.splitlines()[:EXCERPT_LINES]),
    )


def usual_format(corpus: Corpus) -> str:
    """The corpus's own, if that can hold it."""
    return Output(corpus).format.name


def own_schemes(corpus: Corpus) -> list[str]:
    """Those in which its spans are written unless another is asked for."""
    layers = Export(corpus.select([0] if len(corpus) else []), "conll").layers
    return list(dict.fromkeys(x.respelling or "iob2" for x in layers if x.kind is Kind.SPANS))


def own_encoding(corpus: Corpus, file_format: str) -> str:
    """That in which it is written unless another is asked for."""
    source = corpus.source
    is_own = source is not None and source.format == file_format
    return source.options.get("encoding", "utf-8") if source and is_own else "utf-8"


def format_named_by(path: Path | str, corpus: Corpus, chosen: str) -> str:
    """A file's own extension stands for the format it was in, as .tsv may for CoNLL."""
    source, suffix = corpus.source, plain_suffix(path)
    if source is not None and source.format == chosen and suffix == plain_suffix(source.path):
        return chosen
    named = format_with_suffix(suffix)
    return named if named and format_named(named).write else chosen


def suggested_name(corpus: Corpus, file_format: str) -> str:
    name = corpus.name.removesuffix(".gz")
    has_extension = name.endswith(".txt") or format_with_suffix(plain_suffix(name))
    is_own = corpus.source is not None and corpus.source.format == file_format
    if has_extension and is_own and format_named_by(name, corpus, file_format) == file_format:
        return name
    return (Path(name).stem if has_extension else name) + format_named(file_format).suffixes[0]
