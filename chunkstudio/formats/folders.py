"""The files of a folder, and their corpora joined into one."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from chunkstudio.base.errors import InputError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import CHUNK, NO_TAG, POS, XPOS, layer_title
from chunkstudio.corpus.source import Source
from chunkstudio.formats.export import role_of
from chunkstudio.formats.sources import LAYERS, NOTICE, layers_record, paired, source_layers
from chunkstudio.formats.text_files import naming

_NO_CORPUS = re.compile(r"\.|~\$|(readme|licen[cs]e|copying|changelog)\b|thumbs\.db|desktop\.ini")


def corpus_files(path: Path) -> list[Path]:
    """The file itself, or a folder's files less those that are hidden or only describe it."""
    with naming(path):
        try:
            if not path.is_dir():
                return [path]
            files = [
                file
                for file in path.rglob("*")
                if file.is_file()
                and not any(_NO_CORPUS.match(name.lower()) for name in file.relative_to(path).parts)
            ]
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}.") from None
        if not files:
            raise InputError("the folder has no files to read.")
    # Numbers count as numbers, so that part2 comes before part10.
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(20), str(file)))


def joined(corpora: Sequence[Corpus], files: Sequence[Path]) -> tuple[Corpus, Source]:
    """One corpus with the layers that every file has, and what the files had besides."""
    for role in (CHUNK, POS):
        present = [corpus.find_layer(role) is not None for corpus in corpora]
        if any(present) and not all(present):
            holder = files[present.index(True)].name
            cause = f"has no {layer_title(role)} layer, though {holder} has one."
            raise InputError(cause, files[present.index(False)])
    corpora = _named_alike(corpora)
    whole = _with_distinct_document_ids(Corpus.concatenate(corpora))
    # By name, with the first file that has it.
    dropped = {
        layer.name: file
        for corpus, file in reversed(list(zip(corpora, files, strict=True)))
        for layer in corpus.all_layers
        if not role_of(corpus, layer) and whole.find_layer(layer.name) is None
    }
    sources = [corpus.source for corpus in corpora if corpus.source]
    extras = [extra for source in sources for extra in source.extras]
    extras += (f"the {name} layer" for name in dropped)
    notices = [
        f"{file.name} has a {name} layer, which is not read as not every file has."
        for name, file in dropped.items()
    ]
    notices += (
        f"{file.name}: {source.options[NOTICE]}"
        for file, source in zip(files, sources, strict=True)
        if NOTICE in source.options
    )
    origins = paired(whole, source_layers(sources[0]))
    layers = layers_record(replace(column, name=name) for name, column in origins.items())
    options = {**sources[0].options, LAYERS: layers} | ({NOTICE: notices[0]} if notices else {})
    return whole, Source(sources[0].format, b"", options, tuple(dict.fromkeys(extras)))


def _named_alike(corpora: Sequence[Corpus]) -> list[Corpus]:
    """A short file's labels may suggest other names than the same columns do in the rest.

    Files with the same columns take the names of the one among them that has the most labels.
    """
    shapes = [
        tuple((x.column, x.kind, x.alias) for x in source_layers(corpus.source))
        for corpus in corpora
    ]
    richest = sorted(
        zip(shapes, corpora, strict=True),
        key=lambda pair: sum(len(layer.label_set) for layer in pair[1].all_layers),
    )
    models = dict(richest)
    return [_named_like(models[shape], each) for shape, each in zip(shapes, corpora, strict=True)]


def _named_like(model: Corpus, corpus: Corpus) -> Corpus:
    # Under the name xpos, tags that are missing would be filled from upos.
    has_gaps = corpus.pos is not None and NO_TAG in corpus.pos.vocabulary
    if corpus.layers == model.layers or (has_gaps and XPOS in model.layers):
        return corpus
    pairs = zip(corpus.all_layers, model.all_layers, strict=True)
    return replace(
        corpus, all_layers=tuple(replace(x, name=y.name, alias=y.alias) for x, y in pairs)
    )


def _with_distinct_document_ids(corpus: Corpus) -> Corpus:
    """An id that several files use gets its file's name before it."""
    homes = {(each.id, each.metadata.get("file")) for each in corpus.documents}
    uses = Counter(name for name, _ in homes)
    documents = (
        replace(each, id=f"{each.metadata['file']}#{each.id}")
        if uses[each.id] > 1 and "file" in each.metadata
        else each
        for each in corpus.documents
    )
    return replace(corpus, documents=tuple(documents))
