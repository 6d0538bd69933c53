"""WebAnno TSV 3, which INCEpTION writes too: a token a row, and a column for each feature."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from chunkstudio.base.progress import Progress
from chunkstudio.corpus.layer import Kind
from chunkstudio.formats.format import Claim, Format, Head, Sureness
from chunkstudio.formats.grid import Grid
from chunkstudio.formats.options import CHARACTERS, ReadOptions
from chunkstudio.formats.standoff.annotated_text import AnnotatedText
from chunkstudio.formats.standoff.span_lists import Text
from chunkstudio.formats.standoff.text_reader import read_texts
from chunkstudio.formats.standoff.webanno import writer
from chunkstudio.formats.standoff.webanno.layers import Feature, features_record, read_features
from chunkstudio.formats.standoff.webanno.model import (
    ID_PREFIX,
    NO_VALUE,
    NOTHING,
    RELATION,
    TsvFile,
    TsvSentence,
)
from chunkstudio.formats.standoff.webanno.parsing import OPENING, parse
from chunkstudio.formats.standoff.webanno.texts import texts_of
from chunkstudio.formats.text_files import InputFile


def recognise(head: Head) -> Claim | None:
    if head.lines and head.lines[0].startswith(OPENING):
        return Claim(Sureness.OPENING, f"it starts with {OPENING}")
    return None


def read(file: InputFile, options: ReadOptions, progress: Progress) -> Grid:
    parsed = parse(file.raw_text, progress.part(0, 0.5))
    features, notices = read_features(parsed, options.choices())
    texts = texts_of(parsed, list(features))
    names = {feature.key: name for feature, name in features.items()}
    grid = read_texts(
        texts, options, progress.part(0.5, 1), split=False, unit=CHARACTERS, names=names
    )
    extras = [*_extras(parsed, features)]
    pieces = _pieces_of_spans(texts)
    if long_spans := sum(number > 1 for number in pieces.values()):
        notices.append(f"Spans across sentences ({long_spans:,}) are read as a span in each.")
        extras.append("the links between the parts of spans across sentences")
    if blank := _span_count(parsed, features) - len(pieces):
        notices.append(f"Spans that cover no word ({blank:,}) are not read.")
        extras.append("the spans that cover no word")
    if lacking := [each.lines[0] for each in parsed.sentences if _lacks_rows(each)]:
        notices.append(
            f"Words of a #Text that have no row are not read, in sentences ({len(lacking):,}) "
            f"such as that at line {lacking[0]}."
        )
    return replace(
        grid,
        documents=[(start, replace(document, id="")) for start, document in grid.documents],
        options={**grid.options, **features_record(features)},
        notices=notices,
        extras=tuple(extras),
    )


def _extras(file: TsvFile, features: Collection[Feature]) -> Iterator[str]:
    for layer in file.layers:
        if not (read := {each.name for each in features if each.type == layer.type}):
            if any(set(row.cells[layer]) != {NOTHING} for row in file.rows):
                yield f"the {layer.short_name} {'relations' if layer.kind == RELATION else 'layer'}"
            continue
        annotations = file.annotations(layer)
        for place, name in enumerate(layer.features):
            is_filled = any(each.values[place] != NO_VALUE for each in annotations)
            if is_filled and name not in read and place not in layer.slots:
                what = "slots" if place - 1 in layer.slots else f"feature {name}"
                yield f"the {what} of {layer.short_name}"
    if any(line.startswith(ID_PREFIX) for line, _ in file.lines):
        yield "the sentence ids"


def _lacks_rows(sentence: TsvSentence) -> bool:
    ends = [0, *(end for token in sentence.tokens for end in token.extent), len(sentence.text)]
    gaps = (sentence.text[start:stop] for start, stop in zip(ends[::2], ends[1::2], strict=True))
    return any(map(str.isalnum, "".join(gaps)))


def _pieces_of_spans(texts: Sequence[Text]) -> Counter[object]:
    """For each annotation that was read as spans, in how many sentences."""
    groups = (y for x in texts if isinstance(x, AnnotatedText) for y in x.spans.values())
    return Counter(mark.key for marks in groups for mark in marks)


def _span_count(file: TsvFile, features: Collection[Feature]) -> int:
    types = {each.type for each in features if each.kind is Kind.SPANS}
    return sum(len(file.annotations(layer)) for layer in file.layers if layer.type in types)


FORMAT = Format(
    "webanno",
    "WebAnno TSV 3",
    (".tsv",),
    recognise,
    read,
    writer.write,
    surest=Sureness.OPENING,
    suffix_sureness=None,
    splices=True,
    holds=writer.HOLDS,
    held_layers=writer.held_layers,
    losses=writer.losses,
)
