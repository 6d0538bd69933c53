"""What a format's writer is given."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from chunkstudio.base.arrays import Mask
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.files import STANDARD_OUTPUT
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import ALIAS_KINDS, CHUNK, POS, Kind, Layer
from chunkstudio.corpus.schemes import from_iob2
from chunkstudio.corpus.source import NEW_TOKEN
from chunkstudio.formats.annotator_columns import GAP
from chunkstudio.formats.assembly import assemble
from chunkstudio.formats.grid import Grid, quoted
from chunkstudio.formats.layer_columns import ColumnPlan, LayerColumn
from chunkstudio.formats.layer_names import USUAL_KINDS
from chunkstudio.formats.options import ColumnChoice, ReadOptions, WriteOptions
from chunkstudio.formats.sources import RECORDS, gap_mark, own_formats, paired, source_layers
from chunkstudio.formats.text_files import InputFile

Reader = Callable[[InputFile, ReadOptions, Progress], Grid]


@dataclass(frozen=True, eq=False)
class WrittenLayer:
    """A layer with its labels as the file will have them."""

    name: str
    kind: Kind
    # `POS` or `CHUNK`, if that name means this layer. Older programs look for it under that name.
    role: str
    labels: Column
    # Which sentences are labelled.
    labelled: Mask
    # The scheme that its labels were put into, or None if they are written as they are.
    respelling: str | None
    # Whether it stands where the first release put it, with nothing added to say its name.
    is_plain: bool

    def choice(self, column: str) -> ColumnChoice:
        """What a file must say of the column that has this layer, for it to be read as such."""
        return ColumnChoice(column, self.role, self.name, self.kind)


@dataclass(frozen=True)
class Export:
    """A corpus on its way into a format, with just the layers and sentences to be written."""

    corpus: Corpus
    file_format: str
    # The scheme that the user asked for. With none, each layer keeps its own, and so do strays.
    scheme: str | None = None
    progress: Progress = SILENT
    # A layer that was asked for as the only one of its kind, for tools that take no names.
    sole_layer: str = ""
    path: Path = Path(STANDARD_OUTPUT)
    options: WriteOptions = field(default_factory=WriteOptions)
    # Whether to write the format's own plain shape, even for a corpus that came in that format.
    afresh: bool = False

    @cached_property
    def layers(self) -> list[WrittenLayer]:
        """Those that ``pos`` and ``chunk`` mean come first."""
        origins = paired(self.corpus, source_layers(self.corpus.source))
        return [self._written(x, origins.get(x.name)) for x in layers_in_order(self.corpus)]

    @property
    def columns(self) -> list[Column]:
        """The words, and each layer's labels."""
        return [self.corpus.words, *(layer.labels for layer in self.layers)]

    @property
    def is_plain(self) -> bool:
        return all(layer.is_plain for layer in self.layers)

    @cached_property
    def titled_layers(self) -> list[tuple[str, WrittenLayer]]:
        """For formats with headers or keys: each layer with its role, if any, or else its name.

        XPOS beside UPOS comes under both, since ``pos`` fills its gaps and does not say its name.
        """
        titled = [(layer.role or layer.name, layer) for layer in self.layers]
        if (xpos := self._xpos_beside_upos()) is None:
            return titled
        pos = self.corpus.layer(POS)
        either = replace(xpos, name=POS, labels=pos.column, labelled=pos.labelled)
        return [(POS, either), *titled[1:], (xpos.name, replace(xpos, role=""))]

    @cached_property
    def splices(self) -> bool:
        """Whether the corpus has the file that it came from, and that is of this format."""
        source, origins = self.corpus.source, self.corpus.origins
        if source is None or origins is None or not source.content or self.afresh:
            return False
        if RECORDS in source.options and (np.diff(origins[origins != NEW_TOKEN]) < 0).any():
            return False  # Records are revised where they stand.
        return self.file_format in own_formats(source)

    @property
    def own_file(self) -> InputFile:
        """The file that the corpus came from, for a writer that `splices`."""
        source = self.corpus.source
        assert source is not None
        return InputFile(source.content, source.options.get("encoding", "utf-8"))

    def sentences(self, columns: Sequence[Column]) -> Iterator[Iterator[tuple[str, ...]]]:
        """For each sentence, its tokens' strings in these columns."""
        for sentence in self.progress.each(range(len(self.corpus))):
            start, stop = self.corpus.bounds(sentence)
            yield zip(*(column.strings(start, stop) for column in columns), strict=True)

    def refuse(
        self, is_unwritable: Callable[[str], object], reason: str, columns: Sequence[Column] = ()
    ) -> None:
        """Raise an error at the first string, of these columns or all, that cannot be written."""
        for column in columns or self.columns:
            if (wrong := column.where(is_unwritable)).any():
                token = int(wrong.argmax())
                raise ChunkStudioError(
                    f"{quoted(column[token])} in sentence {self.corpus.sentence_of(token) + 1} "
                    f"cannot be written as {self.file_format}: {reason}. Export it as jsonl."
                )

    def misread(self, plan: ColumnPlan, written: Mapping[int, WrittenLayer]) -> set[str]:
        """The names of the layers written at these places that this plan would not give back."""
        names = {layer.name for layer in written.values()}
        labels = {each: written[each.place].labels for each in plan.layers if each.place in written}
        lines = np.zeros(self.corpus.token_count, dtype=np.int32)
        try:
            found = assemble(Grid(plan, self.corpus.words, labels, self.corpus.offsets, lines))
        except ChunkStudioError:
            return names
        roles = {layer.name: layer.role for layer in self.layers}
        right = {
            layer.name
            for column in found.columns
            if (layer := written[column.place]).name == column.name
            and layer.kind is column.kind
            and roles.get(layer.name) in ("", column.alias)
        }
        return (names & roles.keys()) - right

    def with_gaps(self, labels: Column, layer: Layer, corpus: Corpus) -> Column:
        """The labels of a layer of `corpus`, with any mark that the file has for unlabelled."""
        mark = gap_mark(self.corpus.source, self.file_format)
        if not mark or layer.labelled.all():
            return labels
        # Only beside other annotators' columns is anything else read as a gap.
        mark = mark if len(self.corpus.layers_of(layer.kind)) > 1 else GAP
        return labels.with_strings(np.repeat(~layer.labelled, corpus.lengths), [mark])

    def _xpos_beside_upos(self) -> WrittenLayer | None:
        has_upos = any(layer.name == "upos" for layer in self.layers)
        return next(
            (x for x in self.layers if has_upos and (x.name, x.role) == ("xpos", POS)), None
        )

    def _written(self, layer: Layer, origin: LayerColumn | None) -> WrittenLayer:
        role, source = role_of(self.corpus, layer), self.corpus.source
        respelling = None
        if layer.kind is Kind.SPANS:
            files_own = source.options.get("scheme") if source and role == CHUNK else None
            own = origin.scheme if origin else files_own
            # In the file's own lines, the other columns stay as they are.
            asked = None if self.splices and origin and role != CHUNK else self.scheme
            respelling = asked or (None if own == "iob2" else own)
        labels = self.with_gaps(spelled(layer.column, self.corpus, respelling), layer, self.corpus)
        is_usual = USUAL_KINDS.get(layer.name) is layer.kind
        is_plain = bool(role) and (
            is_usual or layer.name in (self.sole_layer, origin and origin.name)
        )
        return WrittenLayer(
            layer.name, layer.kind, role, labels, layer.labelled, respelling, is_plain
        )


def role_of(corpus: Corpus, layer: Layer) -> str:
    return next((role for role in ALIAS_KINDS if corpus.find_layer(role) is layer), "")


def layers_in_order(corpus: Corpus) -> list[Layer]:
    """As files have them: ``pos``, ``chunk``, then the rest."""
    ranks = [POS, CHUNK, ""]
    return sorted(corpus.all_layers, key=lambda layer: ranks.index(role_of(corpus, layer)))


def spelled(labels: Column, corpus: Corpus, scheme: str | None) -> Column:
    return labels if scheme is None else from_iob2(labels, corpus.offsets, scheme)
