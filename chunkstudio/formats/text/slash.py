"""Tagged text: a sentence a line, each token written ``word/TAG`` or ``word/TAG/CHUNK``.

Underscores or bars may stand in place of the slashes.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import filterfalse

from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.base.limits import MAX_SENTENCE_TOKENS
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.layer import CHUNK, POS
from chunkstudio.formats.collecting import collect
from chunkstudio.formats.export import Export
from chunkstudio.formats.format import Claim, Format, Head, Sureness
from chunkstudio.formats.grid import Grid, quoted
from chunkstudio.formats.layer_columns import ColumnPlan
from chunkstudio.formats.layer_names import lost_names
from chunkstudio.formats.options import WORD, ReadOptions
from chunkstudio.formats.roles import holds_spans, share
from chunkstudio.formats.sentence_breaks import Row
from chunkstudio.formats.text import plain_text
from chunkstudio.formats.text_files import InputFile, split_blanks

# The Penn Treebank's tagged files bracket noun phrases, and break lines anywhere.
_TREEBANK_MARK = re.compile(r"\[|\]|={5,}")
# A token by its separator.
_WITH_TAG = {
    "/": re.compile(r".+/[^/]+"),
    # As Stanford's tagger and OpenNLP write. Capitals tell a tag from a part of a snake_case name.
    "_": re.compile(r".+_[^_a-z\d]+"),
    # As spaCy's converter takes. Capitals tell a tag from a cell of a table that has bars.
    "|": re.compile(r".+\|([^|a-z\d]+|[BIESLU]-[^|]+)"),
}


def is_tagged(file: InputFile) -> bool:
    """Whether most of the first tokens have a tag."""
    shares = file.derived(_shares)
    # With a token a line, bars are those of a table.
    is_barred = shares["|"] > 0.6 and share(file.head[:200], lambda x: " " in x.strip()) > 0.1
    return is_barred or max(shares["/"], shares["_"]) > 0.6


def recognise(head: Head) -> Claim | None:
    claim = Claim(Sureness.TAGGED_TOKENS, "most of its tokens are word/TAG, word_TAG or word|TAG")
    return claim if is_tagged(head.file) else None


def read(file: InputFile, options: ReadOptions, progress: Progress) -> Grid:
    shares = file.derived(_shares)
    separator = max(shares, key=shares.__getitem__)
    cut = [token.rpartition(separator) for token in file.derived(_first_tokens)]
    roles = [WORD, POS]
    if holds_spans([tag.strip() for _, _, tag in cut]):
        has_pos = share((rest for rest, _, _ in cut), lambda x: separator in x[1:-1]) > 0.5
        roles = [WORD, POS, CHUNK] if has_pos else [WORD, CHUNK]
    bracketed = any(line.startswith(("[ ", "=====")) for line in file.head)
    lines = ((number, _tokens(line, options)) for number, line in file.lines(progress))
    rows = _rows(lines, separator, len(roles), bracketed, _has_a_token_a_line(file))
    grid = collect(rows, replace(ColumnPlan.of(*roles), splits=options.split_sentences))
    if separator == "|":
        # spaCy has a hyphen for the tags of words that have none.
        filled = {x: each for x, each in grid.labels.items() if each.vocabulary != ("-",)}
        grid = replace(grid, labels=filled)
    return replace(grid, extras=("brackets",) if bracketed else ())


def write(export: Export) -> str:
    if not export.layers:
        raise ChunkStudioError(f"{export.corpus.name} has no POS layer, nor any other to write.")
    export.refuse(re.compile("/|^$").search, "the last slash starts the tag", export.columns[1:])
    return plain_text.write(export)


def _first_tokens(file: InputFile) -> list[str]:
    text = " ".join(file.head[:200])
    tokens = split_blanks(text, 2_000)[:2_000]
    has_marks = "[" in text or "]" in text or "=====" in text
    return list(filterfalse(_TREEBANK_MARK.fullmatch, tokens)) if has_marks else tokens


def _shares(file: InputFile) -> dict[str, float]:
    """For each separator, the share of the first tokens in which a tag follows it."""
    tokens = file.derived(_first_tokens)
    text = "".join(tokens)
    return {
        sign: share(tokens, pattern.fullmatch) if sign in text else 0.0
        for sign, pattern in _WITH_TAG.items()
    }


def _tokens(line: str, options: ReadOptions) -> list[str]:
    return split_blanks(line, 0 if options.split_sentences else MAX_SENTENCE_TOKENS)


def _has_a_token_a_line(file: InputFile) -> bool:
    """If so, empty lines end the sentences."""
    lengths = "".join(str(len(split_blanks(line, 1))) for line in file.head)
    return "2" not in lengths and "11" in lengths and "01" in lengths


def _rows(
    lines: Iterable[tuple[int, list[str]]],
    separator: str,
    width: int,
    bracketed: bool,
    vertical: bool,
) -> Iterator[Row]:
    ended, shape = False, separator.join(["word", "TAG", "LABEL"][:width])
    for number, tokens in lines:
        for token in tokens:
            if bracketed and _TREEBANK_MARK.fullmatch(token):
                ended |= token[0] == "="
                continue
            cells = token.rsplit(separator, width - 1)
            is_whole = len(cells) == width and "" not in cells
            if ended and not (is_whole and cells[1] in ("''", ")")):
                ended = False
                yield number, ()
            if not is_whole:
                yield number, InputError(f"{quoted(token)} is not {shape}.")
                continue
            ended |= bracketed and cells[1] == "."
            yield number, cells
        if not (bracketed or (vertical and tokens)):
            yield number, ()


def losses(export: Export) -> list[str]:
    return [*lost_names(layer.name for layer in export.layers), *plain_text.losses(export)]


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
    losses=losses,
)
