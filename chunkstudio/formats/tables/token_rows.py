"""Reads a table with a token a row, and finds where its sentences and documents start."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, islice, pairwise
from operator import itemgetter

from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.schemes import is_label
from chunkstudio.formats.annotator_columns import GAPS
from chunkstudio.formats.collecting import NumberedCells, collect
from chunkstudio.formats.columns.comments import DocumentMarks
from chunkstudio.formats.columns.layout import DOCUMENT_MARK
from chunkstudio.formats.documents import DOCUMENT_NAMES
from chunkstudio.formats.grid import Grid, quoted
from chunkstudio.formats.layer_columns import ColumnPlan, ColumnSample
from chunkstudio.formats.options import (
    ROLES,
    SENTENCE,
    WORD,
    ReadOptions,
    columns_text,
    declared_choices,
)
from chunkstudio.formats.roles import is_header, is_sure_label, named_roles, plain_name
from chunkstudio.formats.sentence_breaks import Row
from chunkstudio.formats.sentence_facts import ANNOTATOR_NAMES, About, Fact, person_key
from chunkstudio.formats.tables.delimited import FaultyRow
from chunkstudio.formats.tables.records import (
    MISSING,
    Sheet,
    check_distinct,
    find_sheet,
)
from chunkstudio.formats.tables.workbook_cells import ChangedCell
from chunkstudio.formats.text_files import InputFile

SAMPLE_ROWS = 2_000
# A key of `Source.options`: the header of the column that names the documents.
DOCUMENT_COLUMN = "documents"
# These may number the sentences, or the tokens of each.
_NUMBER_NAME = re.compile(r"(line|text|doc|document|token|word)?(id|idx|index|no|number)")
_LIST_SIGN = re.compile(r"[ ,\[]")
_LIST = re.compile(r"\[['\"\d].*\]")


def read(file: InputFile, options: ReadOptions, progress: Progress) -> Grid:
    sheet = _find(file, options, progress)
    header, first_rows = sheet.header, list(islice(sheet.rows, SAMPLE_ROWS))
    sound = (row for _, row in first_rows if row and not isinstance(row, FaultyRow))
    cells = list(zip(*sound, strict=True))
    sample = column_sample(header, cells)
    has_gaps = any(not row and below for (_, row), (_, below) in pairwise(first_rows))
    numbers = {} if SENTENCE in sample.guessed or has_gaps else _numbering(header, cells)
    token_numbers = numbers.pop("token", None)
    plan = replace(sample, guessed={**sample.guessed, **numbers}).plan(options)
    check_distinct(header, filter(None, (header[at] for at in plan.roles.values())))
    # A layer that was left blank throughout is one that has yet to be filled in.
    begun = {at for at, each in enumerate(cells) if any(each)}.union(plan.annotators)
    filled = replace(plan, layers=[x for x in plan.layers if x.place in begun])
    marks = DocumentMarks()
    rows: Iterator[NumberedCells] = chain(first_rows, sheet.rows)
    if token_numbers is not None and SENTENCE not in plan.roles:
        rows = _broken_before(rows, token_numbers, cells[token_numbers][0])
    people = _annotator_places(header, cells)
    grid = collect(_sentence_rows(rows, header, people, plan, filled, marks), filled)
    grid = grid.checked(_was_changed, "is what Excel made of a label.")
    used = {role: header[at] or str(at + 1) for role, at in plan.roles.items()}
    documents = document_places(header)[:1]
    titles = {
        at: f"the column {quoted(x)}" for at, x in enumerate(header) if x and at not in documents
    }
    how = {"columns": columns_text(used, ROLES), "separator": sheet.separator}
    return replace(
        grid.with_documents_at(marks.documents()),
        options=how | ({DOCUMENT_COLUMN: header[documents[0]]} if documents else {}),
        facts=marks.facts,
        notices=sheet.notices(),
        column_titles={x.place: f"column {x.place + 1}" for x in plan.layers} | titles,
    )


def column_sample(header: Sequence[str], cells: Sequence[Sequence[str]]) -> ColumnSample:
    """A header such as ``case:tags`` declares its layer."""
    declared = (
        declared_choices(f"{name}={at + 1}") for at, name in enumerate(header) if ":" in name
    )
    # Ids such as B-12 would pass for labels.
    ids = [*document_places(header), *_annotator_places(header, cells)]
    cells = [() if at in ids else each for at, each in enumerate(cells)]
    return ColumnSample(header, cells, named_roles(header, cells), declared=list(chain(*declared)))


def document_places(header: Sequence[str]) -> list[int]:
    return [at for at, name in enumerate(header) if plain_name(name) in DOCUMENT_NAMES]


def _annotator_places(header: Sequence[str], cells: Sequence[Sequence[str]]) -> list[int]:
    """That of a column which says who labelled each row, and does not hold their labels."""
    named = (at for at, name in enumerate(header) if plain_name(name) in ANNOTATOR_NAMES)
    return [at for at in named if cells and not any(map(is_sure_label, cells[at]))][:1]


def column_names(file: InputFile) -> list[str]:
    sheet = find_sheet(file, is_header) or find_sheet(file, _has_several_cells)
    return [name for name in sheet.header if name] if sheet else []


def _has_several_cells(cells: Sequence[str]) -> bool:
    return sum(map(bool, cells)) > 1


def _names_words_alone(cells: Sequence[str]) -> bool:
    return "word" in named_roles(cells[:1]) and not any(cells[1:])


def _names_words_and_people(cells: Sequence[str]) -> bool:
    names = [cell for cell in cells[1:] if cell not in GAPS and not is_label(cell)]
    is_tagged = all(map(str.isupper, names))
    return "word" in named_roles(cells[:1]) and len(names) == len(cells) - 1 > 1 and not is_tagged


def _find(file: InputFile, options: ReadOptions, progress: Progress = SILENT) -> Sheet:
    chosen = {each.column.lower() for each in options.choices() if each.has_column}
    names = {column for column in chosen if not column.isdigit()}

    def has_names(cells: Sequence[str]) -> bool:
        return bool(names) and names <= {cell.lower() for cell in cells}

    for test in (has_names, is_header, _names_words_alone, _names_words_and_people):
        if (names or test is not has_names) and (sheet := find_sheet(file, test, progress)):
            return sheet
    sheet = find_sheet(file, _has_several_cells, progress)
    if sheet is None or not chosen or names:
        seen = f" The first row is {quoted(', '.join(sheet.header))}." if sheet else ""
        raise InputError(
            f"there is no header row such as sentence_id,word,pos,chunk.{seen} Say which columns "
            "are which.",
            line=sheet.line if sheet else None,
            option="--columns word=Wort or, with no header, --columns sentence=1,word=2,chunk=3",
        )
    numbers = [str(place + 1) for place in range(len(sheet.header))]
    return replace(sheet, header=numbers, rows=chain([(sheet.line, sheet.header)], sheet.rows))


def _numbering(header: Sequence[str], sample: Sequence[Sequence[str]]) -> dict[str, int]:
    """Whether a column such as ``id`` counts each "sentence" or "token", and its place."""
    for place, cells in enumerate(sample):
        if _NUMBER_NAME.fullmatch(plain_name(header[place])) and len(set(cells)) < len(cells):
            runs = [cell for cell, _ in groupby(filter(None, cells))]
            return {"sentence" if len(set(runs)) == len(runs) else "token": place}
    return {}


def _broken_before(
    rows: Iterator[NumberedCells], place: int, first_number: str
) -> Iterator[NumberedCells]:
    for line, cells in rows:
        if cells and cells[place] == first_number:
            yield line, ()
        yield line, cells


def _sentence_rows(
    rows: Iterator[NumberedCells],
    header: Sequence[str],
    people: Sequence[int],
    plan: ColumnPlan,
    filled: ColumnPlan,
    marks: DocumentMarks,
) -> Iterator[Row]:
    """The rows, with a break wherever the sentence cell changes, or else at each empty row."""
    documents = document_places(header)
    keys = [*documents, *people, plan.roles[SENTENCE]] if SENTENCE in plan.roles else []
    current, seen, document = [""] * len(keys), set(), ""
    ids_of = itemgetter(*documents, *keys) if documents or keys else None
    spellings: dict[str, str] = {}
    word, ids_above = plan.roles[WORD], None
    roles = {word: WORD} | {x.place: x.alias or x.name for x in plan.layers if x.is_required}
    gaps = dict.fromkeys(plan.annotators, ("",))
    filled_places = {word, *(layer.place for layer in filled.layers)}
    # Each distinct text is checked once. A cell that Excel changed may look like one that passed.
    checked: dict[int, set[str]] = {place: {*gaps.get(place, ())} for place in roles}
    for line, cells in rows:
        if not cells or cells[word] == DOCUMENT_MARK:
            if cells and not documents:
                marks.mark(line)
            if cells or not keys:
                yield line, ()
            continue
        fault = None
        if isinstance(cells, FaultyRow):
            # Its ids say which sentence it spoils. Cells too many are likeliest cut from the word.
            fault, excess = cells.fault, len(cells) - len(header)
            cells = [*cells[: word + 1], *cells[word + 1 + excess :]]
        for at, passed in checked.items():
            if cells[at] not in passed or type(cells[at]) is not str:
                if cause := _cell_fault(cells[at], roles[at], is_filled=at in filled_places):
                    fault = fault or InputError(cause, line=line)
                else:
                    passed.add(cells[at])
        # Most rows repeat the ids of the one above.
        if ids_of is not None and (ids := ids_of(cells)) != ids_above:
            ids_above = ids
            if documents and (name := id_in(cells[documents[0]]) or document) != document:
                marks.mark(line, document := name)
            key = [id_in(cells[at]) or above for at, above in zip(keys, current, strict=True)]
            if people and keys:
                key[-2] = spellings.setdefault(person_key(key[-2]), key[-2])
            if key != current:
                yield line, ()
                if (name := "\0".join(key)) in seen:
                    yield line, fault or _comes_again(key[-1], line)
                seen.add(name)
                current = key
                marks.facts.append(Fact(line, About.ID, key[-1]))
                marks.facts += (Fact(line, About.ANNOTATOR, key[-2]) for _ in people)
        yield line, fault or cells


def _comes_again(sentence: str, line: int) -> InputError:
    return InputError(
        f"sentence {quoted(sentence)} comes again after another one. Keep each sentence's rows "
        "together, under a number of its own.",
        line=line,
    )


def id_in(cell: str) -> str:
    """pandas writes 1 as 1.0 in a column that has empty cells."""
    number = cell.removesuffix(".0")
    return "" if cell in MISSING else number if number.isdigit() else cell


def _was_changed(cell: str) -> bool:
    return isinstance(cell, ChangedCell)


def _is_several_labels(cell: str) -> bool:
    if not _LIST_SIGN.search(cell):
        return False
    return bool(_LIST.fullmatch(cell)) or sum(map(is_sure_label, re.split("[ ,]", cell))) > 1


def _cell_fault(cell: str, role: str, is_filled: bool) -> str:
    if bool(cell) != is_filled:
        state = "filled here, and empty in the rows above" if cell else "empty"
        return f"the {role} cell is {state}."
    if "\n" in cell or "\r" in cell:
        return f"the {role} cell has a line break in it, or a quote that is not closed."
    if role != WORD and _is_several_labels(cell):
        return f"the {role} cell has several labels, {quoted(cell)}. A table needs a token a row."
    return cell.complaint(role) if isinstance(cell, ChangedCell) else ""
