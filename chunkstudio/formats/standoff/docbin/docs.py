"""A spaCy document by its characters: its entities and spans, and edits that split its tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np

from chunkstudio.corpus.layer import NO_TAG
from chunkstudio.formats.standoff.annotated_text import Mark
from chunkstudio.formats.standoff.docbin.file import Doc, GroupSpan, SpanGroup, Strings
from chunkstudio.formats.text.tokenising import Extent
from chunkstudio.formats.text_files import check_size

# The values of ENT_IOB.
_MISSING, _INSIDE, _OUTSIDE, _BEGIN = range(4)
_ENTITY_FIELDS = ["ENT_IOB", "ENT_TYPE", "ENT_KB_ID", "ENT_ID"]
# Where spaCy's span categoriser keeps a score for each span of a group.
_SCORES = "scores"


class SpelledDoc:
    def __init__(self, doc: Doc, strings: Strings) -> None:
        self.doc, self._strings = doc, strings
        self._spell()

    def _spell(self) -> None:
        self._orths = [self._strings[code] for code in self.doc.tokens["ORTH"].tolist()]
        check_size(sum(map(len, self._orths)))
        pairs = zip(self._orths, self.doc.spaces.tolist(), strict=True)
        spaced = [orth + " " * space for orth, space in pairs]
        self.text = "".join(spaced)
        # Of each token, and then the text's end.
        self._starts = list(accumulate(map(len, spaced), initial=0))
        # The numbers of the tokens that are more than white space.
        self.words = [number for number, orth in enumerate(self._orths) if orth.strip()]

    def word_extents(self) -> list[Extent]:
        pairs = ((self._starts[number], self._orths[number]) for number in self.words)
        return [(at + len(x) - len(x.lstrip()), at + len(x.rstrip())) for at, x in pairs]

    def tags(self, attribute: str) -> list[str]:
        """A tag for each word, or none at all."""
        codes = self.doc.tokens[attribute][self.words].tolist()
        return [self._strings[code].strip() or NO_TAG for code in codes] if any(codes) else []

    def sentence_starts(self) -> list[int]:
        """As in spaCy, a parse decides: a sentence starts where no arc passes."""
        opens = self.doc.signed("SENT_START") == 1
        if self.doc.tokens["DEP"].any() and not opens.any():
            places = np.arange(len(opens))
            heads = (places + self.doc.signed("HEAD")).clip(0, len(places) - 1)
            reach = np.maximum(places, heads)
            np.maximum.at(reach, heads, places)
            opens[1:] = np.maximum.accumulate(reach)[:-1] < places[1:]
            opens &= self.doc.tokens["DEP"] != 0
        return [self._starts[number] for number in np.flatnonzero(opens).tolist()]

    def unknown_words(self) -> list[bool]:
        """For each word, whether nobody has said if it is in an entity."""
        return [x == _MISSING for x in self.doc.tokens["ENT_IOB"][self.words].tolist()]

    def entities(self) -> Iterator[Mark]:
        """Each has its first character as its key. A blocked token has no type, and is in none."""
        tokens, runs = self.doc.tokens, list[list[int]]()
        pairs = zip(tokens["ENT_IOB"].tolist(), tokens["ENT_TYPE"].tolist(), strict=True)
        for number, (state, label) in enumerate(pairs):
            if state == _INSIDE and runs and runs[-1][1:] == [number, label]:
                runs[-1][1] += 1
            elif label and state in (_BEGIN, _INSIDE):
                runs.append([number, number + 1, label])
        for start, stop, label in runs:
            yield Mark(*self._extent(start, stop), self._strings[label], self._starts[start])

    def group_marks(self, key: str, group: SpanGroup) -> Iterator[Mark]:
        """Each has its place in the group as its key. One with no label has the group's."""
        for place, span in enumerate(group.spans):
            if not 0 <= span.start <= span.stop <= len(self._orths):
                raise IndexError(f"a span of {key} lies outside it")
            yield Mark(
                *self._extent(span.start, span.stop), self._strings[span.label] or key, place
            )

    def covers_a_word(self, mark: Mark) -> bool:
        return bool(self.text[mark.start : mark.stop].strip())

    def set_tags(self, attribute: str, tags: Sequence[str]) -> None:
        codes = [0 if tag == NO_TAG else self._strings.add(tag) for tag in tags]
        self.doc.tokens[attribute][self.words] = np.array(codes, np.uint64)

    def set_entities(self, marks: Sequence[Mark], sentences: Iterable[tuple[Extent, bool]]) -> None:
        """Within these sentences, each labelled or not. An entity's ids follow its key."""
        tokens, old = self.doc.tokens, list(filter(self.covers_a_word, self.entities()))
        ids = {x.key: tokens[_ENTITY_FIELDS[2:]][self._cover(x).start].item() for x in old}
        entities, is_word = tokens[_ENTITY_FIELDS], np.zeros(len(tokens), bool)
        is_word[self.words] = True
        # A sentence that was only partly annotated keeps that much until it is labelled.
        is_rewritten, is_cleared = np.zeros((2, len(tokens)), bool)
        for extent, is_labelled in sentences:
            cover = self._cover(extent)
            unknown = tokens["ENT_IOB"][cover] == _MISSING
            was_labelled = not (unknown & is_word[cover]).any()
            is_rewritten[cover] |= is_labelled or was_labelled
            is_cleared[cover] = was_labelled and not is_labelled
            if is_labelled and not was_labelled:
                entities[cover][unknown] = (_OUTSIDE, 0, 0, 0)
        for mark in set(old) - set(marks):
            if is_rewritten[self._cover(mark)].any():
                entities[self._cover(mark)] = (_OUTSIDE, 0, 0, 0)
        entities[is_cleared] = (_MISSING, 0, 0, 0)
        for mark in set(marks) - set(old):
            cover, label = self._cover(mark), self._strings.add(mark.label)
            entities[cover] = (_INSIDE, label, *ids.get(mark.key, (0, 0)))
            tokens["ENT_IOB"][cover.start] = _BEGIN

    def revised_group(self, key: str, group: SpanGroup, marks: Sequence[Mark]) -> SpanGroup:
        """A span's ids and score follow its key."""
        old = list(self.group_marks(key, group))
        kept = {x.key: x for x in [*(x for x in old if not self.covers_a_word(x)), *marks]}
        ordered = [kept[place] for place in range(len(old)) if place in kept]
        ordered += (mark for mark in marks if mark.key is None)
        spans = []
        for mark in ordered:
            if isinstance(mark.key, int) and mark == old[mark.key]:
                spans.append(group.spans[mark.key])
                continue
            ids = group.spans[mark.key][:2] if isinstance(mark.key, int) else (0, 0)
            cover, label = self._cover(mark), self._strings.add(mark.label)
            extent = self._extent(cover.start, cover.stop)
            spans.append(GroupSpan(*ids, label, cover.start, cover.stop, *extent))
        attributes, scores = group.attributes, group.attributes.get(_SCORES)
        if (
            isinstance(scores, list | np.ndarray)
            and np.ndim(scores) == 1
            and len(scores) == len(old)
        ):
            now = [scores[x.key] if isinstance(x.key, int) else 1.0 for x in ordered]
            is_list = isinstance(scores, list)
            attributes = attributes | {_SCORES: now if is_list else np.array(now, np.float32)}
        return SpanGroup(group.name, attributes, spans)

    def split_at(self, characters: Collection[int]) -> None:
        """As spaCy's retokenizer does. The further pieces of a token depend on its first."""
        cuts: dict[int, list[int]] = {}
        for character in sorted(characters):
            number = min(bisect_right(self._starts, character), len(self._orths)) - 1
            orth, at = self._orths[number], character - self._starts[number]
            if orth[:at].strip() and orth[at:].strip():
                cuts.setdefault(number, []).append(at)
        if not cuts:
            return
        doc = self.doc
        counts = np.array([len(cuts.get(number, ())) + 1 for number in range(len(doc.tokens))])
        firsts = np.array([0, *counts.cumsum()])
        heads = (np.arange(len(counts)) + doc.signed("HEAD")).clip(0, len(counts) - 1)
        doc.tokens, doc.spaces = doc.tokens.repeat(counts), doc.spaces.repeat(counts)
        doc.signed("HEAD")[firsts[:-1]] = firsts[heads] - firsts[:-1]
        for number, places in cuts.items():
            orth = self._orths[number]
            self._fill_pieces(firsts[number], [orth[a:b] for a, b in pairwise([0, *places, None])])
        # With this flag spaCy would put a space between the pieces.
        doc.flags = doc.flags | {"has_unknown_spaces": False}
        doc.set_groups({key: _renumbered(x, firsts.tolist()) for key, x in doc.groups().items()})
        self._spell()

    def _fill_pieces(self, first: int, orths: Sequence[str]) -> None:
        doc, stop = self.doc, first + len(orths)
        pieces, further = doc.tokens[first:stop], doc.tokens[first + 1 : stop]
        pieces["ORTH"] = np.array([self._strings.add(each) for each in orths], np.uint64)
        pieces["NORM"] = 0
        if pieces["LEMMA"].any():
            pieces["LEMMA"] = pieces["ORTH"]
        if pieces["DEP"].any():
            further["DEP"] = self._strings.add("dep")
            doc.signed("HEAD")[first + 1 : stop] = -np.arange(1, len(orths))
        further["ENT_IOB"][further["ENT_IOB"] == _BEGIN] = (
            _INSIDE if pieces["ENT_TYPE"][0] else _BEGIN
        )
        doc.signed("SENT_START")[first + 1 : stop] = -1 if doc.signed("SENT_START")[1:].any() else 0
        doc.spaces[first : stop - 1] = False

    def _extent(self, start: int, stop: int) -> Extent:
        end = self._starts[stop - 1] + len(self._orths[stop - 1]) if stop > start else None
        return self._starts[start], self._starts[start] if end is None else end

    def _cover(self, extent: Extent | Mark) -> slice:
        """The tokens that have these characters."""
        return slice(
            bisect_right(self._starts, extent[0]) - 1, bisect_left(self._starts, extent[1])
        )


def _renumbered(group: SpanGroup, firsts: Sequence[int]) -> SpanGroup:
    spans = [x._replace(start=firsts[x.start], stop=firsts[x.stop]) for x in group.spans]
    return group._replace(spans=spans)
