"""What a format's writer is given."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from chunkstudio.base.arrays import Mask
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.schemes import from_iob2
from chunkstudio.formats.columns.splicing import Original, SentenceWriter, intact_sentences
from chunkstudio.formats.grid import Grid, quoted
from chunkstudio.formats.options import ReadOptions
from chunkstudio.formats.text_files import Document

Reader = Callable[[Document, ReadOptions, Progress], Grid]


@dataclass(frozen=True)
class Draft:
    """A corpus on its way into a format."""

    corpus: Corpus
    file_format: str
    # The scheme that the user asked for. With none, the file's own is kept, and so are strays.
    scheme: str | None = None
    progress: Progress = SILENT

    @cached_property
    def spelled(self) -> Corpus:
        """The corpus with its chunk labels as the file will have them."""
        return _spelled(self.corpus, self.respelling)

    @property
    def respelling(self) -> str | None:
        """The scheme that labels are put into, or None if they are written as they are."""
        own = self.corpus.source.options.get("scheme") if self.corpus.source else None
        return self.scheme or (None if own == "iob2" else own)

    @cached_property
    def source(self) -> tuple[Document, ReadOptions] | None:
        """The file that the corpus came from, if it is of this format and can be spliced."""
        source = self.corpus.source
        if source is None or self.corpus.origins is None or not source.content:
            return None
        options = ReadOptions.of(source)
        own_format = source.format == self.file_format
        return (Document(source.content, options.encoding), options) if own_format else None

    def splice(
        self,
        read: Reader,
        is_break: Callable[[str], bool],
        write_sentence: SentenceWriter,
        rewrite_all: bool = False,
    ) -> str:
        """The source's text, with the sentences that differ from it written anew."""
        assert self.source is not None
        document, options = self.source
        grid = read(document, options, self.progress.part(0, 0.6))
        intact = self._intact(grid, options) & (not rewrite_all)
        original = Original(document, grid, is_break)
        return original.splice(self.spelled, intact, write_sentence, self.progress.part(0.6, 1))

    def sentences(self, columns: Sequence[Column]) -> Iterator[Iterator[tuple[str, ...]]]:
        """For each sentence, its tokens' strings in these columns."""
        for sentence in self.progress.each(range(len(self.corpus))):
            start, stop = self.corpus.bounds(sentence)
            yield zip(*(column.strings(start, stop) for column in columns), strict=True)

    def refuse(
        self, is_unwritable: Callable[[str], object], reason: str, columns: Sequence[Column] = ()
    ) -> None:
        """Raise an error at the first string, of these columns or all, that cannot be written."""
        for column in columns or filled_columns(self.corpus):
            if (wrong := column.where(is_unwritable)).any():
                token = int(wrong.argmax())
                raise ChunkStudioError(
                    f"{quoted(column[token])} in sentence {self.corpus.sentence_of(token) + 1} "
                    f"cannot be written as {self.file_format}: {reason}. Export it as jsonl."
                )

    def _intact(self, grid: Grid, options: ReadOptions) -> Mask:
        original, _ = grid.corpus(options.scheme)
        if self.scheme is None:
            return intact_sentences(self.spelled, _spelled(original, self.respelling))
        if "chunk" in grid.columns:
            original = original.with_column("chunk", grid.columns["chunk"])
        return intact_sentences(self.spelled, original)


def filled_columns(corpus: Corpus) -> list[Column]:
    """The words, and the layers that the corpus has."""
    return [column for column in (corpus.words, corpus.pos, corpus.chunks) if column is not None]


def _spelled(corpus: Corpus, scheme: str | None) -> Corpus:
    if scheme is None or corpus.chunks is None:
        return corpus
    return corpus.with_column("chunk", from_iob2(corpus.chunks, corpus.offsets, scheme))
