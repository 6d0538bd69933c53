"""One corpus from the files of a folder. A file that cannot be read is a bad record."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import CHUNK, POS, Kind, layer_title
from chunkstudio.corpus.sentence_info import SentenceInfo
from chunkstudio.corpus.source import Source
from chunkstudio.formats.bad_records import check_bad_records, skipped_record
from chunkstudio.formats.documents import with_files_as_documents
from chunkstudio.formats.export import role_of
from chunkstudio.formats.folders import layers as folder_layers
from chunkstudio.formats.folders.batches import Batch, batches_of
from chunkstudio.formats.layer_columns import LayerColumn
from chunkstudio.formats.options import ReadOptions
from chunkstudio.formats.parsing import ParsedFile, parse_file
from chunkstudio.formats.sources import NOTICE, paired
from chunkstudio.formats.text_files import check_size, load_file, naming


def read_folder(
    folder: Path, paths: Sequence[Path], options: ReadOptions, progress: Progress
) -> tuple[Corpus, Source]:
    """The corpus has the layers that every file has, and the source says what they had besides."""
    batches, bad = _sound_batches(folder, paths, options, progress)
    batches = folder_layers.filled(folder_layers.named_alike(batches))
    # The layers of the whole are those that its first sentences have in common.
    common = Corpus.concatenate([each.corpus.select([0]) for each in batches])
    names = [layer.name for layer in common.layers_of(Kind.SPANS)]
    schemes = {name: folder_layers.common_scheme(batches, name) for name in names}
    for name, scheme in schemes.items():
        batches = [folder_layers.in_scheme(each, name, scheme) for each in batches]
    whole = _joined(batches, ["/".join(path.parts[len(folder.parts) :]) for path in paths])

    dropped = _dropped_layers(batches, whole)
    by_place = {at: (file, each) for each in batches for at, file in each.files.items()}
    files = [by_place[place] for place in sorted(by_place)]
    notices = [
        *(
            f"{path.name} has a {name} layer, which is not read as not every file has."
            for name, path in dropped.items()
        ),
        *(folder_layers.scheme_notice(batches, *each) for each in schemes.items()),
        _rivals_notice([file for file, _ in files], folder),
        _files_notice(files),
    ]
    extras = [extra for file, batch in files for extra in file.extras(batch.found)]
    extras += (f"the {name} layer" for name in dropped)
    first = batches[0].first
    how = first.source_options(_columns(batches, whole, schemes), options) | skipped_record(bad)
    if notice := " ".join(filter(None, notices)):
        how[NOTICE] = notice
    return whole, Source(first.format.name, b"", how, tuple(dict.fromkeys(extras)))


def _sound_batches(
    folder: Path, paths: Sequence[Path], options: ReadOptions, progress: Progress
) -> tuple[list[Batch], list[InputError]]:
    """The files that can be read, and why each other file or record cannot."""
    parsed, unread = _parsed(folder, paths, options, progress)
    outcomes = list(batches_of(parsed, options, progress))
    batches = _with_types_as_spans([x for x in outcomes if isinstance(x, Batch)], options, progress)
    unread += (each for each in outcomes if isinstance(each, InputError))
    for role in (CHUNK, POS):
        holder = next((each for each in batches if each.corpus.find_layer(role)), None)
        if holder is not None:
            cause = f"has no {layer_title(role)} layer, though {holder.path.name} has one."
            lacking = {x for x in batches if not (x.may_lack_layers or x.corpus.find_layer(role))}
            unread += (InputError(cause, file.path) for x in lacking for file in x.files.values())
            batches = [each for each in batches if each not in lacking]
    if options.skip_bad and batches:
        unread = [InputError(f"{x.cause} The file is left out.", x.path, x.line) for x in unread]
    records = (fault for x in batches for file in x.files.values() for fault in file.bad_records)
    places = {path: place for place, path in enumerate(paths)}
    bad = sorted([*unread, *records], key=lambda fault: places.get(Path(fault.path or ""), 0))
    if not batches:
        raise bad[0]
    check_bad_records(bad, options)
    return sorted(batches, key=lambda each: min(each.files)), bad


def _parsed(
    folder: Path, paths: Sequence[Path], options: ReadOptions, progress: Progress
) -> tuple[dict[int, ParsedFile], list[InputError]]:
    parsed, unread, size = {}, [], 0
    for place, path in enumerate(paths):
        part = progress.part(place / len(paths), (place + 1) / len(paths))
        try:
            with naming(path):
                file = load_file(path, options.encoding, part)
                size += len(file.content)
                check_size(size)
                parsed[place] = parse_file(file, path, options, part)
        except InputError as fault:
            with naming(folder):
                check_size(size)
            unread.append(fault)
    return parsed, unread


def _with_types_as_spans(
    batches: Sequence[Batch], options: ReadOptions, progress: Progress
) -> list[Batch]:
    """In a short file, labels of IO such as LOC pass for POS tags. Other files show them up."""
    models = [x for x in batches if any(c.alias == CHUNK and c.scheme == "io" for c in x.columns)]
    if not models or options.columns or "columns" not in models[0].first.grid.options:
        return list(batches)
    types = {name for each in models for name in each.corpus.layer(CHUNK).label_set.names}
    alike = replace(options, columns=models[0].first.grid.options["columns"], scheme="io")

    def read_again(batch: Batch) -> Iterator[Batch]:
        for place, file in batch.files.items():
            again = parse_file(load_file(file.path, options.encoding), file.path, alike, progress)
            again, found = again.assembled(alike)
            yield Batch({place: again}, found)

    settled = []
    for batch in batches:
        parts = [batch]
        if batch.first.format is models[0].first.format and batch.corpus.chunks is None:
            with suppress(InputError):
                again = list(read_again(batch))
                layers = [each.corpus.find_layer(CHUNK) for each in again]
                parts = again if all(x and types >= {*x.label_set.names} for x in layers) else parts
        settled += parts
    return settled


def _joined(batches: Sequence[Batch], file_names: Sequence[str]) -> Corpus:
    homes = np.concatenate([each.homes for each in batches])
    order = homes.argsort(kind="stable")
    whole = Corpus.concatenate([each.corpus for each in batches]).select(order)
    info = replace(SentenceInfo.plain(len(whole)), documents=whole.info.documents)
    return with_files_as_documents(replace(whole, info=info), homes[order], file_names)


def _dropped_layers(batches: Sequence[Batch], whole: Corpus) -> dict[str, Path]:
    """By name, with the first file that has it."""
    dropped: dict[str, Path] = {}
    for batch in batches:
        for column, layer in zip(batch.columns, batch.corpus.all_layers, strict=False):
            if not role_of(batch.corpus, layer) and whole.find_layer(column.name) is None:
                dropped.setdefault(column.name, batch.path)
    return dropped


def _columns(batches: Sequence[Batch], whole: Corpus, schemes: dict[str, str]) -> list[LayerColumn]:
    """For each layer, its column in the first file that has one, with the folder's scheme."""
    origins: dict[str, LayerColumn] = {}
    for batch in batches:
        if len(origins) < len(whole.layers):
            origins = paired(whole, batch.columns) | origins
    return [
        replace(origins[name], name=name, scheme=schemes.get(name, ""))
        for name in whole.layers
        if name in origins
    ]


def _rivals_notice(files: Sequence[ParsedFile], folder: Path) -> str:
    """INCEpTION exports a text once for each annotator, into a folder of the text's name."""
    seen: dict[Hashable, ParsedFile] = {}
    for file in files:
        words = file.grid.words
        first = seen.setdefault((file.path.parent, words.vocabulary, words.ids.tobytes()), file)
        if first is not file and [*first.grid.labels.values()] != [*file.grid.labels.values()]:
            return (
                f"{first.path.relative_to(folder).as_posix()} and {file.path.name} label the same "
                "words differently, and both are read. To make one layer of them, use Merge."
            )
    return ""


def _files_notice(files: Sequence[tuple[ParsedFile, Batch]]) -> str:
    """What there is to tell of the first file, and of how many more there is something."""
    told = [f"{file.path.name}: {text}" for file, x in files if (text := file.notice(x.found))]
    others = len(told) - 1
    also = f" {others:,} more {'file has' if others == 1 else 'files have'} a notice."
    return "".join(told[:1]) + also * (others > 0)
