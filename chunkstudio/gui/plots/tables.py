"""Shows a table of `figures.tables` in the window's table widget."""

from chunkstudio.figures.tables.table import Cell as TableCell
from chunkstudio.figures.tables.table import Table, cell_text, is_best, is_lower
from chunkstudio.gui.widgets.table import Cell, DataTable

# As wide as a dagger, so that digits stay aligned. Qt would trim a space at the very end.
_NO_DAGGER = "\N{EN SPACE}\N{WORD JOINER}"


def show_table(view: DataTable, table: Table, *, muted: bool = False) -> None:
    columns = range(len(table.header))
    numeric = [table.is_numeric(column) for column in columns]
    has_daggers = [any(is_lower(row[column]) for row in table.rows) for column in columns]

    def shown(cell: TableCell, column: int) -> Cell:
        text = cell_text(cell) + _NO_DAGGER * (has_daggers[column] and not is_lower(cell))
        is_muted = muted or cell is None
        return Cell(text, bold=is_best(cell), muted=is_muted, numeric=numeric[column])

    view.show_rows(table.header, [list(map(shown, row, columns)) for row in table.rows])
