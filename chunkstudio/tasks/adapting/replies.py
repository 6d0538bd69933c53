"""A project's replies as one set of taggers can use them, and the tags to give more with."""

from collections import Counter
from collections.abc import Sequence

from chunkstudio.adaptation.adapter import Adapter
from chunkstudio.adaptation.answers import (
    Answers,
    Subject,
    Use,
    described,
    new_tags,
    tag_name,
)
from chunkstudio.adaptation.tagset import TagInfo, checked_tags, describe_tags
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.project.adaptation import AdaptationStore
from chunkstudio.tasks.adapting.tag_keys import TagKeys

_LIKELY_TAGS_FIRST = 5
_USED_TAGS_FIRST = 2


class Replies:
    """Each is stored as it is given, as a step of the project's history."""

    def __init__(self, adapter: Adapter, store: AdaptationStore) -> None:
        self._adapter, self._store = adapter, store
        self._labels = adapter.taggers.labels
        self._tags = describe_tags(adapter.taggers.tnt)
        self.reread()
        self.keys = TagKeys(adapter, store, self._new_tags)

    def reread(self) -> None:
        self.all = self._store.replies
        # Those that the taggers go by. The others are only kept.
        self.answers: Answers = {
            subject: tags
            for subject, tags in self.all.items()
            if tags and not self.why_unused(subject)
        }
        self._new_tags = new_tags(self.answers.values(), self._labels)

    def why_unused(self, subject: Subject) -> str:
        if not all(tag in self._labels or tag != tag_name(tag) for tag in self.all[subject]):
            return "The source lacks one of these tags."
        if isinstance(subject, str) and subject not in self._adapter.words.vocabulary:
            usual = self._adapter.domains.spellings.respell(subject)
            return "" if usual.lower() == subject else f"{subject} is read as {usual}."
        return ""

    def offered_tags(self, likely: Sequence[str]) -> list[TagInfo]:
        """Every tag, with the likeliest answers first."""
        # No tagger thinks of the tag that the new domain's words keep getting.
        used = Counter(tag_name(tags[0]) for tags in self.answers.values())
        first = [*likely[:_LIKELY_TAGS_FIRST], *dict(used.most_common(_USED_TAGS_FIRST))]
        places = {tag: place for place, tag in enumerate(dict.fromkeys(first))}
        added = [TagInfo(tag, "Added by you", ()) for tag in self._new_tags]
        return sorted([*added, *self._tags], key=lambda info: places.get(info.tag, len(places)))

    def give(self, subject: Subject, typed: Sequence[str]) -> None:
        tags = checked_tags(typed, self._labels, self._new_tags)
        if isinstance(subject, Use) and len(tags) > 1:
            raise ChunkStudioError("One use has one tag. For a word's usual tags, press Esc first.")
        names = list(map(tag_name, tags))
        self._put(subject, tags, f"Tag {described(subject)} {' '.join(names)}")
        self.keys.add(names)

    def skip(self, subject: Subject) -> None:
        self._put(subject, (), f"Skip {described(subject)}")

    def _put(self, subject: Subject, tags: tuple[str, ...], description: str) -> None:
        replies = dict(self.all)
        # An answer that is changed keeps its place on the curve, and a skip had none.
        if not replies.get(subject):
            replies.pop(subject, None)
        self._store.set_replies(replies | {subject: tags}, description)
        self.reread()
