"""The sentences of a WebAnno file as annotated texts, which make one document."""

from collections.abc import Iterator, Sequence

from chunkstudio.corpus.layer import NO_TAG, Kind
from chunkstudio.formats.standoff.aligning import trimmed
from chunkstudio.formats.standoff.annotated_text import AnnotatedText, Mark
from chunkstudio.formats.standoff.span_lists import Text
from chunkstudio.formats.standoff.webanno.layers import Feature
from chunkstudio.formats.standoff.webanno.model import (
    NO_VALUE,
    Annotation,
    TsvFile,
    TsvLayer,
    TsvRow,
    TsvSentence,
    unescaped,
)

# Texts with one id are one document, and the file gives it none.
_ANY_ID = "document"
# A longer gap between sentences is where some were cut out.
_LONGEST_GAP = 100


def texts_of(file: TsvFile, features: Sequence[Feature]) -> list[Text]:
    """A span's key is its annotation. One that runs over several sentences is a span in each.

    Line ends stand for what was between the sentences, so that the document has the file's offsets.
    """
    layers = {layer.type: layer for layer in file.layers}
    columns = {feature: layers[feature.type] for feature in features}
    texts: list[Text] = []
    end = 0
    for sentence in file.sentences:
        if sentence.fault:
            texts.append(sentence.fault)
        else:
            gap = sentence.tokens[0].offsets[0] - end
            texts.append(_text(sentence, columns, gap if 0 < gap <= _LONGEST_GAP else 0))
            end = sentence.tokens[-1].offsets[1] + 1
    return texts


def words_of(sentence: TsvSentence) -> list[TsvRow]:
    """The tokens that are more than white space."""
    return [token for token in sentence.tokens if sentence.text[slice(*token.extent)].strip()]


def label_of(annotation: Annotation, feature: Feature) -> str:
    return _value_of(annotation, feature) or annotation.layer.short_name


def _value_of(annotation: Annotation, feature: Feature) -> str:
    """Empty if it has none."""
    features = annotation.layer.features
    value = annotation.values[features.index(feature.name)] if feature.name in features else ""
    return unescaped(value).strip() if value != NO_VALUE else ""


def _text(sentence: TsvSentence, columns: dict[Feature, TsvLayer], shift: int) -> AnnotatedText:
    text, words = "\n" * shift + sentence.text, words_of(sentence)
    tokens = [trimmed(Mark(a + shift, b + shift, ""), text) for a, b in (x.extent for x in words)]
    spans, tags = {}, {}
    for feature, layer in columns.items():
        if feature.kind is Kind.SPANS:
            spans[feature.key] = list(_marks(sentence, layer, feature, shift))
        else:
            stacks = (word.stacks.get(layer) for word in words)
            tags[feature.key] = [(x and _value_of(x[0], feature)) or NO_TAG for x in stacks]
    extents = [(start, stop) for start, stop, _ in tokens]
    return AnnotatedText(sentence.lines[0], text, spans, _ANY_ID, tokens=extents, tags=tags)


def _marks(sentence: TsvSentence, layer: TsvLayer, feature: Feature, shift: int) -> Iterator[Mark]:
    rows: dict[Annotation, list[TsvRow]] = {}
    for row in sentence.rows:
        for annotation in row.stacks.get(layer, ()):
            rows.setdefault(annotation, []).append(row)
    for annotation, own in rows.items():
        start, stop = own[0].extent[0], own[-1].extent[1]
        if sentence.text[start:stop].strip():
            label = label_of(annotation, feature)
            yield Mark(start + shift, stop + shift, label, annotation, line=own[0].line)
