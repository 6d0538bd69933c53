"""Answers and mappings as small tables that a person can write."""

from collections.abc import Mapping
from pathlib import Path

from chunkstudio.adaptation.answers import Answers, Pattern, Subject, Use, heading, new_tags
from chunkstudio.adaptation.tagset import checked_tags
from chunkstudio.base.errors import ChunkStudioError, at_line
from chunkstudio.corpus.column import Vocabulary
from chunkstudio.formats.tables.cells import folded
from chunkstudio.formats.tables.records import read_records, write_records
from chunkstudio.formats.tables.result_rows import Cells

_LEXICON_COLUMNS = ("word", "tags")
# Only a list with patterns or uses needs these.
_SCOPE = "applies_to"
_MORE_COLUMNS = (_SCOPE, "before", "after", "occurrence")
_MAPPING_COLUMNS = ("from", "to")


def read_lexicon(path: Path | str, tagset: Vocabulary, encoding: str = "utf-8") -> Answers:
    """Read the columns ``word`` and ``tags``, in which spaces part the tags, and any others."""
    records = read_records(path, _LEXICON_COLUMNS, encoding, _MORE_COLUMNS, as_shown=True)
    added = new_tags((record["tags"].split() for _, record in records), tagset)
    answers: dict[Subject, tuple[str, ...]] = {}
    for line, record in records:
        with at_line(path, line):
            subject = _subject(Cells(record))
            tags = checked_tags(record["tags"].split(), tagset, added)
            if isinstance(subject, Use) and len(tags) > 1:
                raise ChunkStudioError(f"one use has one tag, not {' '.join(tags)}.")
            if answers.setdefault(subject, tags) != tags:
                what = "this use of " * isinstance(subject, Use) + heading(subject)
                raise ChunkStudioError(
                    f"{what} is listed twice, in some casing, with different tags."
                )
    return answers


def write_lexicon(answers: Answers, path: Path | str) -> None:
    rows = [_row(subject, " ".join(tags)) for subject, tags in answers.items()]
    has_more = not all(isinstance(subject, str) for subject in answers)
    columns = _LEXICON_COLUMNS + _MORE_COLUMNS * has_more
    write_records(path, columns, [row[: len(columns)] for row in rows])


def _row(subject: Subject, tags: str) -> tuple[object, ...]:
    if isinstance(subject, Use):
        return subject.word, tags, "use", subject.before, subject.after, subject.occurrence
    scope = "pattern" if isinstance(subject, Pattern) else "word"
    return heading(subject), tags, scope, None, None, None


def _subject(cells: Cells) -> Subject:
    word, scope = cells.text("word"), folded(cells.text(_SCOPE))
    if not word:
        raise ChunkStudioError("the word is missing.")
    if scope == "use":
        occurrence = cells.count("occurrence") if cells.text("occurrence") else 1
        if not occurrence:
            raise ChunkStudioError("occurrence counts from 1.")
        before, after = (" ".join(cells.text(side).split()) for side in ("before", "after"))
        return Use(before, word, after, occurrence)
    if scope not in ("", "word", "pattern"):
        raise ChunkStudioError(f"{_SCOPE} is word, pattern or use, not {cells.text(_SCOPE)!r}.")
    if cells.has(_SCOPE) and (cells.text("before") or cells.text("after")):
        raise ChunkStudioError(f"the row has words before or after, so its {_SCOPE} must be use.")
    return Pattern(word.lower()) if scope == "pattern" else word.lower()


def read_mapping(path: Path | str, encoding: str = "utf-8") -> dict[str, str]:
    """Read the columns ``from`` and ``to``, which hold tags or spellings."""
    mapping: dict[str, str] = {}
    for line, record in read_records(path, _MAPPING_COLUMNS, encoding, as_shown=True):
        with at_line(path, line):
            add_pair(mapping, record["from"], record["to"])
    return mapping


def write_mapping(mapping: Mapping[str, str], path: Path | str) -> None:
    write_records(path, _MAPPING_COLUMNS, list(mapping.items()))


def add_pair(mapping: dict[str, str], old: str, new: str) -> None:
    if not (old and new):
        raise ChunkStudioError(f"The mapping of {old or new} needs both a from and a to.")
    if mapping.setdefault(old, new) != new:
        raise ChunkStudioError(f"{old} is mapped twice: to {mapping[old]} and to {new}.")
