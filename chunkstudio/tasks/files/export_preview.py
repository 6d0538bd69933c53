"""A trial export: what the file would hold and lose, and what to call it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind, Status
from chunkstudio.formats.export import Export
from chunkstudio.formats.format import Written
from chunkstudio.formats.options import WriteOptions
from chunkstudio.formats.registry import format_named, format_with_suffix
from chunkstudio.formats.sources import own_formats
from chunkstudio.formats.suffixes import plain_suffix
from chunkstudio.formats.writing import Output, fitting_format, render
from chunkstudio.tasks.files.import_preview import EXCERPT_LINES, LINE_WIDTH

_EXCERPT_SENTENCES = 20
_LINES_OF_A_FILE = 8
_KEEPS_DOCUMENTS = "conllu"


@dataclass(frozen=True)
class Forecast:
    # Each is worded to follow "This loses".
    losses: list[str]
    sentences: int
    # The layers whose unlabelled sentences would be left out.
    half_done: list[str]
    # Whether the lines that were not edited would be those of the original file.
    keeps_lines: bool
    # Those of a table with tabs stand in for a file that is not text.
    first_lines: str


def forecast_export(corpus: Corpus, options: WriteOptions, progress: Progress = SILENT) -> Forecast:
    # A format of several files looks at what is there already, so it is shown an empty place.
    with TemporaryDirectory() as folder:
        name = suggested_name(corpus, options.file_format or usual_format(corpus))
        output = Output(corpus, Path(folder) / Path(name).name, options)
        losses, export = output.losses(progress), output.export(progress)
        start = export.corpus.select(range(min(len(export.corpus), _EXCERPT_SENTENCES)))
        shown = output.format.name if output.format.is_text else "tsv"
        text = _as_text(render(replace(export, corpus=start, file_format=shown)))
    return Forecast(
        losses,
        len(export.corpus),
        [layer.name for layer in output.half_done],
        export.splices and not options.scheme and not output.changes_columns,
        "\n".join(line[:LINE_WIDTH] for line in text.splitlines()[:EXCERPT_LINES]),
    )


def _as_text(written: Written) -> str:
    if isinstance(written, Mapping):
        return "\n".join(
            f"── {path.name} ──\n"
            + "\n".join(content.decode(errors="replace").splitlines()[:_LINES_OF_A_FILE])
            for path, content in islice(written.items(), EXCERPT_LINES)
        )
    assert isinstance(written, str)
    return written


def has_own_keys(corpus: Corpus, file_format: str) -> bool:
    """Whether the format can be written with the keys of the corpus's own file, or without."""
    return format_named(file_format).has_nulls and Export(corpus, file_format).splices


def usual_format(corpus: Corpus) -> str:
    """The corpus's own, or its tool's, if that can hold it. A text folder keeps its documents."""
    own = own_formats(corpus.source)[-1] if corpus.source else "conll"
    fitting = fitting_format(corpus, own)
    return _KEEPS_DOCUMENTS if fitting != own and len(corpus.documents) > 1 else fitting


def own_schemes(corpus: Corpus) -> list[str]:
    """Those in which its spans are written unless another is asked for."""
    layers = Export(corpus.select([0] if len(corpus) else []), "conll").layers
    return list(dict.fromkeys(x.respelling or "iob2" for x in layers if x.kind is Kind.SPANS))


def own_encoding(corpus: Corpus, file_format: str) -> str:
    """That in which it is written unless another is asked for."""
    source = corpus.source
    is_own = source is not None and file_format in own_formats(source)
    return source.options.get("encoding", "utf-8") if source and is_own else "utf-8"


def format_named_by(path: Path | str, corpus: Corpus, chosen: str) -> str:
    """A file's own extension stands for the format it was in, as .tsv may for CoNLL."""
    source, suffix = corpus.source, plain_suffix(path)
    is_own = source and chosen in own_formats(source) and suffix == plain_suffix(source.path)
    if is_own or suffix in format_named(chosen).suffixes:
        return chosen
    named = format_with_suffix(suffix)
    return named if named and format_named(named).write else chosen


def suggested_name(corpus: Corpus, file_format: str) -> str:
    name = re.sub(r"(?i)\.(gz|zip)$", "", corpus.name)
    has_extension = name.endswith(".txt") or format_with_suffix(plain_suffix(name))
    is_own = corpus.source is not None and file_format in own_formats(corpus.source)
    was_folder = is_own and not has_extension
    if format_named(file_format).writes_folder and (was_folder or len(corpus.documents) > 1):
        return Path(name).stem if has_extension else name
    if has_extension and is_own and format_named_by(name, corpus, file_format) == file_format:
        return name
    return (Path(name).stem if has_extension else name) + format_named(file_format).suffixes[0]


def fresh_name(corpus: Corpus, name: str) -> str:
    """One that does not invite the user to overwrite the corpus's own file."""
    is_own = corpus.source is not None and Path(corpus.source.path).name == name
    return f"{Path(name).stem}-edited{Path(name).suffix}" if is_own else name


def to_export(corpus: Corpus, layer: str, *, checked_only: bool, with_status: bool) -> Corpus:
    """Few formats know statuses, so they go as a layer of tags called ``LAYER_status``."""
    statuses = corpus.layer(layer).statuses
    if with_status:
        words = Vocabulary(status.word for status in Status)
        column = Column(np.repeat(statuses, corpus.lengths).astype(np.int32), words)
        corpus = corpus.with_column(status_layer(layer), column, Kind.TAGS, Status.GIVEN)
    return corpus.select(np.flatnonzero(statuses == Status.CHECKED)) if checked_only else corpus


def status_layer(layer: str) -> str:
    return f"{layer}_status"
