"""Text whose labels are character offsets, as doccano, Prodigy and spaCy save it, as tokens."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from chunkstudio.base.errors import InputError
from chunkstudio.base.limits import MAX_SENTENCE_TOKENS
from chunkstudio.corpus.spans import Span, sentence_labels
from chunkstudio.formats.grid import quoted, sentence_too_long
from chunkstudio.formats.text.tokenising import Extent, sentence_extents

SPAN_KEYS = ("spans", "label", "labels", "entities", "ents", "ner", "annotations")
TEXT_KEYS = ("text", "data")

_FIELD_NAMES = (("start", "start_offset"), ("end", "end_offset"), ("label", "labels", "type"))
# From here on, scripts do not put spaces between words, so a span may end between any letters.
_FIRST_UNSPACED = "\u0e00"
# Label Studio quotes a line break as a backslash and an n.
_SPACING = re.compile(r"\s|\\n")
_OFFSETS = "Offsets count characters from 0, and the end is the one after the last."


class LabelledText(NamedTuple):
    text: str
    extents: list[Extent]
    # In IOB2.
    labels: list[str]

    @property
    def words(self) -> list[str]:
        return [self.text[start:stop] for start, stop in self.extents]


def read_spans(line: int, record: Mapping[str, Any], tokenised: bool) -> LabelledText:
    """A record's tokens and their labels. A token is split where a span ends at its punctuation."""
    try:
        record = _from_label_studio(record)
        text = _text(record)
        if len(text.split(maxsplit=MAX_SENTENCE_TOKENS)) > MAX_SENTENCE_TOKENS:
            raise sentence_too_long(line)
        spans = sorted({_trimmed(span, text) for span in _spans(record, text)})
        for before, after in pairwise(spans):
            if after.start < before.stop:
                shown = " and ".join(quoted(text[start:stop]) for start, stop, _ in (before, after))
                raise InputError(f"the spans {shown} overlap, and a word can have one label only.")
        cuts = sorted({edge for span in spans for edge in span[:2]})
        extents = list(_cut(_extents(text, record.get("tokens"), tokenised), cuts, text))
    except InputError as error:
        raise error.at(None, line) from None
    starts = [start for start, _ in extents]
    in_tokens = [
        Span(bisect_left(starts, s.start), bisect_left(starts, s.stop), s.type) for s in spans
    ]
    if any(span.start == span.stop for span in in_tokens):
        raise InputError("a span covers none of the record's tokens.", line=line)
    return LabelledText(text, extents, sentence_labels(in_tokens, len(extents)))


def _from_label_studio(record: Mapping[str, Any]) -> Mapping[str, Any]:
    """A task of Label Studio's full export as text with spans. Other records stay as they are."""
    match record:
        case {"data": {"text": str(text)}, "annotations": list(annotations)}:
            match [a for a in annotations if not (isinstance(a, dict) and a.get("was_cancelled"))]:
                case []:
                    return {"text": text}
                case [{"result": list(results)}]:
                    values = [each.get("value") for each in results if isinstance(each, dict)]
                    spans = [each for each in values if isinstance(each, dict) and "end" in each]
                    return {"text": text, "spans": spans}
            raise InputError("the task has several annotations. Export one annotator's at a time.")
    return record


def _text(record: Mapping[str, Any]) -> str:
    for key in TEXT_KEYS:
        if isinstance(text := record.get(key), str):
            return text
    if "tokens" in record:
        raise InputError('the record has no "text" for the offsets of spans to count in.')
    raise InputError(
        'the record has neither "tokens" nor "text". Name the key of its words.',
        option="--columns word=KEY",
    )


def _spans(record: Mapping[str, Any], text: str) -> Iterator[Span]:
    for key in SPAN_KEYS:
        items = record.get(key)
        for item in items if isinstance(items, list) else ():
            fields = item
            if isinstance(item, dict):
                fields = [
                    next((item[n] for n in names if n in item), None) for names in _FIELD_NAMES
                ]
            if isinstance(fields, list):
                fields = [*map(_whole, fields[:2]), *fields[2:]]
            match fields:
                case [int(start), int(stop), str(label) | [str(label)]] if label.strip():
                    _check_quotation(item, text[start:stop])
                    yield Span(start, stop, label.strip())
                case _:
                    shown = quoted(json.dumps(item, ensure_ascii=False))
                    raise InputError(f"{shown} is not a span with a start, an end and a label.")


def _whole(offset: object) -> object:
    """pandas writes 15 as 15.0, and what came from a table may have it as text."""
    match = re.fullmatch(r"([0-9]{1,10})(\.0)?", str(offset))
    return int(match[1]) if match else offset


def _check_quotation(span: object, covered: str) -> None:
    """A span that repeats its own text shows whether its offsets count something else."""
    said = span.get("text") if isinstance(span, dict) else None
    if isinstance(said, str) and _SPACING.sub("", said) != _SPACING.sub("", covered):
        raise InputError(f"the span of {quoted(said)} covers {quoted(covered)}. {_OFFSETS}")


def _trimmed(span: Span, text: str) -> Span:
    """The span without the white space that a mouse took in at its ends."""
    start, stop, label = span
    if not 0 <= start <= stop <= len(text):
        raise InputError(
            f"the span from {start} to {stop} does not lie in the text, "
            f"which has {len(text)} characters."
        )
    covered = text[start:stop]
    if not covered.strip():
        raise InputError(f"the span from {start} to {stop} covers no word.")
    return Span(stop - len(covered.lstrip()), start + len(covered.rstrip()), label)


def _extents(text: str, tokens: object, tokenised: bool) -> Iterator[Extent]:
    if isinstance(tokens, list) and tokens:
        stop = 0
        for token in tokens:
            match token:
                case {"text": word}:
                    pass
                case {"start": int(first), "end": int(last)}:
                    word = text[first:last]
                case _:
                    word = token
            if not isinstance(word, str) or (start := text.find(word.strip(), stop)) < 0:
                raise InputError(f"the token {quoted(str(word))} is not in the text.")
            if (stop := start + len(word.strip())) > start:
                yield start, stop
    elif tokenised:
        yield from (word.span() for word in re.finditer(r"\S+", text, re.ASCII))
    else:
        yield from (extent for sentence in sentence_extents(text) for extent in sentence)


def _cut(extents: Iterator[Extent], cuts: Sequence[int], text: str) -> Iterator[Extent]:
    for start, stop in extents:
        inside = cuts[bisect_left(cuts, start + 1) : bisect_left(cuts, stop)]
        for cut in inside:
            pair = text[cut - 1 : cut + 1]
            if (pair.isalpha() or pair.isdigit()) and max(pair) < _FIRST_UNSPACED:
                where = f"at {cut}, inside the word {quoted(text[start:stop])}"
                raise InputError(f"a span starts or ends {where}. {_OFFSETS}")
        yield from pairwise([start, *inside, stop])
