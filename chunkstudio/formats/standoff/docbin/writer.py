"""A corpus as a DocBin: into the documents of its own file, or as new ones."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.layer import NO_TAG, POS, UPOS, XPOS, Kind
from chunkstudio.formats.export import Export
from chunkstudio.formats.layer_names import NER, UNIVERSAL_TAGS
from chunkstudio.formats.sources import paired, source_layers
from chunkstudio.formats.standoff.annotated_text import AnnotatedText, Mark
from chunkstudio.formats.standoff.docbin.docs import SpelledDoc
from chunkstudio.formats.standoff.docbin.file import (
    LAYER_NAMES,
    Doc,
    DocBin,
    SpanGroup,
    Strings,
    packed,
)
from chunkstudio.formats.standoff.docbin.reader import (
    CATS,
    COARSE_TAGS,
    ENTITIES,
    FINE_TAGS,
    TAG_ATTRIBUTES,
    DocReading,
)
from chunkstudio.formats.standoff.passages import passages
from chunkstudio.formats.standoff.revisions import Revision, revisions
from chunkstudio.formats.standoff.span_groups import span_groups
from chunkstudio.formats.text.tokenising import Extent

# ``token.pos`` is an enumeration of these.
_COARSE = UNIVERSAL_TAGS | {"CONJ", "EOL", "SPACE", NO_TAG}
_SPACE_TAGS = {FINE_TAGS: "_SP", COARSE_TAGS: "SPACE"}
# The group that spaCy's span categoriser trains on.
_SPAN_CATEGORIES = "sc"
# After a layer's name, it keeps ``ner2`` from joining ``ner``, as entities cannot overlap.
_APART = "/"


def write_docbin(export: Export) -> bytes:
    places = layer_places(export)
    if coarse := [x.labels for x in export.layers if places.get(x.name) == COARSE_TAGS]:
        export.refuse(lambda tag: tag not in _COARSE, "spaCy's pos takes universal tags", coarse)
    apart = _entity_layers(export)[1:]
    layers = [
        replace(each, name=each.name + _APART) if each.name in apart else each
        for each in export.corpus.all_layers
    ]
    parted = replace(export, corpus=replace(export.corpus, all_layers=tuple(layers)))
    names: dict[str, str] = {}
    for layer in export.layers:
        names.setdefault(places[layer.name], layer.name)
    # The place of each key that `passages` and `revisions` use.
    keys = {key: places[x[0].name.removesuffix(_APART)] for key, x in span_groups(parted).items()}
    keys |= {name: place for name, place in places.items() if place in TAG_ATTRIBUTES}
    return _revised(parted, keys, names) if export.splices else _afresh(parted, keys, names)


def layer_places(export: Export) -> dict[str, str]:
    """By name, where each layer goes that a DocBin has room for."""
    origins = paired(export.corpus, source_layers(export.corpus.source)) if export.splices else {}
    tags = [layer for layer in export.layers if layer.kind is Kind.TAGS]
    places = {x.name: origins[x.name].column for x in tags if x.name in origins}
    for layer in sorted(tags, key=lambda each: (each.name != UPOS, each.role != POS)):
        is_coarse = not layer.labels.where(lambda tag: tag not in _COARSE).any()
        is_fine = layer.role == POS or layer.name == XPOS
        place = COARSE_TAGS if is_coarse and layer.name == UPOS else FINE_TAGS * is_fine
        if place and place not in places.values():
            places.setdefault(layer.name, place)
    for key, layers in span_groups(export).items():
        places |= {layer.name: key for layer in layers}
    if entities := _entity_layers(export):
        places |= {entities[0]: ENTITIES} | {name: name for name in entities[1:]}
    return places


def _entity_layers(export: Export) -> list[str]:
    """The group that ``doc.ents`` has the first layer of: its own, ``ner``, or the main one."""
    groups = span_groups(export)
    own = {each.column for each in source_layers(export.corpus.source) if export.splices}
    free = [key for key in groups if key not in {*own, _SPAN_CATEGORIES}]
    wanted = [ENTITIES, *(key for key in (NER, *list(groups)[:1]) if key in free)]
    return next(([layer.name for layer in groups[key]] for key in wanted if key in groups), [])


def _afresh(export: Export, keys: Mapping[str, str], names: Mapping[str, str]) -> bytes:
    docbin = DocBin()
    docbin.header[LAYER_NAMES] = names
    for text in passages(export, whole_documents=False):
        spelled = SpelledDoc(_bare_doc(text, docbin.strings), docbin.strings)
        is_word = [bool(text.text[start:stop].strip()) for start, stop in text.tokens or ()]
        for name, tags in text.tags.items():
            attribute = TAG_ATTRIBUTES[keys[name]]
            spelled.doc.tokens[attribute] = docbin.strings.add(_SPACE_TAGS[keys[name]])
            spelled.set_tags(attribute, [x for x, y in zip(tags, is_word, strict=True) if y])
        spans = {keys[key]: marks for key, marks in text.spans.items()}
        if ENTITIES in spans:
            spelled.set_entities(spans.pop(ENTITIES), [((0, len(text.text)), True)])
        _set_groups(spelled, spans)
        docbin.docs.append(spelled.doc)
    return docbin.to_bytes()


def _bare_doc(text: AnnotatedText, strings: Strings) -> Doc:
    """As in spaCy, one space belongs to the word before it, and other white space is a token."""
    tokens: list[tuple[int, str, bool]] = []
    end, raw = 0, text.text
    for start, stop in [*(text.tokens or ()), (len(raw), len(raw))]:
        has_space = raw[stop : stop + 1] == " "
        tokens += [(end, raw[end:start], False), (start, raw[start:stop], has_space)]
        end = stop + has_space
    starts, orths, spaces = zip(*(each for each in tokens if each[1]), strict=True)
    doc, breaks = Doc.blank(list(spaces)), {0, *text.breaks[1:]}
    doc.tokens["ORTH"] = np.array(list(map(strings.add, orths)), np.uint64)
    doc.signed("SENT_START")[:] = [1 if start in breaks else -1 for start in starts]
    user_data = {**text.metadata, **({"doc_id": text.id} if text.id else {})}
    cats = user_data.get(CATS)
    if cats and isinstance(cats, dict) and all(isinstance(x, int | float) for x in cats.values()):
        doc.cats = user_data.pop(CATS)
    try:
        doc.packed_user_data = packed(user_data) if user_data else None
    except (OverflowError, ValueError) as error:
        raise ChunkStudioError(
            f"The metadata of document {text.id} cannot be written for spaCy ({error})."
        ) from None
    return doc


def _revised(export: Export, keys: Mapping[str, str], names: Mapping[str, str]) -> bytes:
    source = export.corpus.source
    assert source is not None
    docbin, columns = DocBin.load(source.content), source_layers(source)
    texts = DocReading(docbin, export.progress.part(0, 0.3)).texts
    dropped = {each.column for each in columns} - names.keys()
    has_entities = ENTITIES in names or ENTITIES in dropped
    sentences = export.corpus.sentence_numbers()
    labelled = np.zeros(len(export.corpus), bool)
    if ENTITIES in names:
        labelled = export.corpus.layer(names[ENTITIES]).labelled
    gone = {place for place, text in enumerate(texts) if not isinstance(text, AnnotatedText)}
    is_changed = False
    for revision in revisions(replace(export, progress=export.progress.part(0.3, 1)), texts):
        place = revision.text.line - 1
        if revision.is_gone:
            gone.add(place)
        elif revision.tokens:
            spelled = SpelledDoc(doc := docbin.docs[place], docbin.strings)
            before = (doc.tokens.tobytes(), doc.packed_groups)
            numbers = sentences[list(revision.tokens)].tolist()
            extents = [(x, labelled[n]) for n, x in _sentence_extents(numbers, revision.extents)]
            for key in dropped & TAG_ATTRIBUTES.keys():
                doc.tokens[TAG_ATTRIBUTES[key]] = 0
            _revise(spelled, revision, keys, extents if has_entities else [])
            is_changed |= before != (doc.tokens.tobytes(), doc.packed_groups)
    if not {*names.items()} <= {(each.column, each.name) for each in columns}:
        docbin.header[LAYER_NAMES], is_changed = names, True
    docbin.docs = [doc for place, doc in enumerate(docbin.docs) if place not in gone]
    return docbin.to_bytes() if is_changed or gone else source.content


def _sentence_extents(
    sentences: Sequence[int], extents: Sequence[Extent]
) -> Iterator[tuple[int, Extent]]:
    for sentence, group in groupby(zip(sentences, extents, strict=True), lambda pair: pair[0]):
        if ends := [end for _, (a, b) in group if a < b for end in (a, b)]:
            yield sentence, (min(ends), max(ends))


def _revise(
    spelled: SpelledDoc,
    revision: Revision,
    keys: Mapping[str, str],
    sentences: Sequence[tuple[Extent, bool]],
) -> None:
    for key, tags in revision.tags.items():
        spelled.set_tags(TAG_ATTRIBUTES[key if key in TAG_ATTRIBUTES else keys[key]], tags)
    spans = {keys.get(key, key): marks for key, marks in revision.spans.items()}
    spelled.split_at({end for marks in spans.values() for mark in marks or () for end in mark[:2]})
    entities = spans.pop(ENTITIES, revision.text.spans.get(ENTITIES))
    if sentences:
        spelled.set_entities(entities or (), sentences)
    _set_groups(spelled, spans)


def _set_groups(spelled: SpelledDoc, spans: Mapping[str, Sequence[Mark] | None]) -> None:
    if not spans:
        return
    groups = spelled.doc.groups()
    for key, marks in spans.items():
        if marks is None:
            groups.pop(key, None)
        else:
            groups[key] = spelled.revised_group(key, groups.get(key, SpanGroup(key, {}, [])), marks)
    spelled.doc.set_groups(groups)
