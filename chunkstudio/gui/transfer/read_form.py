"""The fields with which a user corrects how a file is read."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from chunkstudio.formats.options import ReadOptions
from chunkstudio.formats.registry import FORMATS
from chunkstudio.gui.transfer.column_form import AUTOMATIC, ColumnForm
from chunkstudio.gui.widgets.controls import Remark, check_box, heading, hint, titled_choice
from chunkstudio.gui.widgets.layout import column, form, holder
from chunkstudio.tasks.files.import_preview import Preview

SCHEME_TITLES = {
    "iob2": "IOB2",
    "iob1": "IOB1",
    "bioes": "BIOES",
    "bilou": "BILOU",
    "io": "IO (types alone)",
}
_ENCODINGS = {
    "utf-8": "UTF-8",
    "windows-1252": "Western (Latin-1)",
    "utf-16le": "UTF-16 LE",
    "utf-16be": "UTF-16 BE",
    "iso-8859-15": "Western (Latin-9)",
    "macintosh": "Western (Mac Roman)",
    "windows-1250": "Central (Windows-1250)",
    "iso-8859-2": "Central (Latin-2)",
    "windows-1257": "Baltic (Windows-1257)",
    "windows-1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "windows-1253": "Greek (Windows-1253)",
    "windows-1254": "Turkish (Windows-1254)",
    "windows-1255": "Hebrew (Windows-1255)",
    "windows-1256": "Arabic (Windows-1256)",
    "windows-874": "Thai (Windows-874)",
    "windows-1258": "Vietnamese (Windows-1258)",
    "gb18030": "Chinese (GB 18030)",
    "big5": "Chinese (Big5)",
    "shift_jis": "Japanese (Shift JIS)",
    "euc-jp": "Japanese (EUC-JP)",
    "euc-kr": "Korean (EUC-KR)",
}


class ReadForm(QWidget):
    """Each list starts at "Automatic", which then says what was found."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._format = titled_choice({f.name: f.title for f in FORMATS.values()}, AUTOMATIC)
        self._reason = Remark("hint")
        self._encoding = titled_choice(_ENCODINGS, tip="A byte-order mark in the file wins.")
        self._scheme = titled_choice(
            SCHEME_TITLES, AUTOMATIC, "How the file spells its main spans."
        )
        self._tokenised = check_box("Already tokenised", tip="Cut at spaces, a sentence a line.")
        self._columns = ColumnForm()
        advice = hint(
            "Type over a name to change it. A layer named pos or chunk is the main one of its kind."
        )
        self._columns_part = holder(column(heading("Columns"), self._columns, advice))
        self._form = form(
            ("Format", self._format),
            ("", self._reason),
            ("Encoding", self._encoding),
            ("Scheme", self._scheme),
            ("", self._tokenised),
        )
        self.setLayout(column(self._form, self._columns_part))
        self.describe(Preview())
        # Columns that were chosen in one format mean nothing in the next.
        self._format.activated.connect(self._columns.clear)
        for box in (self._format, self._encoding, self._scheme):
            box.activated.connect(self.changed)
        self._tokenised.clicked.connect(self.changed)
        self._columns.changed.connect(self.changed)

    def options(self) -> ReadOptions:
        return ReadOptions(
            self._format.currentData(),
            self._encoding.currentData(),
            self._columns.option,
            self._scheme.currentData(),
            self._tokenised.isChecked(),
        )

    def describe(self, preview: Preview) -> None:
        """Show the fields that the file's format has, and what was found for each."""
        kind, has_columns = preview.format, bool(preview.columns)
        name = kind.name if kind else None
        _show_found(self._format, name)
        _show_found(self._scheme, preview.scheme)
        self._reason.setText(f"Since {preview.reason}.")
        self._columns.describe(preview.columns, kind is not None and kind.has_sentence_column)
        self._columns_part.setVisible(has_columns)
        self._form.setRowVisible(self._reason, bool(preview.reason))
        self._form.setRowVisible(self._encoding, kind is None or kind.is_text)
        self._form.setRowVisible(self._scheme, name not in ("text", "ptb"))
        self._form.setRowVisible(self._tokenised, name in ("text", "jsonl") and not has_columns)


def _show_found(box: QComboBox, key: str | None) -> None:
    if box.currentIndex() == 0:
        at = box.findData(key) if key else -1
        box.setItemText(0, f"Auto: {box.itemText(at)}" if at > 0 else AUTOMATIC)
