"""Opening, exporting and converting corpora, and getting those that are bundled or public."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.base.files import check_writable
from chunkstudio.base.plurals import counted
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus, Sentence
from chunkstudio.corpus.layer import Status, layer_title
from chunkstudio.formats.bad_records import skipped
from chunkstudio.formats.charsets import encode
from chunkstudio.formats.datasets.public import DATASETS, load_dataset
from chunkstudio.formats.datasets.samples import sample_corpora
from chunkstudio.formats.folders.files import corpus_files
from chunkstudio.formats.options import DEFAULT_OPTIONS, ReadOptions, WriteOptions
from chunkstudio.formats.reading import read_corpus
from chunkstudio.formats.registry import format_named, format_with_suffix
from chunkstudio.formats.sources import ADVICE, OFFSETS, SPLIT, WHOLE_RECORDS, reading_notice
from chunkstudio.formats.suffixes import check_suffix, plain_suffix
from chunkstudio.formats.writing import Output, check_corpus_name, writer_of

# Wherever a task takes a corpus from a program, it also takes the path of one.
CorpusOrPath = Corpus | Path | str

SAMPLE = "sample"
# In tokens. Few real sentences are longer.
_LONG_SENTENCE = 80


class Exported(NamedTuple):
    file_format: str
    # Each is worded to follow "This loses".
    losses: list[str]
    # What the user should know of how a converted file was read.
    remarks: Sequence[str] = ()


def open_corpus(
    given: CorpusOrPath, options: ReadOptions = DEFAULT_OPTIONS, progress: Progress = SILENT
) -> Corpus:
    """The corpus in a file or a folder, or the corpus itself, or one of a list of its sentences."""
    if isinstance(given, Corpus):
        return given
    if isinstance(given, PathLike | str):
        return read_corpus(given, options, progress)
    if isinstance(given, Sentence):
        return Corpus.from_sentences([given])
    if isinstance(given, list | tuple) and given and all(isinstance(x, Sentence) for x in given):
        return Corpus.from_sentences(given)
    raise ChunkStudioError(
        f"Give one Corpus or its path, not a {type(given).__name__}. cs.Corpus.from_sentences, "
        "cs.Corpus.concatenate and cs.from_frame make one."
    )


def skipped_records(corpus: Corpus, within: Path | None = None) -> list[str]:
    """Each record that was left out, as ``FILE:LINE: cause``, or by its place `within` a path."""

    def placed(fault: InputError) -> InputError:
        if within is None or not Path(fault.path or "").is_relative_to(within):
            return fault
        name = Path(fault.path or "").relative_to(within)
        return fault.at(name if name.parts else None, fault.line)

    return [placed(fault).plain_message for fault in skipped(corpus.source)]


def has_long_records(corpus: Corpus) -> bool:
    """Whether its records, each read as one sentence, would be better cut into several."""
    how = corpus.source.options if corpus.source else {}
    if SPLIT in how or WHOLE_RECORDS not in how:
        return False
    return bool(np.quantile(corpus.lengths, 0.9) > _LONG_SENTENCE)


def reading_remarks(corpus: Corpus, path: Path | str) -> list[str]:
    """What the user should know of how a file was read, with every record that was left out."""
    remarks = []
    if corpus.source and (notice := reading_notice(corpus)):
        remarks.append(str(InputError(notice, path, option=corpus.source.options.get(ADVICE, ""))))
    if records := skipped_records(corpus):
        count = counted(len(records), "bad record")
        remarks += [f"{path}: left out {count}:", *(f"  {each}" for each in records)]
    return remarks


def export_corpus(
    corpus: Corpus, target: Path | str, options: WriteOptions, progress: Progress = SILENT
) -> Exported:
    output = Output(corpus, target, options)
    losses = output.losses(progress.quiet())
    output.write(progress)
    return Exported(output.format.name, losses)


def convert_file(
    source: Path,
    target: Path,
    reading: ReadOptions,
    writing: WriteOptions,
    progress: Progress = SILENT,
) -> Exported:
    """A file may be converted in place, unless it is the only copy of what would be lost."""
    check_export(target, writing, [None if source.is_file() else source])
    corpus = read_corpus(source, reading, progress.part(0, 0.5))
    if corpus.source and OFFSETS not in corpus.source.options:
        # The input has none that the option could mean.
        writing = replace(writing, offsets=reading.offsets)
    output = Output(corpus, target, writing)
    losses = output.losses(progress.quiet())
    if losses and not _only_tokenises(output):
        _check_spares(target, [source], output.format.writes_folder)
    output.write(progress.part(0.5, 1))
    return Exported(output.format.name, losses, reading_remarks(corpus, source))


def check_export(target: Path, options: WriteOptions, inputs: Iterable[Path | None]) -> None:
    """Fail before the work, if these options or the target would make it vain."""
    if named := options.file_format or format_with_suffix(plain_suffix(target)):
        writer_of(named)
    else:
        check_corpus_name(target)
    encode("", options.encoding or "utf-8")
    _check_spares(target, inputs, not named or format_named(named).writes_folder)


def _check_spares(target: Path, inputs: Iterable[Path | None], may_be_folder: bool) -> None:
    if not (may_be_folder and target.is_dir()):
        check_output(target, inputs)
    elif any(
        each and target.resolve() in (each.resolve(), each.resolve().parent) for each in inputs
    ):
        raise ChunkStudioError(f"{target} holds one of the inputs. Give the output another name.")


def export_every_sentence(corpus: Corpus, target: Path, options: WriteOptions) -> Exported:
    """A sentence that the format cannot call unlabelled is written blank, and not left out."""
    remarks = []
    for each in Output(corpus, target, options).half_done:
        layer = corpus.layer(each.name)
        statuses = np.where(layer.labelled, layer.statuses, np.uint8(Status.GIVEN))
        corpus = corpus.with_layer(replace(layer, statuses=statuses))
        remarks.append(
            f"The sentences that are unlabelled in {layer_title(layer.name)} "
            f"({np.count_nonzero(~layer.labelled):,}) are written as {layer.kind.blank}, since "
            "this format cannot say that nobody labelled them."
        )
    return export_corpus(corpus, target, options)._replace(remarks=remarks)


def check_output(path: Path, inputs: Iterable[Path | None]) -> None:
    """A folder that is read stands for each of its files."""
    check_writable(path, [file for each in inputs if each for file in corpus_files(each)])


def check_table(path: Path, inputs: Iterable[Path | None]) -> None:
    check_suffix(path, "A table's name ends in .csv, .tsv or .xlsx.", (".json", ".jsonl"))
    check_output(path, inputs)


def get_dataset(name: str, progress: Progress = SILENT) -> list[Corpus]:
    """The bundled sample, or a public dataset, which is downloaded unless it is at hand."""
    if name.lower() not in (names := (SAMPLE, *DATASETS)):
        raise ChunkStudioError(f"Unknown dataset {name!r}. Choose from {', '.join(names)}.")
    return sample_corpora() if name.lower() == SAMPLE else load_dataset(name.lower(), progress)


def _only_tokenises(output: Output) -> bool:
    """Raw text loses its spacing when it is written as text, which is why anyone does that."""
    source = output.corpus.source
    return source is not None and source.format == output.format.name == "text"
