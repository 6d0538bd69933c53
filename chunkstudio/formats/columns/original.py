"""The file that a corpus came from, read again to see what has changed since."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from chunkstudio.base.arrays import Mask
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.layer import Layer
from chunkstudio.formats.assembly import assemble
from chunkstudio.formats.columns.splicing import SentenceWriter, SourceLines, whole_sentences
from chunkstudio.formats.export import Export, Reader, WrittenLayer, spelled
from chunkstudio.formats.layer_columns import LayerColumn
from chunkstudio.formats.options import WORD
from chunkstudio.formats.sources import is_first_release, paired, rereading_options


class Original:
    def __init__(self, export: Export, read: Reader) -> None:
        source = export.corpus.source
        assert source is not None
        options = rereading_options(source)
        self._export = export
        self.file = export.own_file
        self._grid = read(self.file, options, export.progress.part(0, 0.6))
        found = assemble(self._grid, options.scheme)
        self._corpus = found.corpus
        self.token_lines = self._grid.lines
        self.word_place = self._grid.plan.roles[WORD]
        # The columns that were read as layers.
        self.columns = found.columns
        if is_first_release(source):
            self.columns = [replace(column, name=column.alias) for column in found.columns]
        self._layers = dict(zip(self.columns, found.corpus.all_layers, strict=True))
        # By the name of each of the corpus's layers that came from one.
        self.origins = paired(export.corpus, self.columns)
        now = {(layer.name, layer.kind, layer.role) for layer in export.layers}
        self.has_same_layers = now == {(x.name, x.kind, x.alias) for x in self.columns}

    @property
    def needs_no_declaration(self) -> bool:
        """Whether the layers are the file's, which still starts with whatever it says of them."""
        origins = self._export.corpus.origins
        return self.has_same_layers and origins is not None and bool(origins[0] == 0)

    def layer_in(self, column: LayerColumn) -> Layer:
        return self._layers[column]

    def edited(self, layer: WrittenLayer) -> Mask:
        """Which tokens differ from the file, in label or status, in a layer that came from it."""
        corpus = self._export.corpus
        assert corpus.origins is not None
        old = self._layers[self.origins[layer.name]]
        was_labelled = old.labelled.repeat(self._corpus.lengths)[corpus.origins]
        is_same = layer.labels.matches(self._old_labels(layer).take(corpus.origins))
        return np.asarray(~is_same | (layer.labelled.repeat(corpus.lengths) != was_labelled))

    def splice(
        self,
        is_break: Callable[[str], bool],
        write_sentence: SentenceWriter,
        *,
        rewrite_all: bool = False,
        other_line: Callable[[str], str] = str,
    ) -> str:
        """The file's text, with the sentences that differ from it written anew.

        `other_line` gives what to write for a line above a sentence, or between two.
        """
        export = self._export
        has_same_columns = len(self.origins) == len(self.columns) == len(export.layers)
        if has_same_columns and not rewrite_all:
            intact = self._intact()
        else:
            intact = np.zeros(len(export.corpus), dtype=bool)
        lines = SourceLines(self.file, self._grid, is_break)
        if not self.has_same_layers:
            lines.change_surroundings(other_line)
        return lines.splice(export.corpus, intact, write_sentence, export.progress.part(0.6, 1))

    def _intact(self) -> Mask:
        """Which sentences are whole, and have the file's words and labels."""
        corpus = self._export.corpus
        assert corpus.origins is not None
        intact = whole_sentences(corpus, self._corpus.offsets)
        retyped = ~corpus.words.matches(self._corpus.words.take(corpus.origins))
        for changed in (retyped, *map(self.edited, self._export.layers)):
            intact[corpus.sentences_with(changed)] = False
        return intact

    def _old_labels(self, layer: WrittenLayer) -> Column:
        """Unless a scheme is asked for, labels that the file spells oddly are not a change."""
        origin = self.origins[layer.name]
        if self._export.scheme is None or layer.respelling is None:
            old = self._layers[origin]
            labels = spelled(old.column, self._corpus, layer.respelling)
            return self._export.with_gaps(labels, old, self._corpus)
        return next(x for column, x in self._grid.labels.items() if column.place == origin.place)
