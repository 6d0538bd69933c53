"""Tagged text: a sentence a line, each token written ``word/TAG`` or ``word/TAG/CHUNK``."""

import re
from collections.abc import Iterator
from dataclasses import replace

from chunkstudio.base.errors import InputError
from chunkstudio.base.limits import MAX_SENTENCE_TOKENS
from chunkstudio.base.progress import Progress
from chunkstudio.formats.draft import Draft
from chunkstudio.formats.grid import Grid, Row, collect, quoted
from chunkstudio.formats.options import ReadOptions
from chunkstudio.formats.roles import holds_chunks, share
from chunkstudio.formats.text.plain_text import sentence_lines
from chunkstudio.formats.text_files import Document, split_blanks

# The Penn Treebank's tagged files bracket noun phrases, and break lines anywhere.
_TREEBANK_MARK = re.compile(r"\[|\]|={5,}")
_TAGGED = re.compile(r".+/[^/]+")
# As Stanford's tagger and OpenNLP write. Capitals tell a tag from the rest of a snake_case name.
_UNDERSCORED = re.compile(r".+_[^_a-z\d]+")


def tagged_share(document: Document) -> float:
    """How many of the first tokens have a tag."""
    tokens = _first_tokens(document)
    return max(share(tokens, each.fullmatch) for each in (_TAGGED, _UNDERSCORED))


def read(document: Document, _: ReadOptions, progress: Progress) -> Grid:
    tokens = _first_tokens(document)
    underscored = share(tokens, _UNDERSCORED.fullmatch) > share(tokens, _TAGGED.fullmatch)
    separator = "_" if underscored else "/"
    cut = [token.rpartition(separator) for token in tokens]
    roles = ["word", "pos"]
    if holds_chunks([tag for _, _, tag in cut]):
        has_pos = share((rest for rest, _, _ in cut), _TAGGED.fullmatch) > 0.5
        roles = ["word", "pos", "chunk"] if has_pos else ["word", "chunk"]
    bracketed = any(line.startswith(("[ ", "=====")) for line in document.head)
    rows = _rows(document, progress, separator, len(roles), bracketed)
    grid = collect(rows, {role: place for place, role in enumerate(roles)})
    return replace(grid, extras=("brackets",) if bracketed else ())


def write(draft: Draft) -> str:
    corpus = draft.spelled
    labels = [column for column in (corpus.pos, corpus.chunks) if column is not None][:1]
    if not labels:
        corpus.column("pos")
    draft.refuse(re.compile("/|^$").search, "the last slash starts the tag", labels)
    return sentence_lines(draft, [corpus.words, *labels])


def _first_tokens(document: Document) -> list[str]:
    tokens = split_blanks(" ".join(document.head[:200]), 2_000)[:2_000]
    return [token for token in tokens if not _TREEBANK_MARK.fullmatch(token)]


def _has_a_token_a_line(document: Document) -> bool:
    """If so, empty lines end the sentences."""
    lengths = "".join(str(len(split_blanks(line, 1))) for line in document.head)
    return "2" not in lengths and "11" in lengths and "01" in lengths


def _rows(
    document: Document, progress: Progress, separator: str, width: int, bracketed: bool
) -> Iterator[Row]:
    ended, vertical = False, _has_a_token_a_line(document)
    for number, line in document.lines(progress):
        for token in split_blanks(line, MAX_SENTENCE_TOKENS):
            if bracketed and _TREEBANK_MARK.fullmatch(token):
                ended |= token[0] == "="
                continue
            cells = token.rsplit(separator, width - 1)
            if len(cells) < width or "" in cells:
                raise InputError(f"{quoted(token)} is not word{separator}TAG.", line=number)
            if ended and cells[1] not in ("''", ")"):
                ended = False
                yield number, ()
            ended |= bracketed and cells[1] == "."
            yield number, cells
        if not (bracketed or (vertical and line.strip())):
            yield number, ()
