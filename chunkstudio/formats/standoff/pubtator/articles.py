"""The articles of a PubTator file, as lines and as texts with spans."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import Progress
from chunkstudio.formats.grid import quoted
from chunkstudio.formats.line_ends import ended_lines
from chunkstudio.formats.standoff.annotated_text import UNNAMED, AnnotatedText, Mark
from chunkstudio.formats.standoff.span_lists import Text, starts_of, unlabelled_if_bare

TITLE = re.compile(r"([^|\t]+)\|t\|")
# The id, two offsets, the words and the type. A concept and more may follow.
MENTION_FIELDS = 5

_PASSAGE = re.compile(r"([^|\t]+)\|[a-z]+\|(.*)")
_OFFSET = re.compile("[0-9]{1,10}")
# In place of offsets, for the parts of a mention such as "renal and hepatic failure".
_NOWHERE = "-1"
_NO_CONCEPT = ("", "-", "-1")


@dataclass
class Article:
    first_line: int
    # Each with its line end.
    lines: list[tuple[str, str]] = field(default_factory=list)

    def annotated(self) -> AnnotatedText:
        """The key of a span is the place of its line in the article."""
        name, passages, marks = None, [], []
        for place, (line, _) in enumerate(self.lines):
            number, fields = self.first_line + place, line.split("\t")
            if not line.strip():
                continue
            if passage := _PASSAGE.fullmatch(line):
                passages.append(passage[2])
            elif _is_mention(fields):
                start, stop, said, label = fields[1:MENTION_FIELDS]
                marks.append(Mark(int(start), int(stop), label, place, said, number))
            elif not _is_relation(fields):
                raise InputError(
                    f"{quoted(line)} is no title, abstract, mention or relation. A mention has "
                    "the article's id, a start, an end, its words and a type, between tabs.",
                    line=number,
                )
            owner = (passage[1] if passage else fields[0]).strip()
            if not passages or owner != (name := name or owner):
                cause = f"this line is of article {quoted(owner)}, whose title is not above it."
                raise InputError(cause, line=number)
        text = joined_passages(passages)
        spans = {UNNAMED: [_with_quotes(mark, text) for mark in marks]}
        return AnnotatedText(self.first_line, text, spans, name or "", breaks=starts_of(passages))

    def extras(self) -> Iterator[str]:
        for line, _ in self.lines:
            fields = line.split("\t")
            if _is_mention(fields):
                if any(each.strip() not in _NO_CONCEPT for each in fields[MENTION_FIELDS:]):
                    yield "the concepts"
            elif _is_relation(fields) and not _PASSAGE.match(line):
                yield "the concepts" if fields[1] == _NOWHERE else "the relations"


def joined_passages(passages: Sequence[str]) -> str:
    """Offsets count one character between the title and the abstract, which may be empty."""
    return "\n".join(passages).rstrip("\n")


def articles(text: str) -> list[Article]:
    """Each runs from its title to the next. The first has whatever is above that, if anything."""
    found = [Article(1)]
    for number, (line, ending) in enumerate(ended_lines(text), start=1):
        if TITLE.match(line):
            found.append(Article(number))
        found[-1].lines.append((line, ending))
    return found


def texts_of(found: Sequence[Article], progress: Progress) -> list[Text]:
    texts: list[Text] = []
    for article in progress.each(found):
        try:
            texts.append(article.annotated())
        except InputError as fault:
            texts.append(fault)
    return unlabelled_if_bare(texts)


def _is_mention(fields: Sequence[str]) -> bool:
    return len(fields) >= MENTION_FIELDS and all(map(_OFFSET.fullmatch, fields[1:3]))


def _is_relation(fields: Sequence[str]) -> bool:
    return len(fields) > 2 and not fields[1].strip().isdigit()


def _with_quotes(mark: Mark, text: str) -> Mark:
    """The NCBI disease corpus has spaces in a mention where its text has quotation marks."""
    covered = text[mark.start : mark.stop]
    return mark._replace(quotation=covered) if covered.replace('"', " ") == mark.quotation else mark
