"""Tagged text: a sentence a line, each token written ``word/TAG`` or ``word/TAG/CHUNK``."""

import re
from collections.abc import Iterator
from dataclasses import replace

from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.base.limits import MAX_SENTENCE_TOKENS
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.layer import CHUNK, POS
from chunkstudio.formats.export import Export
from chunkstudio.formats.format import Claim, Format, Head, Sureness
from chunkstudio.formats.grid import Grid, NumberedCells, collect, quoted
from chunkstudio.formats.layer_columns import ColumnPlan
from chunkstudio.formats.options import WORD, ReadOptions
from chunkstudio.formats.roles import holds_spans, share
from chunkstudio.formats.text import plain_text
from chunkstudio.formats.text_files import InputFile, split_blanks

# The Penn Treebank's tagged files bracket noun phrases, and break lines anywhere.
_TREEBANK_MARK = re.compile(r"\[|\]|={5,}")
_TAGGED = re.compile(r".+/[^/]+")
# As Stanford's tagger and OpenNLP write. Capitals tell a tag from the rest of a snake_case name.
_UNDERSCORED = re.compile(r".+_[^_a-z\d]+")


def is_tagged(file: InputFile) -> bool:
    """Whether most of the first tokens have a tag."""
    tokens = file.derived(_first_tokens)
    return max(share(tokens, each.fullmatch) for each in (_TAGGED, _UNDERSCORED)) > 0.6


def recognise(head: Head) -> Claim | None:
    claim = Claim(Sureness.TAGGED_TOKENS, "most of its tokens are written word/TAG or word_TAG")
    return claim if is_tagged(head.file) else None


def read(file: InputFile, _: ReadOptions, progress: Progress) -> Grid:
    tokens = file.derived(_first_tokens)
    underscored = share(tokens, _UNDERSCORED.fullmatch) > share(tokens, _TAGGED.fullmatch)
    separator = "_" if underscored else "/"
    cut = [token.rpartition(separator) for token in tokens]
    roles = [WORD, POS]
    if holds_spans([tag for _, _, tag in cut]):
        has_pos = share((rest for rest, _, _ in cut), _TAGGED.fullmatch) > 0.5
        roles = [WORD, POS, CHUNK] if has_pos else [WORD, CHUNK]
    bracketed = any(line.startswith(("[ ", "=====")) for line in file.head)
    rows = _rows(file, progress, separator, len(roles), bracketed)
    grid = collect(rows, ColumnPlan.of(*roles))
    return replace(grid, extras=("brackets",) if bracketed else ())


def write(export: Export) -> str:
    if not export.layers:
        raise ChunkStudioError(f"{export.corpus.name} has no POS layer, nor any other to write.")
    export.refuse(re.compile("/|^$").search, "the last slash starts the tag", export.columns[1:])
    return plain_text.write(export)


def _first_tokens(file: InputFile) -> list[str]:
    tokens = split_blanks(" ".join(file.head[:200]), 2_000)[:2_000]
    return [token for token in tokens if not _TREEBANK_MARK.fullmatch(token)]


def _has_a_token_a_line(file: InputFile) -> bool:
    """If so, empty lines end the sentences."""
    lengths = "".join(str(len(split_blanks(line, 1))) for line in file.head)
    return "2" not in lengths and "11" in lengths and "01" in lengths


def _rows(
    file: InputFile, progress: Progress, separator: str, width: int, bracketed: bool
) -> Iterator[NumberedCells]:
    ended, vertical = False, _has_a_token_a_line(file)
    for number, line in file.lines(progress):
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


FORMAT = Format(
    "slash",
    "Tagged text (word/TAG)",
    (".pos", ".slash", ".tagged"),
    recognise,
    read,
    write,
    surest=Sureness.TAGGED_TOKENS,
    suffix_sureness=Sureness.LOOSE_EXTENSION,
    layer_limit=1,
    losses=plain_text.losses,
)
