"""Files whose last two columns are the gold and the predicted label: conlleval's input."""

from pathlib import Path

from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import SILENT
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.schemes import to_iob2
from chunkstudio.formats.columns.conll import Layout, without_document_marks
from chunkstudio.formats.columns.conll_writer import columns_as_text
from chunkstudio.formats.draft import Draft, filled_columns
from chunkstudio.formats.grid import Grid, collect
from chunkstudio.formats.options import DEFAULT_OPTIONS, ReadOptions
from chunkstudio.formats.reading import read_corpus
from chunkstudio.formats.roles import guess_roles, holds_chunks, looks_like_tags
from chunkstudio.formats.text_files import Document, encode, naming, read_document, write_file

# To conlleval, a row that starts with this ends a sentence.
_BOUNDARY = "-X-"


def read_predictions(
    path: Path | str, encoding: str = "utf-8", *, count_document_marks: bool = True
) -> tuple[Corpus, Column]:
    """The corpus with its gold labels, and the predicted labels.

    Gold is the chunk layer, or the POS layer where both columns hold tags and not chunk labels.
    conlleval counts a ``-DOCSTART-`` row as a token, which a corpus that is read as such lacks.
    """
    with naming(path):
        document = read_document(path, encoding)
        if not document.text.strip():
            raise InputError("the file is empty.")
        layout = Layout.of(document)
        layer = _scored_layer(layout)
        places = {"gold": layout.width - 2, "predicted": layout.width - 1}
        places |= guess_roles(layout.sample[:-2])
        rows = layout.rows(document, SILENT, set())
        rows = rows if count_document_marks else without_document_marks(rows, set())
        grid = collect(((n, () if row and row[0] == _BOUNDARY else row) for n, row in rows), places)
        gold, predicted = (
            _as_iob2(grid, role) if layer == "chunk" else grid.columns[role]
            for role in ("gold", "predicted")
        )
    corpus = Corpus.of(grid.columns["word"], grid.offsets)
    if "pos" in grid.columns:
        corpus = corpus.with_column("pos", grid.columns["pos"])
    return corpus.with_column(layer, gold).renamed(Path(path).name), predicted


def read_system_output(
    path: Path | str, options: ReadOptions = DEFAULT_OPTIONS
) -> tuple[Corpus, Column]:
    """conlleval's input as `read_predictions` gives it, or any corpus apart from its chunks."""
    corpus = read_corpus(path, options)
    if corpus.source is not None and corpus.source.format == "conll" and not options.columns:
        layout = Layout.of(Document(corpus.source.content, options.encoding))
        if layout.label_places[-2:] == (layout.width - 2, layout.width - 1):
            return read_predictions(path, options.encoding, count_document_marks=False)
    return corpus.without_layer("chunk"), corpus.column("chunk")


def write_predictions(
    corpus: Corpus, layer: str, predicted: Column, path: Path | str, encoding: str | None = None
) -> None:
    """The words, the other layer if there is one, the gold labels and the predicted ones."""
    columns = [*filled_columns(corpus.without_layer(layer)), corpus.column(layer), predicted]
    write_file(path, encode(columns_as_text(Draft(corpus, "conll"), columns), encoding or "utf-8"))


def _scored_layer(layout: Layout) -> str:
    last_two = layout.sample[-2:]
    chunks = [holds_chunks(cells) for cells in last_two]
    if chunks == [True, True]:
        return "chunk"
    if layout.width > 2 and not any(chunks) and all(map(looks_like_tags, last_two)):
        return "pos"
    found = "only one column of chunk labels" if any(chunks) else "no columns of labels"
    raise InputError(
        "the last two columns should be the gold and the predicted label, with spaces or tabs "
        f"between them, but the file ends in {found}."
    )


def _as_iob2(grid: Grid, role: str) -> Column:
    """IOB1 stays as it is: it has the same chunks, and conlleval's accuracy compares it so."""
    scheme = grid.checked_scheme(role)
    return to_iob2(grid.columns[role], grid.offsets, "iob2" if scheme == "iob1" else scheme)
