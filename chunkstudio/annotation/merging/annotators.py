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
from chunkstudio.corpus.layer import Kind, Layer
from chunkstudio.formats.layer_names import span_name
from chunkstudio.formats.records.shapes import Group
from chunkstudio.formats.roles import plain_name
from chunkstudio.formats.sentence_facts import ANNOTATOR_NAMES, About, person_key, sentence_facts
from chunkstudio.formats.sources import GAP_MARK, paired, source_layers
from chunkstudio.formats.standoff.span_groups import overflow_base

# INCEpTION exports a text as it was imported, and as it was curated, beside its annotators'.
NO_ANNOTATORS = ("INITIAL_CAS", "CURATION_USER")
_NO_DOCUMENT = Document("")
# The share of their sentences, such as bylines and greetings, that any two corpora may both have.
_BY_CHANCE = 0.04
_TELLING_TOKENS = 100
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
    others = [x for x in corpus.layers_of(layer.kind) if x.name != layer.name and x.labelled.any()]
    groups = _groups(corpus)
    if (own := groups.get(layer.name)) is not None:
        names = {name for name, group in groups.items() if group.kind == own.kind}
    else:
        known = layer.label_counts()
        names = {x.name for x in others if _is_like(x, layer, known, has_gaps=_has_gaps(corpus))}
    names.add(layer.name)
    overlaps = {
        x.name for x in others if holds_overlaps(corpus, x) and overflow_base(x.name, names)
    }
    return [each for each in corpus.all_layers if each.name in names | overlaps]


def holds_overlaps(corpus: Corpus, layer: Layer) -> bool:
    """Whether the layer has just the spans of a text that overlap those of another layer."""
    if corpus.extents is None or (base := overflow_base(layer.name, corpus.layers)) is None:
        return False
    # Two annotators may be called al and al2.
    groups = _groups(corpus)
    return groups.get(layer.name) == groups.get(base)


def has_named_annotators(corpus: Corpus) -> bool:
    """Whether its file gave each annotator a layer, by their names or by gaps in their columns."""
    return _has_gaps(corpus) or bool(_groups(corpus))


def share_work(one: Corpus, other: Corpus) -> bool:
    """Whether they were handed out together, or have more sentences in common than by chance."""
    origins = [WORK_ID_AT_END.search(id_of(x)) for each in (one, other) for x in each.documents[:1]]
    if len(origins) == 2 and origins[0] and origins[1]:
        return origins[0][0].partition("-")[0] == origins[1][0].partition("-")[0]
    ours, theirs = (
        np.unique(np.add.reduceat(each.words.hashes(), each.offsets[:-1])) for each in (one, other)
    )
    return len(np.intersect1d(ours, theirs)) > _BY_CHANCE * min(len(ours), len(theirs))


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
        sentences.setdefault(person_key(name), []).append(number)
    whole, people = replace(corpus, source=None, origins=None), []
    for own in sentences.values():
        if (name := best.people[own[0]]) in NO_ANNOTATORS:
            continue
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


def _groups(corpus: Corpus) -> dict[str, Group]:
    """By the names of the layers that an export gave to one annotator each."""
    columns = paired(corpus, source_layers(corpus.source))
    groups = {name: Group.parse(column.column) for name, column in columns.items()}
    return {name: group for name, group in groups.items() if group.annotator}


def _has_gaps(corpus: Corpus) -> bool:
    return corpus.source is not None and GAP_MARK in corpus.source.options


def _is_like(other: Layer, layer: Layer, known: dict[str, int], *, has_gaps: bool) -> bool:
    """By its labels. Where those are too few to tell, only phrases are unlike names."""
    uses = other.label_counts()
    if 4 * sum(count for name, count in uses.items() if name in known) >= sum(uses.values()):
        return True
    are_few = min(sum(each.values()) for each in (uses, known)) < _TELLING_TOKENS
    if layer.kind is Kind.TAGS:
        return has_gaps and (are_few or not other.labelled.all())
    is_alike = not known or span_name(other.column) == span_name(layer.column)
    return is_alike and (has_gaps or are_few)
