"""Asks where a table should go, and says where an export went."""

from chunkstudio.figures.tables.export import export_table
from chunkstudio.figures.tables.table import Table
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.file_dialogs import ask_save_path

_FILTERS = {"tex": "LaTeX (*.tex)", "csv": "CSV (*.csv)", "html": "HTML (*.html)"}


def save_table(studio: Studio, table: Table, suffix: str = "tex") -> None:
    """Offer the format of `suffix` first, and the others after it."""
    filters = ";;".join(dict.fromkeys([_FILTERS[suffix], *_FILTERS.values()]))
    path = ask_save_path(studio.window, "Export table", f"table.{suffix}", filters)
    if path is not None:
        export_table(table, path)
        studio.announce_saved(path)
