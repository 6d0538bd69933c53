"""Writes columns, afresh or into the lines of the file that a corpus came from."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Sentence
from chunkstudio.formats.columns import conll
from chunkstudio.formats.columns.conll import DOCUMENT_MARK, Layout
from chunkstudio.formats.columns.splicing import OldToken, is_blank
from chunkstudio.formats.draft import Draft, filled_columns
from chunkstudio.formats.text_files import BLANKS

_UNWRITABLE = re.compile(rf"[\t\f\v\r\n\0]|^ | $|^$|^{DOCUMENT_MARK}")


def write(draft: Draft) -> str:
    draft.refuse(_UNWRITABLE.search, "it would be read as a break between columns or lines")
    columns = filled_columns(draft.spelled)
    if draft.source is None:
        return columns_as_text(draft, columns)
    document, options = draft.source
    layout = Layout.of(document)
    needs_tabs = not layout.tabs and _has_spaces(columns)
    write_sentence = partial(_sentence_lines, layout, layout.roles(options), needs_tabs)
    return draft.splice(conll.read, _is_break, write_sentence, rewrite_all=needs_tabs)


def columns_as_text(draft: Draft, columns: Sequence[Column]) -> str:
    separator = "\t" if _has_spaces(columns) else " "
    if len(columns) == 1 and separator == "\t":
        # A lone column has no tab to show that its spaces belong to words.
        columns = [columns[0], columns[0].map(lambda _: "_")]
    return "".join(
        "\n".join(map(separator.join, rows)) + "\n\n" for rows in draft.sentences(columns)
    )


def _has_spaces(columns: Iterable[Column]) -> bool:
    return any(column.where(lambda string: " " in string).any() for column in columns)


def _is_break(line: str) -> bool:
    return is_blank(line) or line.lstrip(BLANKS).startswith(DOCUMENT_MARK)


def _sentence_lines(
    layout: Layout,
    places: Mapping[str, int],
    needs_tabs: bool,
    sentence: Sentence,
    old_tokens: list[OldToken | None],
) -> list[str]:
    columns = dict(zip(("word", "pos", "chunk"), sentence, strict=True))
    blank_row = ["O" if place in layout.label_places else "_" for place in range(layout.width)]
    lines = []
    for position, old in enumerate(old_tokens):
        before = layout.cells(old.line) if old else blank_row
        values = {role: column and column[position] for role, column in columns.items()}
        cells = _filled(before, places, values)
        if old and len(cells) == len(before) and not needs_tabs:
            line = _respaced(old.line, before, cells)
        else:
            line = ("\t" if layout.tabs or needs_tabs else " ").join(cells)
        lines += [*old.above, line, *old.below] if old else [line]
    return lines


def _filled(
    before: Sequence[str], places: Mapping[str, int], values: Mapping[str, object]
) -> list[str]:
    """A row with the roles' new values, less the layers that went and plus those that came."""
    slots = [[cell] for cell in before]
    for role, value in values.items():
        new = [value] if isinstance(value, str) else []
        if role in places:
            slots[places[role]] = new
        else:
            slots[places["word"] if role == "pos" else -1] += new
    return [cell for slot in slots for cell in slot]


def _respaced(line: str, before: Sequence[str], after: Sequence[str]) -> str:
    """The line with its cells replaced and the blanks between them kept."""
    pieces = []
    for old, new in zip(before, after, strict=True):
        blanks, _, line = line.partition(old)
        pieces += [blanks, new]
    return "".join(pieces) + line
