"""What a user can answer about, and the answers as a project stores them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from chunkstudio.corpus.column import Vocabulary

# Before a tag of an answer, this says that the source lacks it and that this is meant.
NEW = "new:"
WILDCARDS = "*?["

_SHOWN_BESIDE = 2


@dataclass(frozen=True)
class Pattern:
    """All words that fit lower-cased wildcards, such as ``*-``."""

    text: str


@dataclass(frozen=True)
class Use:
    """One use of a word. It carries its sentence, and so outlasts changes to the text around it."""

    before: str
    word: str
    after: str
    # Which of several equal sentences it is in.
    occurrence: int = 1


@dataclass(frozen=True)
class Uses:
    """A word's doubtful uses. The user fixes some one by one, or passes them with no tags."""

    word: str


# A string is a lower-cased word. The user is asked about a topic, and answers for a subject.
Topic = str | Pattern | Uses
Subject = str | Pattern | Uses | Use
# The tags of each, likeliest first, in the order in which they were first given.
Answers = Mapping[Subject, tuple[str, ...]]


def heading(subject: Subject) -> str:
    """The lower-cased word or pattern."""
    if isinstance(subject, str):
        return subject
    return subject.text if isinstance(subject, Pattern) else subject.word.lower()


def described(subject: Subject) -> str:
    """In a few words, for a list or a menu."""
    if isinstance(subject, Use):
        before, after = subject.before.split()[-_SHOWN_BESIDE:], subject.after.split()
        return " ".join([*before, f"[{subject.word}]", *after[:_SHOWN_BESIDE]])
    return f"uses of {subject.word}" if isinstance(subject, Uses) else heading(subject)


def tag_name(tag: str) -> str:
    return tag[len(NEW) :] if tag.lower().startswith(NEW) else tag


def new_tags(answers: Iterable[Sequence[str]], tagset: Vocabulary) -> tuple[str, ...]:
    """The names of those that the answers add to a tagset, in order of first use."""
    marked = (tag for tags in answers for tag in tags if tag != tag_name(tag))
    return tuple(name for name in dict.fromkeys(map(tag_name, marked)) if name not in tagset)


def subject_record(subject: Subject) -> Any:
    match subject:
        case Pattern(text):
            return {"pattern": text}
        case Use(before, word, after, occurrence):
            return {"before": before, "word": word, "after": after, "occurrence": occurrence}
        case Uses(word):
            return {"uses": word}
    return subject


def subject_from_record(record: Any) -> Subject:
    match record:
        case {"pattern": text}:
            return Pattern(text)
        case {"before": before, "word": word, "after": after, "occurrence": occurrence}:
            return Use(before, word, after, occurrence)
        case {"uses": word}:
            return Uses(word)
    return str(record)
