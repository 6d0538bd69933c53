"""Reading, writing and corrupting corpora, and corpora as tables."""

import json
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from chunkstudio.api.arguments import SettingValues, name_of, opened, real, settings_of, whole
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import CHUNK
from chunkstudio.formats.options import ReadOptions, WriteOptions
from chunkstudio.tasks.adding_noise import Corruption
from chunkstudio.tasks.files.corpora import (
    CorpusOrPath,
    export_corpus,
    get_dataset,
    open_corpus,
    reading_remarks,
)
from chunkstudio.tasks.files.frames import corpus_frame, frame_corpus

if TYPE_CHECKING:
    from pandas import DataFrame


def read(
    path: Path | str,
    *,
    file_format: str | None = None,
    encoding: str = "utf-8",
    columns: str = "",
    scheme: str | None = None,
    tokenised: bool = False,
    skip_bad: bool = False,
    split_sentences: bool = False,
    offsets: str | None = None,
    label_names: str | Sequence[str] = "",
) -> Corpus:
    """Read a file or a folder, with every layer. Whatever is not given comes from the file.

    A warning tells of any doubt about the reading, and lists the records that were left out.
    """
    options = ReadOptions(
        file_format,
        encoding,
        columns,
        scheme,
        tokenised,
        skip_bad=skip_bad,
        split_sentences=split_sentences,
        offsets=offsets,
        label_names=label_names if isinstance(label_names, str) else json.dumps(list(label_names)),
    )
    corpus = open_corpus(path, options)
    if remarks := reading_remarks(corpus, path):
        warnings.warn("\n".join(remarks), stacklevel=2)
    return corpus


def write(
    corpus: CorpusOrPath,
    path: Path | str,
    *,
    file_format: str | None = None,
    scheme: str | None = None,
    layer: str | None = None,
    layers: Sequence[str] | None = None,
    excel: bool = False,
) -> list[str]:
    """Write a corpus in the format that the extension names. Gives whatever that loses.

    `layer` is written as the only layer of its kind, and `layers` as the only ones at all.
    """
    names = [layers] if isinstance(layers, str) else layers
    options = WriteOptions(file_format, scheme, layers=names, layer=layer, for_excel=excel)
    return export_corpus(opened(corpus), path, options).losses


def dataset(name: str) -> list[Corpus]:
    """The corpora of ``sample``, or of ``conll2000``, ``wsj`` or ``switchboard``.

    The sample is bundled. The others are downloaded unless they are on this computer.
    """
    return get_dataset(name)


def add_noise(
    corpus: CorpusOrPath,
    model: str,
    rate: float,
    *,
    seed: int = 1,
    settings: SettingValues = "",
    layer: str = CHUNK,
    labels: CorpusOrPath | None = None,
) -> Corpus:
    """A copy with noise in one layer. The rate is in percent.

    `labels` is another labelling of the text, for the noises ``real`` and ``confusion``.
    """
    noise = Corruption.typed(
        opened(corpus),
        name_of(model),
        real(rate, "The rate"),
        whole(seed, "The seed"),
        settings_of(settings),
        layer,
        None if labels is None else opened(labels),
    )
    return noise.apply().corpus


def to_frame(corpus: CorpusOrPath) -> "DataFrame":
    """A row for each token: ``sentence`` and ``token``, from 1, ``word``, ``pos`` and ``chunk``.

    Further layers follow under their names. An unlabelled sentence has missing values.
    """
    return corpus_frame(opened(corpus))


def from_frame(frame: "DataFrame", *, name: str = "corpus") -> Corpus:
    """The reverse of `to_frame`. A sentence ends wherever the ``sentence`` column changes."""
    return frame_corpus(frame, name)
