"""Shows a table of `figures.tables` in the window's table widget."""

from chunkstudio.figures.tables.table import Table, cell_text, is_best
from chunkstudio.gui.widgets.table import Cell, DataTable


def show_table(view: DataTable, table: Table, *, muted: bool = False) -> None:
    numeric = [table.is_numeric(column) for column in range(len(table.header))]
    rows = [
        [
            Cell(cell_text(cell), bold=is_best(cell), muted=muted or cell is None, numeric=right)
            for cell, right in zip(row, numeric, strict=True)
        ]
        for row in table.rows
    ]
    view.show_rows(table.header, rows)
