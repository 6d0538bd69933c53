"""A corpus to a file in any format: which layers and sentences go in, and what that loses."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.files import STANDARD_OUTPUT, write_files
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import POS, Kind, Layer
from chunkstudio.corpus.schemes import check_scheme
from chunkstudio.formats.bad_records import skipped
from chunkstudio.formats.charsets import encode
from chunkstudio.formats.export import Export, layers_in_order
from chunkstudio.formats.format import Aspect, Format, Written
from chunkstudio.formats.losses import (
    annotation_losses,
    document_losses,
    layer_losses,
    source_losses,
    spelling_losses,
    unlabelled_loss,
)
from chunkstudio.formats.mending import mended
from chunkstudio.formats.options import EXCEL_FORMATS, ROLE_OF_KIND, WriteOptions
from chunkstudio.formats.registry import format_named, format_with_suffix
from chunkstudio.formats.sources import RECORDS, gap_mark, own_formats, paired, source_layers
from chunkstudio.formats.suffixes import check_suffix, plain_suffix
from chunkstudio.formats.text_files import write_file

__all__ = [
    "Output",
    "check_corpus_name",
    "fitting_format",
    "write_corpus",
    "writer_of",
]


@dataclass(frozen=True)
class Output:
    """What writing a corpus to a path comes to."""

    corpus: Corpus
    path: Path | str = STANDARD_OUTPUT
    options: WriteOptions = field(default_factory=WriteOptions)

    @cached_property
    def format(self) -> Format:
        return format_named(self.options.file_format or _output_format(self._chosen, self.path))

    @cached_property
    def held(self) -> Corpus:
        """The corpus with just the layers that are written."""
        corpus, limit = mended(self._chosen, self.format), self.format.layer_limit
        layers = [layer for layer in layers_in_order(corpus) if layer.labelled.any()]
        if Aspect.TAGS not in self.format.holds and not self.format.held_layers:
            layers = [layer for layer in layers if layer.kind is Kind.SPANS]
        if self.format.held_layers:
            names = self.format.held_layers(self._export(replace(corpus, all_layers=tuple(layers))))
            layers = [layer for layer in layers if layer.name in names]
        if limit is not None and len(layers) > limit:
            layers.sort(key=lambda layer: layer.name != self._sole_layer)
            layers = [_whole_pos(corpus, layer) for layer in layers[:limit]]
        kept = {layer.name: layer for layer in layers}
        return replace(corpus, all_layers=tuple(kept[x] for x in corpus.layers if x in kept))

    @cached_property
    def half_done(self) -> list[Layer]:
        """The layers whose unlabelled sentences are left out, as the format cannot say so."""
        source = self.corpus.source
        in_own_records = source and RECORDS in source.options and self._export(self.held).splices
        if (
            self.format.says_unlabelled
            or in_own_records
            or gap_mark(source, self.format.name)
            or (self.format.has_nulls and not self._is_plain)
        ):
            return []
        # UPOS stands in for an XPOS that is missing.
        shown = (_whole_pos(self.held, layer) for layer in self.held.all_layers)
        return [layer for layer in shown if not layer.labelled.all()]

    @property
    def changes_columns(self) -> bool:
        """Whether the layers that are written are not just those that the corpus's file had."""
        columns = source_layers(self.corpus.source)
        return not len(columns) == len(paired(self.held, columns)) == len(self.held.layers)

    def export(self, progress: Progress = SILENT) -> Export:
        corpus = self.held
        if self.half_done:
            labelled = np.logical_and.reduce([layer.labelled for layer in self.half_done])
            if not labelled.any():
                names = " and ".join(layer.name for layer in self.half_done)
                raise ChunkStudioError(
                    f"No sentence is labelled in all of {names}, and {self.format.title} cannot "
                    "say that one is unlabelled. Write fewer layers, or write CoNLL-U."
                )
            corpus = corpus.select(np.flatnonzero(labelled))
        return self._export(corpus, progress)

    def losses(self, progress: Progress = SILENT) -> list[str]:
        """What the written file would lack, each worded to follow "This loses"."""
        return list(self._losses(self.export(progress)))

    def write(self, progress: Progress = SILENT) -> None:
        """Write the whole file or nothing. ``-`` is standard output, and ``.gz`` is gzipped."""
        export = self.export(progress)
        written = render(export)
        if isinstance(written, Mapping):
            write_files(written)
        else:
            content = self._encoded(export, written) if isinstance(written, str) else written
            write_file(self.path, content)

    def _export(self, corpus: Corpus, progress: Progress = SILENT) -> Export:
        scheme = self.options.scheme and check_scheme(self.options.scheme)
        name, path = self.format.name, Path(self.path)
        return Export(
            corpus, name, scheme, progress, self._sole_layer, path, self.options, self._is_plain
        )

    @property
    def _is_plain(self) -> bool:
        nulls = (
            self.options.file_format is None if self.options.nulls is None else self.options.nulls
        )
        return self.format.has_nulls and not nulls

    @property
    def _sole_layer(self) -> str:
        return self.corpus.layer(self.options.layer).name if self.options.layer else ""

    @cached_property
    def _chosen(self) -> Corpus:
        corpus, options = self.corpus, self.options
        layers = list(corpus.all_layers)
        if options.layers is not None:
            wanted = {corpus.layer(name).name for name in options.layers} | {self._sole_layer}
            layers = [layer for layer in layers if layer.name in wanted]
        if options.layer:
            sole = corpus.layer(corpus.layer(options.layer).name)
            role = ROLE_OF_KIND[sole.kind]
            written = replace(corpus.layer(options.layer), alias=role)
            layers = [
                written if x is sole else x for x in layers if x is sole or x.kind != sole.kind
            ]
        return replace(corpus, all_layers=tuple(layers))

    def _losses(self, export: Export) -> Iterator[str]:
        if self.half_done:
            yield unlabelled_loss(self.half_done, len(self.corpus) - len(export.corpus))
        yield from layer_losses(self.corpus, self.held)
        yield from spelling_losses(export, self.format.holds)
        yield from self.format.losses(export) if self.format.losses else ()
        yield from () if export.splices else document_losses(self.corpus, self.format.holds)
        yield from annotation_losses(self.corpus)
        yield from () if export.splices else source_losses(self.corpus)
        if records := len(skipped(self.corpus.source)):
            yield f"the bad records that were left out ({records:,})"

    def _encoded(self, export: Export, text: str) -> bytes:
        """A corpus keeps the encoding of its file in that file's format, and is UTF-8 in others."""
        if self.options.for_excel:
            if export.file_format not in EXCEL_FORMATS or self.options.encoding:
                raise ChunkStudioError("Only CSV and TSV are written for Excel, and only as UTF-8.")
            return encode(text, mark=True)
        if self.options.encoding:
            return encode(text, self.options.encoding)
        source = export.corpus.source
        if source is None or export.file_format not in own_formats(source):
            return encode(text)
        file = export.own_file
        if export.splices and text == file.raw_text:
            return source.content  # Some encodings spell a character in two ways.
        return encode(text, file.fallback_encoding, mark="bom" in source.options)


