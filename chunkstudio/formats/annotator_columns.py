"""A column for each annotator, with a gap wherever they did not label a sentence."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from chunkstudio.corpus.layer import NO_TAG, Kind
from chunkstudio.corpus.spans import OUTSIDE
from chunkstudio.formats.layer_names import is_phrase
from chunkstudio.formats.roles import echoes, holds_spans, is_filler, looks_like_tags

GAP = "?"
GAPS = (GAP, NO_TAG, "")


class AnnotatorColumns(NamedTuple):
    kind: Kind = Kind.SPANS
    places: Sequence[int] = ()
    # Those of them that have labels in the sample.
    filled: Sequence[int] = ()
    has_gaps: bool = False


class _Sample(NamedTuple):
    labels: Sequence[str]
    gaps: set[str]

    @classmethod
    def of(cls, cells: Sequence[str], words: Sequence[str]) -> "_Sample":
        if not (marks := {*GAPS} & {*cells}):
            return cls(cells, marks)
        # Some tagsets give a question mark itself as its tag.
        gaps = {x for x, word in zip(cells, words, strict=True) if x in marks and x != word}
        return cls([x for x in cells if x not in marks], gaps)

    @property
    def holds_spans(self) -> bool:
        """A column with no O has _ in its place, and not for a gap."""
        is_whole = self.gaps <= {GAP} or OUTSIDE in self.labels
        return bool(self.labels) and is_whole and holds_spans(self.labels)

    @property
    def types(self) -> set[str]:
        return {x[2:] if x[1:2] == "-" else x for x in {*self.labels}} - {OUTSIDE}


def annotator_columns(
    columns: Sequence[Sequence[str]], word: int, sentence: int | None = None
) -> AnnotatorColumns:
    """The columns of a sample that label the same thing, if there are several.

    One that is all gaps counts among them, since its annotator may start further down.
    """
    words = columns[word]
    samples = {
        at: _Sample.of(cells, words)
        for at, cells in enumerate(columns)
        if at not in (word, sentence) and len(cells) == len(words)
    }
    unseen = [at for at, each in samples.items() if each.gaps and not each.labels]
    if spans := {at: each.types for at, each in samples.items() if each.holds_spans}:
        # Gaps show an annotator, who may have had other names to label than the rest.
        gapped = [at for at in spans if samples[at].gaps and spans[at]]
        family = {at: all(map(is_phrase, types)) for at, types in spans.items()}
        alike = [at for at in spans if gapped and family[at] == family[gapped[0]]]
        kind, filled = Kind.SPANS, sorted({*alike, *gapped}) or _kindred(spans, 0)
    else:
        tags = {at: {*x.labels} for at, x in samples.items() if _holds_tags(x.labels, words)}
        kind, filled = Kind.TAGS, _kindred(tags, 0.5)
    is_marked = any(GAP in samples[at].gaps for at in (*filled, *unseen))
    has_gaps = is_marked or any(samples[at].gaps for at in filled)
    if kind is Kind.TAGS and not (is_marked or (has_gaps and len(filled) > 2)):
        return AnnotatorColumns()  # Two tagsets may be alike, and _ is no tag in either.
    if len(filled) == 1 and not is_marked:
        # Empty columns, and filler before the labels, are too common to say anything.
        unseen = [
            at for at in unseen if NO_TAG in samples[at].gaps and (has_gaps or at > max(spans))
        ]
    else:
        filled = sorted({*filled, *(at for at, types in spans.items() if not types)})
    if not filled or len(filled) + len(unseen) < 2:
        return AnnotatorColumns()
    return AnnotatorColumns(kind, sorted([*filled, *unseen]), filled, has_gaps)


def _holds_tags(cells: Sequence[str], words: Sequence[str]) -> bool:
    is_lemmas = len(cells) == len(words) and echoes(cells, words)
    return bool(cells) and looks_like_tags(cells) and not (is_lemmas or is_filler(cells))


def _kindred(label_sets: Mapping[int, set[str]], least_share: float) -> list[int]:
    """The most columns that each have more than this share of their labels in one of them."""
    groups = (
        [
            at
            for at, own in label_sets.items()
            if at == first or len(own & x) > least_share * len(own)
        ]
        for first, x in sorted(label_sets.items(), key=lambda each: -len(each[1]))
    )
    return max(groups, key=len, default=[])
