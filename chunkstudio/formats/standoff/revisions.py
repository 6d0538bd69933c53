"""What has become of the texts of a corpus's own file, so that a writer changes that alone."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from chunkstudio.base.errors import InputError
from chunkstudio.corpus.layer import NO_TAG, Kind
from chunkstudio.corpus.spans import OUTSIDE, Span, opening, sentence_spans
from chunkstudio.formats.export import Export
from chunkstudio.formats.options import CHARACTERS
from chunkstudio.formats.sources import OFFSETS, paired, source_layers
from chunkstudio.formats.standoff.aligning import trimmed
from chunkstudio.formats.standoff.annotated_text import AnnotatedText, Mark
from chunkstudio.formats.standoff.mark_matching import matched
from chunkstudio.formats.standoff.offsets import Offsets
from chunkstudio.formats.standoff.passages import refuse_untyped
from chunkstudio.formats.standoff.record_tokens import Home, RecordTokens
from chunkstudio.formats.standoff.span_groups import span_groups
from chunkstudio.formats.text.tokenising import Extent


@dataclass(frozen=True)
class Revision:
    text: AnnotatedText
    # The groups that have changed, each with all its spans, or None if it is now unlabelled.
    # One that is as it was is the file's own `Mark`, one that was moved or relabelled has its key,
    # and a new one has no key. Offsets count the file's unit.
    spans: Mapping[str, Sequence[Mark] | None] = field(default_factory=dict)
    # The layers of tags that have changed, each with a tag for each of the file's tokens.
    tags: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # The numbers of the corpus's tokens that are this text's, and where they stand in it.
    tokens: Sequence[int] = ()
    extents: Sequence[Extent] = ()
    # Whether all of its sentences were deleted, or it was left out as a bad record.
    is_gone: bool = False

    def removed(self, group: str) -> list[Mark]:
        """The file's spans whose keys are no longer in use."""
        if group not in self.spans:
            return []
        kept = {mark.key for mark in self.spans[group] or ()}
        return [mark for mark in self.text.spans.get(group, ()) if mark.key not in kept]


def revisions(
    export: Export,
    texts: Iterable[AnnotatedText | InputError],
    usual_unit: str = CHARACTERS,
    span_layers: Collection[str] | None = None,
) -> Iterator[Revision]:
    """A revision for each of the texts that `read_texts` was given, less the errors.

    Of the export's layers of spans, only `span_layers` are looked at, if they are given.
    """
    reviser = _Reviser(export, usual_unit, span_layers)
    homes = dict(RecordTokens(export.corpus).homes())
    for number, text in export.progress.each(list(enumerate(texts))):
        if isinstance(text, AnnotatedText):
            # One that has words or spans and gave no tokens was a bad record.
            has_spans = any(x.label != OUTSIDE for each in text.spans.values() for x in each)
            unread = Revision(text, is_gone=bool(text.text.strip()) or has_spans)
            yield reviser.revise(text, homes[number]) if number in homes else unread


class _Reviser:
    def __init__(
        self, export: Export, usual_unit: str, span_layers: Collection[str] | None
    ) -> None:
        corpus, source = export.corpus, export.corpus.source
        assert source is not None
        assert corpus.extents is not None
        refuse_untyped(export)
        self._corpus, self._extents = corpus, corpus.extents
        self._sentences = corpus.sentence_numbers()
        self._unit = source.options.get(OFFSETS, usual_unit)
        columns = source_layers(source)
        origins = paired(corpus, columns)
        self._tags = {
            origins[each.name].column if each.name in origins else each.name: each
            for each in corpus.layers_of(Kind.TAGS)
        }
        groups = {
            key: layers
            for key, layers in span_groups(export).items()
            if span_layers is None or layers[0].name in span_layers
        }
        self._groups = {key: [corpus.layer(x.name) for x in each] for key, each in groups.items()}
        self._labelled = {
            key: np.logical_or.reduce([layer.labelled for layer in layers])
            for key, layers in self._groups.items()
        }
        self._removed = {x.column for x in columns if x.kind is Kind.SPANS} - groups.keys()

    def revise(self, text: AnnotatedText, home: Home) -> Revision:
        if not len(home.tokens):
            return Revision(text, is_gone=True)
        extents = [(a, b) for a, b in (self._extents[home.tokens] - home.shift).tolist()]
        offsets = Offsets(text.text, self._unit)
        spans: dict[str, list[Mark] | None] = dict.fromkeys(self._removed & text.spans.keys())
        for key, labelled in self._labelled.items():
            old = text.spans.get(key)
            if labelled[self._sentences[home.tokens]].any():
                new = self._spans(key, home, extents, text.text)
                marks = matched(old or (), new, extents, text, offsets)
                if old is None or marks != list(old):
                    spans[key] = marks
            elif old is not None:
                spans[key] = None
        tags = dict(self._changed_tags(text, home, extents))
        return Revision(text, spans, tags, home.tokens.tolist(), extents)

    def _spans(self, key: str, home: Home, extents: Sequence[Extent], text: str) -> list[Span]:
        """In characters. One of words that were typed in covers none, and is left out."""
        found = []
        firsts = np.flatnonzero(np.diff(self._sentences[home.tokens], prepend=-1)).tolist()
        for layer in self._groups[key]:
            labels = layer.column.take(home.tokens).strings()
            for first in firsts:
                labels[first] = opening(labels[first])
            for start, stop, label in sentence_spans(labels):
                found.append(trimmed(Mark(extents[start][0], extents[stop - 1][1], label), text))
        return sorted({span for span in found if span.start < span.stop})

    def _changed_tags(
        self, text: AnnotatedText, home: Home, extents: Sequence[Extent]
    ) -> Iterator[tuple[str, list[str]]]:
        """A token of the file takes the tag of whatever now has its first letter."""
        if text.tokens is None or not self._tags:
            return
        holders = {at: n for n, extent in enumerate(extents) for at in range(*extent)}
        for key, layer in self._tags.items():
            now = layer.column.take(home.tokens).strings()
            old = list(text.tags.get(key) or [NO_TAG] * len(text.tokens))
            pairs = zip(text.tokens, old, strict=True)
            if (new := [now[holders[at]] if at in holders else x for (at, _), x in pairs]) != old:
                yield key, new