def write_corpus(
    corpus: Corpus,
    path: Path | str,
    file_format: str | None = None,
    scheme: str | None = None,
    progress: Progress = SILENT,
    encoding: str | None = None,
) -> None:
    """Write every layer that the format holds, with no word of what is lost."""
    Output(corpus, path, WriteOptions(file_format, scheme, encoding)).write(progress)


def writer_of(file_format: str) -> Callable[[Export], Written]:
    if (write := format_named(file_format).write) is None:
        raise ChunkStudioError(f"The format {file_format} can be read but not written.")
    return write


def render(export: Export) -> Written:
    write = writer_of(export.file_format)
    if not len(export.corpus):
        raise ChunkStudioError(f"{export.corpus.name} has no sentences to write.")
    return write(export)


def fitting_format(corpus: Corpus, name: str) -> str:
    """This format if it can be written and has room for the corpus's layers, or else CoNLL."""
    own = format_named(name)
    layers = sum(bool(layer.labelled.any()) for layer in corpus.all_layers)
    has_room = own.layer_limit is None or layers <= own.layer_limit
    return own.name if own.write and has_room else "conll"


def _output_format(corpus: Corpus, path: Path | str) -> str:
    """The format that the extension names, or else the corpus's own if the name suits that."""
    suffix, own = (
        plain_suffix(path),
        format_named(corpus.source.format if corpus.source else "conll"),
    )
    if named := format_with_suffix(suffix):
        # WebAnno's files end in .tsv, as tables do.
        return own.name if own.write and suffix in own.suffixes else named
    check_corpus_name(path)
    is_folder = own.writes_folder and not suffix and str(path) != STANDARD_OUTPUT
    is_one_text = own.is_text and not own.writes_folder
    return fitting_format(corpus, own.name) if is_folder or is_one_text else "conll"


def check_corpus_name(path: Path | str) -> None:
    check_suffix(path, "Name a corpus format, such as .conll, .csv, .xlsx or .jsonl.")


def _whole_pos(corpus: Corpus, layer: Layer) -> Layer:
    """XPOS that is written without UPOS takes what it lacks from there."""
    return corpus.layer(POS) if layer is corpus.find_layer(POS) else layer
