"""Who labelled what, in corpora that hold one annotator's work each or several people's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from chunkstudio.annotation.merging.letters import Letters
from chunkstudio.annotation.merging.work_ids import WORK_ID_AT_END, id_of, is_work_id
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.document import Document
from chunkstudio.corpus.layer import Layer
from chunkstudio.formats.records.shapes import Group
from chunkstudio.formats.roles import plain_name
from chunkstudio.formats.sentence_facts import ANNOTATOR_NAMES, About, sentence_facts
from chunkstudio.formats.sources import GAP_MARK, source_layers
from chunkstudio.formats.standoff.span_groups import overflow_base

_NO_DOCUMENT = Document("")
_NUMBER_IN_FILE = re.compile(r"#[^/]*$")


@dataclass(frozen=True, eq=False)
class Annotator:
    name: str
    corpus: Corpus
    layer: Layer
    # For each sentence: its own id, or its document's, or nothing.
    ids: Sequence[str]


class _Naming(NamedTuple):
    """For each sentence: who labelled it, and its id."""

    people: Sequence[str]
    ids: Sequence[str]


def sentence_ids(corpus: Corpus) -> list[str]:
    """A sentence's own id comes before its document's, unless that was handed out."""
    pairs = zip(sentence_facts(corpus, About.ID), map(id_of, _documents(corpus)), strict=True)
    return [shared if is_work_id(shared) else own or shared for own, shared in pairs]


def kindred_layers(corpus: Corpus, layer: Layer) -> list[Layer]:
    """The layer, and the corpus's others that label the same thing, in their order."""
    uses = {x.name: x.label_counts() for x in corpus.layers_of(layer.kind) if x.labelled.any()}
    known = {*layer.label_counts()} or set().union(*uses.values())
    # Its own labels may be few, so those of the layers that share them count too.
    known = known.union(*(own for own in uses.values() if _is_much_among(own, known)))
    names = {layer.name, *(name for name, own in uses.items() if _is_much_among(own, known))}
    return [each for each in corpus.all_layers if each.name in names]


def holds_overlaps(corpus: Corpus, layer: Layer) -> bool:
    """Whether the layer has just the spans of a text that overlap those of another layer."""
    return corpus.extents is not None and overflow_base(layer.name, corpus.layers) is not None


def has_named_annotators(corpus: Corpus) -> bool:
    """Whether its file gave each annotator a layer, by their names or by gaps in their columns."""
    has_gaps = corpus.source is not None and GAP_MARK in corpus.source.options
    return has_gaps or any(Group.parse(x.column).annotator for x in source_layers(corpus.source))


def people_in(corpus: Corpus, layer: Layer, *, by_path: bool) -> list[Annotator]:
    """The annotators of one layer whose records, rows or files say who they are, if several."""
    namings = [_Naming(sentence_facts(corpus, About.ANNOTATOR), ids := sentence_ids(corpus))]
    namings.append(_Naming(list(map(_annotator_of, _documents(corpus))), ids))
    namings += _path_namings(corpus, ids) if by_path else ()
    if not (namings := [x for x in namings if all(x.people) and len(set(x.people)) > 1]):
        return []
    texts = Letters.of(corpus).texts
    # The one that tells most copies of a text apart.
    best = max(namings, key=lambda each: len(set(zip(texts, each.people, strict=True))))
    sentences: dict[str, list[int]] = {}
    for number, name in enumerate(best.people):
        sentences.setdefault(name, []).append(number)
    whole, people = replace(corpus, source=None, origins=None), []
    for name, own in sentences.items():
        part = whole.select(np.array(own))
        people.append(Annotator(name, part, part.layer(layer.name), [best.ids[at] for at in own]))
    return people


def _path_namings(corpus: Corpus, ids: Sequence[str]) -> list[_Naming]:
    """In a folder: alice.conll, INCEpTION's news.txt/alice.tsv, or alice/news.ann."""
    files = (str(each.metadata.get("file", each.id)) for each in _documents(corpus))
    paths = [PurePosixPath(_NUMBER_IN_FILE.sub("", each)) for each in files]
    is_folder = corpus.source is not None and not corpus.source.content
    if not all(each.parent.name or (is_folder and each.suffix) for each in set(paths)):
        return []
    stems, folders = [each.stem for each in paths], [each.parent.name for each in paths]
    handed = [WORK_ID_AT_END.search(each) for each in ids]
    return [
        _Naming(people, [x[0] if x else own for x, own in zip(handed, documents, strict=True)])
        for people, documents in ((stems, folders), (folders, stems))
        if not any(map(is_work_id, set(people)))
    ]


def _annotator_of(document: Document) -> str:
    named = (x for key, x in document.metadata.items() if plain_name(key) in ANNOTATOR_NAMES)
    return str(next(named, ""))


def _documents(corpus: Corpus) -> list[Document]:
    # NO_DOCUMENT is -1.
    documents = (*corpus.documents, _NO_DOCUMENT)
    return [documents[place] for place in corpus.info.documents.tolist()]


def _is_much_among(uses: dict[str, int], labels: set[str]) -> bool:
    return 4 * sum(count for name, count in uses.items() if name in labels) >= sum(uses.values())
