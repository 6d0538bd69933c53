"""A text cut into tokens and sentences so that each of its spans is whole tokens of a sentence."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from chunkstudio.base.errors import InputError
from chunkstudio.base.limits import MAX_SENTENCE_TOKENS
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.spans import OUTSIDE, Span
from chunkstudio.formats.collecting import sentence_too_long
from chunkstudio.formats.grid import quoted
from chunkstudio.formats.standoff.annotated_text import AnnotatedText, Mark
from chunkstudio.formats.standoff.offsets import cuts_word, is_misquoted
from chunkstudio.formats.standoff.span_groups import stacked
from chunkstudio.formats.text.tokenising import Extent, sentence_extents

_COUNTING = "Offsets count characters from 0, and the end is the one after the last."
_LINE_END = re.compile(r"[\r\n]+")


class Alignment(NamedTuple):
    tokens: list[Extent]
    # The token that starts each sentence, and the number of tokens.
    sentences: list[int]
    # For each group, its levels of spans, counted in tokens.
    spans: Mapping[str, list[list[Span]]]
    tags: Mapping[str, Sequence[str]]
    # The words that a span starts or ends in the middle of.
    cut_words: list[str]


def align(text: AnnotatedText, *, tokenised: bool, split: bool, progress: Progress) -> Alignment:
    """Its offsets must count characters. With `split`, sentences also end where prose does."""
    raw, is_whole = text.text, not (split or text.breaks)
    if is_whole and len(raw.split(maxsplit=MAX_SENTENCE_TOKENS)) > MAX_SENTENCE_TOKENS:
        raise sentence_too_long(text.line)
    marks = {
        group: [trimmed(_checked(mark, raw), raw) for mark in each if mark.label != OUTSIDE]
        for group, each in text.spans.items()
    }
    uncut, breaks = _tokens(text, tokenised, split, progress)
    if raw.strip() and not uncut:
        raise InputError("the record's tokens cover none of its text.")
    cuts = sorted({end for each in marks.values() for mark in each for end in mark[:2]})
    pieces = list(_pieces(uncut, cuts))
    tokens = [extent for _, extent in pieces]
    starts = [start for start, _ in tokens]
    spans = {group: stacked(_in_tokens(each, starts)) for group, each in marks.items()}
    sentences = _sentences(breaks, starts, [x for each in spans.values() for y in each for x in y])
    if any(stop - start > MAX_SENTENCE_TOKENS for start, stop in pairwise(sentences)):
        raise sentence_too_long(text.line)
    tags = {name: [each[whole] for whole, _ in pieces] for name, each in text.tags.items()}
    cut = (n for n, (start, _) in pieces if start != uncut[n][0] and cuts_word(raw, start))
    return Alignment(tokens, sentences, spans, tags, [raw[slice(*uncut[n])] for n in cut])


def trimmed(mark: Mark, text: str) -> Span:
    """The span without the white space that a mouse took in at its ends."""
    covered = text[mark.start : mark.stop]
    start, stop = mark.stop - len(covered.lstrip()), mark.start + len(covered.rstrip())
    return Span(start, stop, mark.label.strip())


def _checked(mark: Mark, text: str) -> Mark:
    place, covered = f"the span from {mark.start} to {mark.stop}", text[mark.start : mark.stop]
    if not 0 <= mark.start <= mark.stop <= len(text):
        cause = f"{place} does not lie in the text, which has {len(text)} characters."
    elif is_misquoted(mark, text):
        cause = f"the span of {quoted(mark.quotation or '')} covers {quoted(covered)}. {_COUNTING}"
    elif not covered.strip():
        cause = f"{place} covers no word."
    elif not mark.label.strip():
        cause = f"{place} has no label."
    else:
        return mark
    raise InputError(cause, line=mark.line)


def _tokens(
    text: AnnotatedText, tokenised: bool, split: bool, progress: Progress
) -> tuple[Sequence[Extent], list[int]]:
    """The tokens before any span cuts them, and the characters at which sentences may start."""
    raw, given, breaks = text.text, text.tokens, list(text.breaks)
    if given is None and tokenised:
        given = [word.span() for word in re.finditer(r"\S+", raw, re.ASCII)]
    if given is not None and not split:
        return given, breaks
    found: list[Extent] = []
    line_ends = [end.end() for end in _LINE_END.finditer(raw)] if split else []
    for start, stop in pairwise(sorted({0, *breaks, *line_ends, len(raw)})):
        for sentence in sentence_extents(raw[start:stop]):
            progress.check()
            found += [(start + a, start + b) for a, b in sentence] if start else sentence
            breaks += [start + sentence[0][0]] * split
    return found if given is None else given, breaks


def _pieces(tokens: Sequence[Extent], cuts: Sequence[int]) -> Iterator[tuple[int, Extent]]:
    """Each piece of each token, with that token's number."""
    for number, (start, stop) in enumerate(tokens):
        if inside := cuts[bisect_right(cuts, start) : bisect_left(cuts, stop)]:
            yield from ((number, piece) for piece in pairwise([start, *inside, stop]))
        else:
            yield number, (start, stop)


def _in_tokens(spans: Sequence[Span], starts: Sequence[int]) -> Iterator[Span]:
    for start, stop, label in spans:
        span = Span(bisect_left(starts, start), bisect_left(starts, stop), label)
        if span.start == span.stop:
            raise InputError("a span covers none of the record's tokens.")
        yield span


def _sentences(breaks: Sequence[int], starts: Sequence[int], spans: Sequence[Span]) -> list[int]:
    """No sentence ends inside a span."""
    tokens = sorted({bisect_left(starts, each) for each in breaks})
    inside = {
        token
        for span in spans
        for token in tokens[bisect_right(tokens, span.start) : bisect_left(tokens, span.stop)]
    }
    return sorted({0, *tokens, len(starts)} - inside)
