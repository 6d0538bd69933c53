"""Which of a text's spans are the file's own, moved or relabelled, so that they keep their ids."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from chunkstudio.corpus.spans import OUTSIDE, Span
from chunkstudio.formats.standoff.aligning import trimmed
from chunkstudio.formats.standoff.annotated_text import AnnotatedText, Mark
from chunkstudio.formats.standoff.offsets import Offsets
from chunkstudio.formats.text.tokenising import Extent

_LIKENESSES: list[Callable[[Span, Span], bool]] = [
    lambda old, new: old[:2] == new[:2],
    lambda old, new: old.type == new.type,
    lambda *_: True,
]


def matched(
    marks: Sequence[Mark],
    spans: Sequence[Span],
    tokens: Sequence[Extent],
    text: AnnotatedText,
    offsets: Offsets,
) -> list[Mark]:
    """The file's marks as the sorted `spans` now have them, in the file's order, then the new.

    A mark stays as it is if it is on none of `tokens`, as those of a deleted sentence are.
    """
    old = [_on_tokens(trimmed(offsets.read(mark), text.text), text.tokens) for mark in marks]
    kept = set(old) & set(spans)
    fresh = _Stretches([span for span in spans if span not in kept])
    if not fresh.spans and len(kept) == len(set(old)):
        return list(marks)
    present = _Stretches(sorted(Span(start, stop, "") for start, stop in tokens if start < stop))
    # A span labelled O says that no other is there, so it goes only where one now is.
    changed = {
        span: None
        for span in old
        if span not in kept and any((fresh if span.type == OUTSIDE else present).over(span))
    }
    heirs: dict[Span, Span] = {}
    unclaimed = dict.fromkeys(fresh.spans)
    for is_alike in _LIKENESSES:
        for span in [each for each in changed if each not in heirs]:
            candidates = (x for x in fresh.over(span) if x in unclaimed and is_alike(span, x))
            if heir := next(candidates, None):
                heirs[span] = heir
                del unclaimed[heir]

    def written(span: Span, old: Mark | None = None) -> Mark:
        quotation = text.text[span.start : span.stop]
        return offsets.written(Mark(*span, old and old.key, quotation, old and old.line))

    revised = [
        written(heirs[span], mark) if span in heirs else mark
        for mark, span in zip(marks, old, strict=True)
        if span in heirs or span not in changed
    ]
    return [*revised, *map(written, unclaimed)]


def _on_tokens(span: Span, given: Sequence[Extent] | None) -> Span:
    """The span as it was read. A file's own tokens may leave out words at its ends."""
    first = bisect_right(given or (), span.start, key=lambda token: token[1])
    stop = bisect_left(given or (), (span.stop,))
    if not given or first >= stop:
        return span
    return Span(max(span.start, given[first][0]), min(span.stop, given[stop - 1][1]), span.type)


class _Stretches:
    """Sorted spans, among which to find those that overlap another."""

    def __init__(self, spans: Sequence[Span]) -> None:
        self.spans = spans
        self._furthest = list(accumulate((span.stop for span in spans), max))

    def over(self, span: Span) -> Iterator[Span]:
        first = bisect_left(self._furthest, span.start + 1)
        stop = bisect_left(self.spans, span.stop, key=lambda each: each.start)
        return (each for each in self.spans[first:stop] if each.stop > span.start)
