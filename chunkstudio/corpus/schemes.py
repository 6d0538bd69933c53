"""The ways in which files spell spans, to and from the IOB2 that a corpus holds."""

import re

import numpy as np

from chunkstudio.base.arrays import Ints, Mask
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.spans import (
    OUTSIDE,
    find_spans,
    ill_formed,
    join_label,
    repaired,
    split_label,
)

# The prefixes of a span's first, inner and last word, and of a span of one word.
_PREFIXES = {"iob2": "BIIB", "iob1": "IIII", "bioes": "BIES", "bilou": "BILU"}
# "io" labels a word with its span's type alone, so neighbours of one type run together.
SCHEMES = (*_PREFIXES, "io")

_LABEL = re.compile(r"O|[BIESLUM](-\S.*)?")
# What stands between the labels of a list, as in B-PER,B-LOC or O#O.
LIST_SIGN = "[,;|+#&^~]"
# Types have other signs, as B-I/O and B-vitamin B-12 do, so after those a label must be plain.
_SECOND_LABEL = re.compile(rf"{LIST_SIGN} *(O($|{LIST_SIGN})|[BIESLU]-\w)|[ /:_][BI]-[^\W\d]")
AS_IOB2 = {"S": "B", "U": "B", "E": "I", "L": "I", "M": "I"}


def check_scheme(scheme: str) -> str:
    """The scheme's own name, for one typed in any case."""
    name = {"bio": "iob2", "iobes": "bioes"}.get(scheme.lower(), scheme.lower())
    if name not in SCHEMES:
        raise ChunkStudioError(f"Unknown scheme {scheme!r}. Choose from {', '.join(SCHEMES)}.")
    return name


def is_label(text: str) -> bool:
    """Whether this is ``O``, or a prefix of any scheme with or without a type."""
    return _LABEL.fullmatch(text) is not None


def joins_labels(text: str) -> bool:
    """Whether this is a list of labels, as some files give a token that is in several spans."""
    second = _SECOND_LABEL.search(text)
    return second is not None and is_label(text[: second.start()].rstrip())


def runs_on(label: str, following: str) -> bool:
    """Whether two neighbours are in one span, whatever their scheme."""
    if not is_label(following):
        return label == following and label[:1].isalpha()
    return following[0] in "IMEL" and label[:1] in ("B", "I", "M") and label[1:] == following[1:]


def detect_scheme(labels: Column, offsets: Ints) -> str:
    """The scheme that most of the spans follow."""
    if not any(is_label(label) for label in labels.vocabulary if label != OUTSIDE):
        return "io" if len(set(labels.vocabulary) - {OUTSIDE}) else "iob2"
    iob2 = to_iob2(labels, offsets, "iob2")
    spans = find_spans(iob2, offsets)
    for scheme in ("bioes", "bilou"):
        if 2 * _has_prefix(labels, _PREFIXES[scheme][2:]).sum() > len(spans):
            return scheme
    # Where no span of its type comes just before, IOB2 opens a span with B and IOB1 with I.
    opened_by_i = int(ill_formed(iob2, offsets).sum())
    opened_by_b = len(spans) - opened_by_i - int(touching_spans(iob2, offsets).size)
    return "iob1" if opened_by_i > 100 * opened_by_b else "iob2"


def to_iob2(labels: Column, offsets: Ints, scheme: str) -> Column:
    """A file's labels as IOB2. Stray ``I-`` labels are kept only if the file is IOB2 itself."""
    if scheme == "io":
        iob2 = labels.map(lambda label: label if label == OUTSIDE else join_label("I", label))
    else:
        iob2 = labels.map(lambda label: AS_IOB2.get(label[0], label[0]) + label[1:])
        after_end = np.roll(_has_prefix(labels, "ESLU"), 1) & _has_prefix(iob2, "I")
        opening = [f"B{label[1:]}" for label in iob2.take(after_end).strings()]
        iob2 = iob2.with_strings(after_end, opening)
    return iob2 if scheme == "iob2" else repaired(iob2, offsets).compact()


def from_iob2(labels: Column, offsets: Ints, scheme: str) -> Column:
    """The same spans spelled in a scheme, well-formed."""
    if scheme == "io":
        return labels.map(_type_alone)
    spans = find_spans(labels, offsets)
    places = np.ones(len(labels), dtype=np.int32)  # Indices into the scheme's prefixes.
    places[spans.starts] = 0
    places[spans.stops - 1] = np.where(spans.stops - spans.starts == 1, 3, 2)
    prefixes = f"{_PREFIXES[scheme]}B"
    if scheme == "iob1":
        places[touching_spans(labels, offsets)] = len(prefixes) - 1
    spelled = Column.from_strings(
        [
            OUTSIDE if old_prefix == OUTSIDE else join_label(prefix, span_type)
            for old_prefix, span_type in map(split_label, labels.vocabulary)
            for prefix in prefixes
        ]
    )
    return spelled.take(labels.ids * len(prefixes) + places)


def touching_spans(labels: Column, offsets: Ints) -> Ints:
    """The first token of each span that directly follows one of its type in the same sentence."""
    spans = find_spans(labels, offsets)
    same_type = spans.types.ids[1:] == spans.types.ids[:-1]
    starts = spans.starts[1:][same_type & (spans.starts[1:] == spans.stops[:-1])]
    return np.asarray(starts[~np.isin(starts, offsets)])


def _type_alone(label: str) -> str:
    prefix, span_type = split_label(label)
    return OUTSIDE if prefix == OUTSIDE else span_type or "I"


def _has_prefix(labels: Column, prefixes: str) -> Mask:
    return labels.where(lambda label: label[0] in prefixes)
