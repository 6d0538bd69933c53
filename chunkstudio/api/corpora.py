"""Reading, writing and corrupting corpora, and corpora as tables."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.formats.assembly import assemble
from chunkstudio.formats.datasets.public import DATASETS, load_dataset
from chunkstudio.formats.datasets.samples import sample_corpora
from chunkstudio.formats.grid import NumberedCells, collect
from chunkstudio.formats.layer_columns import ColumnPlan
from chunkstudio.formats.reading import ReadOptions, read_corpus
from chunkstudio.formats.writing import export_losses, output_format, write_corpus
from chunkstudio.noise.noisy import NoiseSettings
from chunkstudio.noise.registry import apply_noise

if TYPE_CHECKING:
    from pandas import DataFrame

# Wherever a function takes a corpus, it also takes the path of one.
CorpusOrPath = Corpus | Path | str


def as_corpus(given: CorpusOrPath) -> Corpus:
    return given if isinstance(given, Corpus) else read_corpus(given)


def read(
    path: Path | str,
    *,
    file_format: str | None = None,
    encoding: str = "utf-8",
    columns: str = "",
    scheme: str | None = None,
    tokenised: bool = False,
) -> Corpus:
    """Read a file or a folder. Whatever is not given comes from the file."""
    return read_corpus(path, ReadOptions(file_format, encoding, columns, scheme, tokenised))


def write(
    corpus: CorpusOrPath,
    path: Path | str,
    *,
    file_format: str | None = None,
    scheme: str | None = None,
) -> list[str]:
    """Write a corpus in the format that the extension names. Gives whatever that format loses."""
    corpus = as_corpus(corpus)
    losses = export_losses(corpus, file_format or output_format(corpus, path), scheme)
    write_corpus(corpus, path, file_format, scheme)
    return losses


def dataset(name: str) -> list[Corpus]:
    """The corpora of ``sample``, or of ``conll2000``, ``wsj`` or ``switchboard``.

    The sample is bundled. The others are downloaded unless they are on this computer.
    """
    if name.lower() not in (names := ("sample", *DATASETS)):
        raise ChunkStudioError(f"Unknown dataset {name!r}. Choose from {', '.join(names)}.")
    return sample_corpora() if name.lower() == "sample" else load_dataset(name.lower())


def add_noise(
    corpus: CorpusOrPath, model: str, rate: float, *, seed: int = 1, settings: str = ""
) -> Corpus:
    """A noisy copy. The rate is in percent."""
    return apply_noise(as_corpus(corpus), model, rate, seed, NoiseSettings.parse(settings)).corpus


def to_frame(corpus: CorpusOrPath) -> "DataFrame":
    """A row for each token: ``sentence`` and ``token``, from 1, ``word``, ``pos`` and ``chunk``."""
    from pandas import DataFrame

    corpus = as_corpus(corpus)
    sentences = corpus.sentence_numbers()
    positions = np.arange(corpus.token_count) - corpus.offsets[sentences]
    columns = {"word": corpus.words, "pos": corpus.pos, "chunk": corpus.chunks}
    strings = {name: column.strings() for name, column in columns.items() if column is not None}
    return DataFrame({"sentence": sentences + 1, "token": positions + 1, **strings})


def from_frame(frame: "DataFrame", *, name: str = "corpus") -> Corpus:
    """The reverse of `to_frame`. A sentence ends wherever the ``sentence`` column changes."""
    frame = frame.rename(columns=lambda column: str(column).strip().lower())
    for column in ("sentence", "word"):
        if column not in frame:
            raise ChunkStudioError(f"The frame has no column {column!r}.")
    roles = [column for column in ("word", "pos", "chunk") if column in frame]
    used = frame[["sentence", *roles]]
    if used.columns.has_duplicates:
        twice = used.columns[used.columns.duplicated()][0]
        raise ChunkStudioError(f"The frame has the column {twice!r} twice.")
    if (empty := used.isna().any(axis=1)).any():
        raise ChunkStudioError(
            f"Row {empty.idxmax()} has a missing value. If pandas read words such as NA as "
            "missing, give it keep_default_na=False."
        )
    if not len(used):
        raise ChunkStudioError("The frame has no rows.")
    try:
        grid = collect(_rows(used), ColumnPlan.of(*roles))
        grid = grid.checked(lambda text: not text, "is an empty word or tag.")
        return assemble(grid, keep_strays=True).corpus.renamed(name)
    except InputError as error:
        raise ChunkStudioError(f"Row {used.index[error.line or 0]}: {error.cause}") from None


def _rows(frame: "DataFrame") -> Iterator[NumberedCells]:
    """The cells after the first, which names the sentence. A row's position stands for its line."""
    ids = frame["sentence"].tolist()
    columns = (frame[column].astype(str).tolist() for column in frame.columns[1:])
    for position, cells in enumerate(zip(*columns, strict=True)):
        if position and ids[position] != ids[position - 1]:
            yield position, ()
        yield position, cells
