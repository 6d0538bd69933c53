"""What the shared tasks on semantic roles have in common: each predicate adds a column."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import filterfalse, groupby, islice

from chunkstudio.base.errors import InputError
from chunkstudio.formats.collecting import collect
from chunkstudio.formats.columns.layout import MAX_COLUMNS, misfit, tabbed_cells
from chunkstudio.formats.grid import Grid
from chunkstudio.formats.layer_columns import ColumnSample, Evidence
from chunkstudio.formats.options import SENTENCE, ReadOptions, columns_text
from chunkstudio.formats.sentence_breaks import Row
from chunkstudio.formats.text_files import BLANKS, split_blanks

# A sentence's rows, each with the number of its line.
Block = list[tuple[int, list[str] | InputError]]


def cut(line: str) -> list[str]:
    """If tabs separate the cells, spaces belong to them."""
    spaced = split_blanks(line, MAX_COLUMNS)
    tabbed = tabbed_cells(line)
    return tabbed if 2 * len(tabbed) > len(spaced) else spaced


def first_rows(lines: Iterable[str]) -> list[list[str]]:
    return [cut(line) for line in lines if line.strip(BLANKS) and not is_comment(line)]


def opening_rows(lines: Iterable[str]) -> Iterator[list[str]]:
    """Two, as one may be faulty. They rule most files out at little cost."""
    return map(str.split, islice(filterfalse(is_comment, lines), 2))


def is_comment(line: str) -> bool:
    """No row starts with its word, so none starts with #."""
    return line.lstrip().startswith("#")


def blocks(lines: Iterable[tuple[int, str]], least_width: int) -> Iterator[Block]:
    """Each sentence. A row that is not as wide as most of its others is a fault."""
    for is_filled, group in groupby(lines, lambda each: bool(each[1].strip(BLANKS))):
        rows = [(at, line, cut(line)) for at, line in group if is_filled and not is_comment(line)]
        if not rows:
            continue
        width = Counter(len(cells) for _, _, cells in rows).most_common(1)[0][0]
        expected = f"its sentence has {width}."
        if width < least_width:
            width, expected = least_width, f"there should be at least {least_width}."
        yield [
            (at, cells if len(cells) == width else misfit(line, len(cells), expected))
            for at, line, cells in rows
        ]


def collect_named(
    rows: Iterable[Row],
    names: Sequence[str],
    roles: Mapping[str, int],
    options: ReadOptions,
) -> Grid:
    """The grid of rows whose columns have these names. The user may choose others as layers."""
    plan = ColumnSample(names, (), roles, further={}).plan(options)
    # What the format calls a column is no name for the main tags or spans.
    layers = [
        replace(each, name="", evidence=Evidence.CONTENT)
        if each.evidence < Evidence.CHOICE
        else each
        for each in plan.layers
    ]
    columns = {role: names[place] for role, place in plan.roles.items() if role != SENTENCE}
    grid = collect(rows, replace(plan, layers=layers))
    return replace(grid, options={"columns": columns_text(columns, columns)})


def without_filler(grid: Grid, fillers: Collection[str]) -> Grid:
    """The grid without the layers that have nothing else, unless the user named them."""
    labels = {
        layer: column
        for layer, column in grid.labels.items()
        if layer.evidence is Evidence.CHOICE or any(x not in fillers for x in column.vocabulary)
    }
    return replace(grid, labels=labels)
