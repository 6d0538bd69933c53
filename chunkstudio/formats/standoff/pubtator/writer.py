"""A corpus as PubTator, in the lines of its own file or afresh."""

import re
from collections.abc import Iterator, Sequence

from chunkstudio.base.errors import InputError
from chunkstudio.formats.export import Export
from chunkstudio.formats.format import Aspect
from chunkstudio.formats.line_ends import joined_lines, usual_line_end
from chunkstudio.formats.standoff.aligning import align
from chunkstudio.formats.standoff.annotated_text import AnnotatedText, Mark
from chunkstudio.formats.standoff.passages import passages
from chunkstudio.formats.standoff.pubtator.articles import (
    MENTION_FIELDS,
    Article,
    articles,
    joined_passages,
    texts_of,
)
from chunkstudio.formats.standoff.revisions import Revision, revisions
from chunkstudio.formats.standoff.span_lists import (
    name_losses,
    revised_marks,
    sole_marks,
    starts_of,
    unlabelled_losses,
)
from chunkstudio.formats.standoff.text_losses import SENTENCE_ENDS, WORD_ENDS, text_losses

HOLDS = frozenset({Aspect.DOCUMENTS, Aspect.DOCUMENT_IDS, Aspect.TEXT})

_BREAK = re.compile(r"[\t\r\n]")
_NOT_IN_ID = re.compile(r"[|\s]")
# What PubTator itself writes for a mention with no concept.
_NO_CONCEPT = "-"


def write(export: Export) -> str:
    labels = [export.corpus.column(layer.name) for layer in export.layers]
    if labels:
        export.refuse(_BREAK.search, "a tab would end the type", labels)
    return _revised(export) if export.splices else "".join(_afresh(export))


def losses(export: Export) -> list[str]:
    if export.splices:
        edits = text_losses(export, HOLDS, whole_documents=True)
        return [*edits, *unlabelled_losses(export), *name_losses(export)]
    texts = list(passages(export, whole_documents=True))
    lost = [*dict.fromkeys(x for text in texts for x in _text_losses(text, export))]
    if changed := sum(bool(_NOT_IN_ID.search(text.id)) for text in texts):
        lost.append(f"the spaces and bars in ids ({changed:,}), which become _")
    return [*lost, *name_losses(export)]


def _text_losses(text: AnnotatedText, export: Export) -> Iterator[str]:
    """They are found by reading it back. In an abstract, no line break shows a sentence's end."""
    parts = _title_and_abstract(text)
    written = AnnotatedText(0, joined_passages(parts), text.spans, breaks=starts_of(parts))
    if written.text != text.text and export.corpus.extents is not None:
        yield "the line breaks of the original text"
    try:
        read = align(written, tokenised=False, split=True, progress=export.progress)
    except InputError:
        read = None
    if read and read.tokens != text.tokens:
        yield WORD_ENDS
    if not read or [read.tokens[first][0] for first in read.sentences[:-1]] != text.breaks:
        yield SENTENCE_ENDS


def _revised(export: Export) -> str:
    original = export.own_file.raw_text
    found = articles(original)
    texts = texts_of(found, export.progress.quiet())
    sound = (x for x, text in zip(found, texts, strict=True) if not isinstance(text, InputError))
    usual = usual_line_end(original)
    lines = (
        line + (ending or usual)
        for article, revision in zip(sound, revisions(export, texts), strict=True)
        if not revision.is_gone
        for line, ending in _revised_lines(article, revision)
    )
    return joined_lines(lines, original)


def _revised_lines(article: Article, revision: Revision) -> Sequence[tuple[str, str]]:
    """A new mention goes after the last that starts before it, or else after the text."""
    if not revision.spans:
        return article.lines
    text, marks = revision.text, revised_marks(revision) or ()
    old, new = ({mark.key: mark for mark in each} for each in (sole_marks(text) or (), marks))
    added = sorted((mark for mark in marks if mark.key is None), key=lambda x: x[:3], reverse=True)
    lines, passages_left = [], len(text.breaks)
    for place, (line, ending) in enumerate(article.lines):
        while added and not passages_left and (place not in old or added[-1][0] < old[place][0]):
            lines.append((_mention(text.id, added.pop(), [_NO_CONCEPT]), ""))
        passages_left -= passages_left > 0 and place not in old and "|" in line
        if new.get(place) == old.get(place):
            lines.append((line, ending))
        elif place in new:
            lines.append((_mention(text.id, new[place], line.split("\t")[MENTION_FIELDS:]), ending))
    return [*lines, *((_mention(text.id, mark, [_NO_CONCEPT]), "") for mark in reversed(added))]


def _afresh(export: Export) -> Iterator[str]:
    for number, text in enumerate(passages(export, whole_documents=True), start=1):
        name = _NOT_IN_ID.sub("_", text.id) or str(number)
        for kind, part in zip("ta", _title_and_abstract(text), strict=True):
            yield f"{name}|{kind}|{part}\n"
        for mark in sole_marks(text) or ():
            yield f"{_mention(name, mark, [_NO_CONCEPT])}\n"
        yield "\n"


def _title_and_abstract(text: AnnotatedText) -> tuple[str, str]:
    """The title is the first sentence, and each is one line."""
    flat = _BREAK.sub(" ", text.text)
    ends = (len(flat[:start].rstrip()) for start in text.breaks[1:])
    end = next((each for each in ends if flat[each].isspace()), len(flat))
    return flat[:end], flat[end + 1 :]


def _mention(name: str, mark: Mark, rest: Sequence[str]) -> str:
    said = _BREAK.sub(" ", mark.quotation or "")
    return "\t".join([name, str(mark.start), str(mark.stop), said, mark.label, *rest])
