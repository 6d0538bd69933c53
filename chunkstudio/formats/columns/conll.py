"""CoNLL columns: a token a line, and an empty line after each sentence."""

import re
from collections.abc import Sequence
from dataclasses import replace

from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.layer import CHUNK, POS, Kind
from chunkstudio.formats.collecting import collect
from chunkstudio.formats.columns import conll_writer
from chunkstudio.formats.columns.comments import DocumentMarks
from chunkstudio.formats.columns.layout import (
    DOCUMENT_MARK,
    MAX_COLUMNS,
    Layout,
    without_document_marks,
)
from chunkstudio.formats.export import Export
from chunkstudio.formats.format import Claim, Format, Head, Sureness
from chunkstudio.formats.grid import Grid
from chunkstudio.formats.layer_names import UNIVERSAL_TAGS
from chunkstudio.formats.options import WORD, ReadOptions, columns_text
from chunkstudio.formats.roles import guess_roles, looks_like_tags, share
from chunkstudio.formats.tag_descriptions import standard_descriptions
from chunkstudio.formats.text_files import InputFile

_SUFFIXES = (".conll", ".iob", ".bio", ".iob2")
# The stop comes first, since a search for that is quick.
_SENTENCE_END = re.compile(r"[.?!。！？](?<=[^\W\d_]{2}.)[\"'”’)]?$")
_CAPITAL_LABEL = re.compile(r"O$|[BIESLU][-_][A-Z]{2}")
_ENOUGH_ROWS = 10
_WIDEST_LONE_ROW = 20


def recognise(head: Head) -> Claim | None:
    layout = Layout.of(head.file)
    if layout.declared:
        return Claim(Sureness.LABEL_COLUMN, "its first line says which columns are layers")
    if not _is_prose(layout, head.lines) and _has_labels(layout):
        return Claim(Sureness.LABEL_COLUMN, "a column has labels such as B-NP")
    if _is_columns(layout, head.file):
        return Claim(Sureness.SHAPE, "it has a token a line")
    if head.suffix in _SUFFIXES and not _is_prose(layout, head.lines):
        return Claim(Sureness.SHAPE, f"its name ends in {head.suffix}")
    return None


def read(file: InputFile, options: ReadOptions, progress: Progress) -> Grid:
    layout = Layout.of(file)
    if layout.width > MAX_COLUMNS:
        raise InputError(f"its lines have over {MAX_COLUMNS:,} columns, so they are not tokens.")
    plan = layout.plan(options)
    is_told = bool(options.columns or layout.declared or plan.annotators)
    if not (is_told or layout.tabs or layout.width < 3 or layout.is_labelled(plan.roles)):
        raise InputError(
            "no column looks like POS tags or chunk labels. "
            "Read it as plain text or name its columns.",
            option="--from text or --columns word=1,pos=2",
        )
    notes: set[str] = set()
    marks = DocumentMarks()
    rows = layout.rows(file, progress, notes, marks)
    if DOCUMENT_MARK in file.text:
        rows = without_document_marks(rows, marks)
    numbers = {role: str(place + 1) for role, place in plan.roles.items()}
    return replace(
        collect(rows, plan).with_documents_at(marks.documents()),
        facts=marks.facts,
        options={"columns": columns_text(numbers, (WORD, POS, CHUNK))},
        column_titles={place: f"column {place + 1}" for place in range(layout.width)},
        extras=tuple(sorted(notes)),
    )


def write(export: Export) -> str:
    return conll_writer.write(export, read)


def _has_labels(layout: Layout) -> bool:
    """A few lines of prose may have "plan B" or "a U-turn" where a column of labels would be."""
    cells = {cell for place in layout.label_places for cell in layout.sample[place]}
    is_sure = layout.tabs or layout.width == 2 or any(map(_CAPITAL_LABEL.match, cells))
    return len(cells) > (0 if is_sure else 2)


def _is_columns(layout: Layout, file: InputFile) -> bool:
    """Whether a file with no labels of spans is a token a line, with or without a tag."""
    if not layout.tabs and layout.width > 1 and len(layout.sample[0]) == 1:
        return False  # No two lines are cut alike.
    roles = guess_roles(layout.sample)
    words = layout.sample[roles[WORD]]
    has_breaks = "." in words or "" in file.head[:-1]
    if layout.width == 1:
        # Scripts with no spaces also give one cell a line, but theirs are whole sentences.
        return layout.regularity == 1 and has_breaks and share(words, _SENTENCE_END.search) < 0.3
    is_regular = layout.regularity >= 0.7
    if POS not in roles:
        return is_regular and layout.tabs
    tags = layout.sample[roles[POS]]
    if "".join(words).isupper() and len(set(tags)) == len(tags):
        return False
    if len(tags) > 1 and share(tags, _is_known_tag) > 0.5:
        return True  # Even with faulty rows, which are then refused.
    ends_sentences = share(layout.sample[-1], _SENTENCE_END.search) >= 0.5
    if not is_regular or ends_sentences or not looks_like_tags(tags):
        return False
    if layout.tabs:
        return True
    if len(words) < _ENOUGH_ROWS:
        # A few lines of prose may be equally long by chance, with a word in capitals in each.
        return len(words) > 1 and all(map(looks_like_tags, layout.sample[roles[WORD] + 1 :]))
    # Lines written to a pattern draw their words from a small set, as a tagger does its tags.
    is_tokenised = "." in words or (has_breaks and layout.width == 2)
    return len(set(tags)) > 1 and (is_tokenised or share(tags, str.isupper) > 0.5)


def _is_known_tag(cell: str) -> bool:
    return cell in UNIVERSAL_TAGS or (cell.isalpha() and cell in standard_descriptions(Kind.TAGS))


def _is_prose(layout: Layout, lines: Sequence[str]) -> bool:
    if layout.tabs or layout.width == 1:
        return False
    is_paragraph = layout.width > _WIDEST_LONE_ROW and len(layout.sample[0]) == 1
    return is_paragraph or share(lines, _SENTENCE_END.search) > 0.5


FORMAT = Format(
    "conll",
    "CoNLL columns",
    _SUFFIXES,
    recognise,
    read,
    write,
    surest=Sureness.LABEL_COLUMN,
    suffix_sureness=None,
    splices=True,
    losses=conll_writer.losses,
    column_names=lambda file: list(Layout.of(file).names),
)
