"""Which features of WebAnno's layers are our layers, and which a layer of ours is written as."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from chunkstudio.base.limits import MAX_LABELS
from chunkstudio.corpus.layer import CHUNK, POS, UPOS, XPOS, Kind
from chunkstudio.formats.layer_names import NER, header_name
from chunkstudio.formats.options import ColumnChoice
from chunkstudio.formats.standoff.webanno.model import NO_VALUE, SPAN, Annotation, TsvFile, TsvLayer

# A key of `Source.options`.
FEATURES = "features"


class Feature(NamedTuple):
    """The column that a layer's labels are in. With none, spans have their layer's name."""

    type: str
    name: str
    kind: Kind

    @property
    def key(self) -> str:
        return f"{self.type}|{self.name}"

    @property
    def layer_name(self) -> str:
        if self.type == _POS_TYPE:
            return UPOS if self == _USUAL[UPOS] else POS
        if self.type == _USUAL[NER].type:
            return NER
        return header_name(self.type.rpartition(".")[2].lower(), self.kind)


_DKPRO = "de.tudarmstadt.ukp.dkpro.core.api"
_POS_TYPE = f"{_DKPRO}.lexmorph.type.pos.POS"
# The layers that every project has, the likeliest to be the main one first.
_USUAL = {
    CHUNK: Feature(f"{_DKPRO}.syntax.type.chunk.Chunk", "chunkValue", Kind.SPANS),
    NER: Feature(f"{_DKPRO}.ner.type.NamedEntity", "value", Kind.SPANS),
    POS: Feature(_POS_TYPE, "PosValue", Kind.TAGS),
    XPOS: Feature(_POS_TYPE, "PosValue", Kind.TAGS),
    UPOS: Feature(_POS_TYPE, "coarseValue", Kind.TAGS),
}
_CUSTOM_FEATURES = {Kind.SPANS: "value", Kind.TAGS: "tagValue"}
_NO_LAYER = re.compile(
    "lemma|stem|morphologicalfeatures|surfaceform|token|sentence|sofachangeannotation",
    re.IGNORECASE,
)
_LABEL_FEATURE = re.compile("value|label|type|tag|categor|class|entity|kind", re.IGNORECASE)
_NO_LABEL_FEATURE = re.compile(
    "id|.*identifier|comments?|notes?|remarks?|ur[il]|iri", re.IGNORECASE
)
_NO_LABEL = re.compile(r"true|false|-?[0-9.]+|https?://.*")


def read_features(
    file: TsvFile, choices: Sequence[ColumnChoice]
) -> tuple[dict[Feature, str], list[str]]:
    """The features that are layers, each with its name, the main spans first. And notices."""
    layers = (x for x in file.layers if x.kind == SPAN and not _NO_LAYER.fullmatch(x.short_name))
    annotated = {layer: file.annotations(layer) for layer in layers}
    chosen = {choice.column.lower(): choice for choice in choices if choice.has_column}
    names: dict[Feature, str] = {}
    notices = []
    for layer in sorted(annotated, key=lambda each: (not annotated[each], _rank(each))):
        if layer.type == _POS_TYPE:
            names |= _parts_of_speech(layer, annotated[layer])
            continue
        likeliest = list(_label_features(layer, annotated[layer]))
        asked = (x for x in _plain_features(layer) if x.lower() in chosen)
        name = next(asked, likeliest[0] if likeliest else "")
        choice = chosen.get(name.lower()) or chosen.get(layer.short_name.lower())
        is_tags = layer.short_name.lower() == POS or name == _CUSTOM_FEATURES[Kind.TAGS]
        kind = (choice and choice.kind) or (Kind.TAGS if is_tags else Kind.SPANS)
        feature = Feature(layer.type, name, kind)
        names[feature] = (choice and choice.name) or feature.layer_name
        if choice and choice.role:
            names = {feature: names[feature]} | names
        if len(likeliest) > 1 and not choice:
            notices.append(
                f"The labels of {layer.short_name} are its feature {name}. "
                f"--columns {names[feature] or CHUNK}={likeliest[1]} reads another."
            )
    return names if any(annotated.values()) else {}, notices


def new_feature(name: str, kind: Kind) -> Feature:
    """Where a layer goes that the file has no column for."""
    if (usual := _USUAL.get(name.lower())) and usual.kind is kind:
        return usual
    short = re.sub("[^A-Za-z0-9]", "", name)
    if not short[:1].isalpha() or _NO_LAYER.fullmatch(short):
        short = f"Layer{short}"
    return Feature(f"webanno.custom.{short[0].upper()}{short[1:]}", _CUSTOM_FEATURES[kind], kind)


def features_record(features: Iterable[Feature]) -> dict[str, str]:
    return {FEATURES: json.dumps(list(features))}


def recorded_features(record: str) -> list[Feature]:
    return [Feature(layer, name, Kind(kind)) for layer, name, kind in json.loads(record)]


def _rank(layer: TsvLayer) -> int:
    types = [feature.type for feature in _USUAL.values()]
    return types.index(layer.type) if layer.type in types else len(types)


def _plain_features(layer: TsvLayer) -> dict[str, int]:
    return {layer.features[n]: n for n in layer.plain_columns if layer.features[n]}


def _parts_of_speech(layer: TsvLayer, annotations: Sequence[Annotation]) -> dict[Feature, str]:
    columns = _plain_features(layer)
    filled = [
        name
        for name in (XPOS, UPOS)
        if (place := columns.get(_USUAL[name].name)) is not None
        and any(each.values[place] != NO_VALUE for each in annotations)
    ]
    return {_USUAL[name]: POS if filled == [XPOS] else name for name in filled}


def _label_features(layer: TsvLayer, annotations: Sequence[Annotation]) -> Iterator[str]:
    """Those that have labels, and not ids, flags or comments: the likeliest first."""
    columns, scores = _plain_features(layer), {}
    if usual := [x.name for x in _USUAL.values() if x.type == layer.type]:
        yield from (name for name in usual if name in columns)
        return
    for name, place in columns.items():
        values = Counter(each.values[place] for each in annotations)
        del values[NO_VALUE]
        is_named = _LABEL_FEATURE.search(name) is not None
        has_labels = is_named or not all(map(_NO_LABEL.fullmatch, values))
        if len(values) <= MAX_LABELS and has_labels and not _NO_LABEL_FEATURE.fullmatch(name):
            is_mostly_filled = 2 * values.total() >= len(annotations)
            is_flag = bool(values) and values.keys() <= {"true", "false"}
            scores[name] = (is_flag, not is_mostly_filled, not is_named, place)
    yield from sorted(scores, key=scores.__getitem__)
