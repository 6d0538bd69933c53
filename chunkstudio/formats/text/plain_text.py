"""Text with no labels: raw, or tokenised with a sentence a line."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from chunkstudio.base.limits import MAX_SENTENCE_TOKENS
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.column import Column
from chunkstudio.formats.draft import Draft
from chunkstudio.formats.grid import Grid, Row, collect, sentence_rows, sentence_too_long
from chunkstudio.formats.options import ReadOptions
from chunkstudio.formats.text.tokenising import treebank_sentences
from chunkstudio.formats.text_files import Document, split_blanks

_ENDS_SENTENCE = re.compile(r"[.?!…][\"'”’)\]]*\s*$")
_WRAPPED_WIDTHS = range(40, 101)
# A longer passage is tokenised in parts, so that it can be cancelled or refused early.
_PART = 30_000
_LAST_STOP = re.compile(r".*(\w{4}[.?!] (?=[A-Z])|[。！？।؟])", re.DOTALL)
_NEXT_STOP = re.compile(r"[.?!] |[。！？।؟]")


def read(document: Document, options: ReadOptions, progress: Progress) -> Grid:
    if not options.tokenised:
        return collect(_raw_rows(document, progress), {"word": 0})
    rows = (
        row
        for number, line in document.lines(progress)
        for row in sentence_rows(number, split_blanks(line, MAX_SENTENCE_TOKENS))
    )
    return replace(collect(rows, {"word": 0}), options={"tokenised": "yes"})


def write(draft: Draft) -> str:
    return sentence_lines(draft, [draft.corpus.words])


def losses(draft: Draft) -> list[str]:
    has_spaces = draft.corpus.words.where(lambda word: " " in word).any()
    return ["spaces inside words, which become no-break spaces"] if has_spaces else []


def sentence_lines(draft: Draft, columns: Sequence[Column]) -> str:
    """A sentence a line, with slashes between each token's columns."""
    draft.refuse(re.compile(r"[\t\f\v\r\n\0]|^$").search, "it would be read as a break", columns)
    unbroken = [
        column.map(lambda text: text.replace(" ", "\N{NO-BREAK SPACE}")) for column in columns
    ]
    return "".join(" ".join(map("/".join, rows)) + "\n" for rows in draft.sentences(unbroken))


def _raw_rows(document: Document, progress: Progress) -> Iterator[Row]:
    for number, passage in _passages(document.lines(progress)):
        for part in _parts(passage, number):
            progress.check()
            for words in treebank_sentences(part):
                yield from sentence_rows(number, words)


def _passages(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Each line, or several where they are a sentence that was wrapped to fit a page.

    Transcripts have an utterance a line and no full stops, so their lines stay apart.
    """
    for is_text, paragraph in groupby(lines, key=lambda line: bool(line[1].strip())):
        held: list[tuple[int, str]] = []
        for number, line in paragraph if is_text else ():
            held.append((number, line))
            if _ENDS_SENTENCE.search(line[-20:]):
                yield held[0][0], " ".join(text for _, text in held)
                held = []
            elif len(unicodedata.normalize("NFC", line)) not in _WRAPPED_WIDTHS or len(held) > 100:
                yield from held
                held = []
        yield from held


def _parts(passage: str, line: int) -> Iterator[str]:
    start = 0
    while len(passage) - start > _PART:
        stop = _LAST_STOP.match(passage, start, start + _PART) or _NEXT_STOP.search(
            passage, start + _PART, start + 20 * MAX_SENTENCE_TOKENS
        )
        if stop is None:
            if len(passage) - start > 20 * MAX_SENTENCE_TOKENS:
                raise sentence_too_long(line)
            break
        yield passage[start : stop.end()]
        start = stop.end()
    yield passage[start:]
