"""Which sentences of several corpora are the same: by id, and otherwise by text."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, islice
from typing import NamedTuple

from chunkstudio.annotation.merging.work_ids import is_work_id

# Runs of sentences that are cut differently are found by their first letters.
_KEY_LETTERS, _MOST_TRIES = 16, 8
# So many sentences in the same order on both sides are no chance.
_PASSAGE = 3
# Under one id, texts that are this alike are one sentence, which somebody has corrected.
_LEAST_LIKENESS, _LONGEST_COMPARED = 0.75, 5000


class Link(NamedTuple):
    """Runs of sentences, of a corpus and of the pool, that have one text."""

    own: range
    pooled: range


class Pool:
    """The sentences of all the corpora so far, each once. Texts are `Letters.texts`."""

    def __init__(self, *, are_ids_sure: bool = False) -> None:
        # Whether sentences of one id are the same, however their texts differ.
        self.are_ids_sure = are_ids_sure
        self.texts: list[str] = []
        # Empty for a sentence with none. Those of one document share its id.
        self.ids: list[str] = []
        # Where each sentence starts in all the texts joined, and the last one stops.
        self.edges = [0]
        self.by_text: defaultdict[str, list[int]] = defaultdict(list)
        self.by_id: defaultdict[str, list[int]] = defaultdict(list)
        self.by_opening: defaultdict[str, list[int]] = defaultdict(list)

    def take_in(self, texts: Sequence[str], ids: Sequence[str]) -> tuple[list[Link], list[int]]:
        """Gives a link for every sentence, in order, and the sentences that joined the pool."""
        links = _Matcher(self, texts, ids).links() if self.texts else []
        new = sorted({*range(len(texts))}.difference(*(link.own for link in links)))
        first = len(self.texts)
        self.texts += (texts[each] for each in new)
        self.ids += (ids[each] for each in new)
        self.edges += islice(
            accumulate(map(len, self.texts[first:]), initial=self.edges[-1]), 1, None
        )
        for number, own in enumerate(new, start=first):
            self.by_text[texts[own]].append(number)
            self.by_id[ids[own]].append(number)
            self.by_opening[_opening(self.texts, number)].append(number)
            links.append(Link(range(own, own + 1), range(number, number + 1)))
        return sorted(links, key=lambda link: link.own.start), new


class _Matcher:
    def __init__(self, pool: Pool, texts: Sequence[str], ids: Sequence[str]) -> None:
        self._pool, self._texts, self._ids = pool, texts, ids
        self._uses = Counter(texts)
        self._links: list[Link] = []
        self._own_taken: set[int] = set()
        self._pooled_taken: set[int] = set()
        self._trusts_ids = pool.are_ids_sure or self._ids_agree()
        # A file that numbers its sentences from the top says nothing by a number that differs.
        self._parts_by_id = self._trusts_ids and not (pool.are_ids_sure or _count_up(ids))

    def links(self) -> list[Link]:
        if self._trusts_ids:
            self._link_equal(by_id=True)
        self._link_runs()
        if self._trusts_ids:
            self._link_corrected()
        self._link_equal(by_id=False, as_many=True)
        self._link_neighbours()
        self._link_equal(by_id=False)
        return self._links

    def _ids_agree(self) -> bool:
        """Tools number their records afresh, so ids must be seen to go with the texts."""
        if any(map(is_work_id, self._ids[:1])):
            return True
        pool, balance = self._pool, 0
        for text, own in zip(self._texts, self._ids, strict=True):
            theirs = {pool.ids[at] for at in pool.by_text.get(text, ())[:_MOST_TRIES]} - {""}
            if own in theirs or (own and len(theirs) == 1):
                balance += 1 if own in theirs else -1
        return balance > 0

    def _may_pair(self, own: int, pooled: int) -> bool:
        if own in self._own_taken or pooled in self._pooled_taken:
            return False
        ours, theirs = self._ids[own], self._pool.ids[pooled]
        return not (self._parts_by_id and ours and theirs and ours != theirs)

    def _link(self, own: range, pooled: range) -> None:
        self._links.append(Link(own, pooled))
        self._own_taken.update(own)
        self._pooled_taken.update(pooled)

    def _open(self) -> Iterator[int]:
        return (own for own in range(len(self._texts)) if own not in self._own_taken)

    def _link_equal(self, *, by_id: bool, as_many: bool = False) -> None:
        """Repeats pair off in order: all, or those of which both sides have `as_many`.

        Each list of candidates is gone through once.
        """
        pool, queues = self._pool, dict[tuple[str, str], Iterator[int]]()
        for own in self._open():
            text, name = self._texts[own], self._ids[own] * by_id
            is_uneven = self._uses[text] != len(pool.by_text.get(text, ()))
            if (by_id and not name) or (as_many and is_uneven):
                continue
            if (text, name) not in queues:
                alike = min(pool.by_text.get(text, []), pool.by_id.get(name, []), key=len)
                queues[text, name] = iter(alike if by_id else pool.by_text.get(text, []))
            for at in queues[text, name]:
                if (
                    pool.texts[at] == text
                    and name in ("", pool.ids[at])
                    and self._may_pair(own, at)
                ):
                    self._link(range(own, own + 1), range(at, at + 1))
                    break

    def _link_neighbours(self) -> None:
        """Where one side has fewer of a repeat, a passage that both have shows which it has."""
        texts, pooled = self._texts, self._pool.texts
        paired = {link.own.start: link.pooled.start for link in self._links}
        for step in (1, -1):
            for own in list(self._open())[::step]:
                behind = range(step, step * (_PASSAGE + 1), step)
                places = {paired[own - x] + x if own - x in paired else -1 for x in behind}
                at = places.pop()
                is_next = not places and 0 <= at < len(pooled) and texts[own] == pooled[at]
                if is_next and self._may_pair(own, at):
                    self._link(range(own, own + 1), range(at, at + 1))
                    paired[own] = at

    def _link_runs(self) -> None:
        """Where the sentence breaks differ."""
        pool, following = self._pool, 0
        for own in self._open():
            alike = pool.by_opening.get(_opening(self._texts, own), [])[:_MOST_TRIES]
            for at in (following, *alike):
                if link := self._run_from(own, at):
                    self._link(*link)
                    following = link.pooled.stop
                    break

    def _run_from(self, own: int, pooled: int) -> Link | None:
        """The shortest runs from these two sentences that have one text, if the two differ."""
        ours, theirs = self._texts, self._pool.texts
        if pooled >= len(theirs) or not self._may_pair(own, pooled):
            return None
        if ours[own] in self._pool.by_text and theirs[pooled] in self._uses:
            return None
        one, other, own_last, pooled_last = ours[own], theirs[pooled], own, pooled
        while one != other:
            if other.startswith(one) and own_last + 1 < len(ours):
                one, other = ours[own_last := own_last + 1], other[len(one) :]
            elif one.startswith(other) and pooled_last + 1 < len(theirs):
                one, other = one[len(other) :], theirs[pooled_last := pooled_last + 1]
            else:
                return None
            if not self._may_pair(own_last, pooled_last):
                return None
        return Link(range(own, own_last + 1), range(pooled, pooled_last + 1))

    def _link_corrected(self) -> None:
        pool, queues = self._pool, dict[str, list[int]]()
        for own in self._open():
            text, name = self._texts[own], self._ids[own]
            is_elsewhere = text in pool.by_text and not self._parts_by_id
            if not name or is_elsewhere or len(text) > _LONGEST_COMPARED:
                continue
            if name not in queues:
                left = (at for at in pool.by_id.get(name, ()) if at not in self._pooled_taken)
                queues[name] = [at for at in left if pool.texts[at] not in self._uses]
            for at in queues[name][:_MOST_TRIES]:
                if pool.are_ids_sure or _are_alike(text, pool.texts[at]):
                    self._link(range(own, own + 1), range(at, at + 1))
                    queues[name].remove(at)
                    break


def _are_alike(one: str, other: str) -> bool:
    likeness = SequenceMatcher(None, one, other, autojunk=False)
    return likeness.quick_ratio() >= _LEAST_LIKENESS and likeness.ratio() >= _LEAST_LIKENESS


def _opening(texts: Sequence[str], sentence: int) -> str:
    start = texts[sentence][:_KEY_LETTERS]
    if len(start) < _KEY_LETTERS:
        start = "".join(each[:_KEY_LETTERS] for each in texts[sentence : sentence + _KEY_LETTERS])
    return start[:_KEY_LETTERS]


def _count_up(ids: Sequence[str]) -> bool:
    """Whether they are 1, 2, 3 or "Sentence: 0", "Sentence: 1" and so on."""
    numbers = [
        "".join(filter(str.isdecimal, each)).lstrip("0") or "0" for each in dict.fromkeys(ids)
    ]
    return any(numbers == list(map(str, range(first, first + len(numbers)))) for first in (0, 1))
