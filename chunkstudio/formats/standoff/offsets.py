"""Whether offsets count characters or UTF-16 units, which differ after an emoji."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.formats.options import CHARACTERS, OFFSET_UNITS, UTF16
from chunkstudio.formats.standoff.annotated_text import AnnotatedText, Mark

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
# From here on, scripts do not put spaces between words, so a span may end between any letters.
_FIRST_UNSPACED = "\u0e00"
# Label Studio quotes a line break as a backslash and an n.
_SPACING = re.compile(r"\s|\\n")


class Offsets:
    """Turns a text's offsets from a unit into characters, and back."""

    def __init__(self, text: str, unit: str) -> None:
        is_plain = unit == CHARACTERS or text.isascii()
        self._wide = [] if is_plain else [each.start() for each in _TWO_UNITS.finditer(text)]
        self._wide_in_units = [at + before for before, at in enumerate(self._wide)]

    def __bool__(self) -> bool:
        """Whether they differ."""
        return bool(self._wide)

    def to_characters(self, offset: int) -> int:
        return offset - bisect_left(self._wide_in_units, offset - 1)

    def from_characters(self, offset: int) -> int:
        return offset + bisect_left(self._wide, offset)

    def read(self, mark: Mark) -> Mark:
        if not self:
            return mark
        return mark._replace(
            start=self.to_characters(mark.start), stop=self.to_characters(mark.stop)
        )

    def written(self, mark: Mark) -> Mark:
        start, stop = self.from_characters(mark.start), self.from_characters(mark.stop)
        return mark._replace(start=start, stop=stop)


class Verdict(NamedTuple):
    # None if the unit makes no difference to any span.
    unit: str | None
    notice: str = ""
    # The numbers of the texts that cannot be read in it.
    misfits: frozenset[int] = frozenset()


class _Fit(IntEnum):
    NONE = 0
    # No word is cut, but white space is taken in or one of the file's own tokens is cut.
    LOOSE = 1
    EXACT = 2


def check_unit(name: str) -> str:
    if (unit := re.sub("[-_]", "", name.strip().lower())) not in OFFSET_UNITS:
        raise ChunkStudioError(f"Offsets count {' or '.join(OFFSET_UNITS)}, not {name!r}.")
    return unit


def in_characters(text: AnnotatedText, unit: str) -> AnnotatedText:
    if not (offsets := Offsets(text.text, unit)):
        return text
    return replace(text, spans={x: list(map(offsets.read, each)) for x, each in text.spans.items()})


def judge_unit(texts: Iterable[tuple[int, AnnotatedText]], likelier: str = CHARACTERS) -> Verdict:
    """The unit in which the spans of these numbered texts fall on the ends of tokens."""
    voters: dict[str, list[int]] = {unit: [] for unit in OFFSET_UNITS}
    neither: list[int] = []
    both: list[int] = []
    for number, text in texts:
        if marks := _shifted_marks(text):
            fits = {unit: _fit(text, marks, Offsets(text.text, unit)) for unit in OFFSET_UNITS}
            if fits[CHARACTERS] != fits[UTF16]:
                voters[max(fits, key=fits.__getitem__)].append(number)
            elif fits[CHARACTERS]:
                both.append(text.line)
            else:
                neither.append(number)
    loser, winner = sorted(voters, key=lambda unit: (len(voters[unit]), unit == likelier))
    if voters[winner]:
        return Verdict(winner, misfits=frozenset(voters[loser]))
    if both:
        counted = "characters" if likelier == CHARACTERS else "UTF-16 units"
        notice = (
            f"After the emoji at line {both[0]}, offsets fit the words both as characters and as "
            f"UTF-16 units, which doccano counts. They are read as {counted}. "
            "If that is wrong, say what they count."
        )
        return Verdict(likelier, notice, frozenset(neither))
    return Verdict(None, misfits=frozenset(neither))


def unit_fault(text: AnnotatedText, unit: str | None) -> InputError:
    how = "neither as characters nor as UTF-16 units" if unit is None else "unlike the others"
    cause = f"after an emoji, the offsets fit the words {how}. Say what they count."
    return InputError(cause, text.path, text.line, option="--offsets utf16")


def cuts_word(text: str, offset: int) -> bool:
    pair = text[offset - 1 : offset + 1]
    return len(pair) == 2 and (pair.isalpha() or pair.isdigit()) and max(pair) < _FIRST_UNSPACED


def is_misquoted(mark: Mark, text: str) -> bool:
    """A span that repeats its own text shows whether its offsets count something else."""
    said, covered = mark.quotation, text[mark.start : mark.stop]
    return said not in (None, covered) and _SPACING.sub("", said or "") != _SPACING.sub("", covered)


def _shifted_marks(text: AnnotatedText) -> list[Mark]:
    if text.text.isascii() or (first := _TWO_UNITS.search(text.text)) is None:
        return []
    return [mark for each in text.spans.values() for mark in each if mark.stop > first.start()]


def _fit(text: AnnotatedText, marks: Sequence[Mark], offsets: Offsets) -> _Fit:
    token_ends = {end for token in text.tokens or () for end in token}
    fit = _Fit.EXACT
    for given in marks:
        mark = offsets.read(given)
        covered, ends = text.text[mark.start : mark.stop], mark[:2]
        if offsets.written(mark) != given or mark.stop > len(text.text) or not covered.strip():
            return _Fit.NONE
        if is_misquoted(mark, text.text):
            return _Fit.NONE
        if mark.quotation is None and any(cuts_word(text.text, end) for end in ends):
            return _Fit.NONE
        if covered != covered.strip() or (token_ends and not token_ends.issuperset(ends)):
            fit = _Fit.LOOSE
    return fit
