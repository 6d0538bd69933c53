"""The fields with which a user corrects how a file is read."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from chunkstudio.formats.options import NO_COLUMN, ReadOptions, columns_text
from chunkstudio.formats.preview import Preview
from chunkstudio.formats.registry import FORMATS
from chunkstudio.gui.widgets.controls import check_box, heading, titled_choice
from chunkstudio.gui.widgets.layout import form

SCHEME_TITLES = {
    "iob2": "IOB2",
    "iob1": "IOB1",
    "bioes": "BIOES",
    "bilou": "BILOU",
    "io": "IO (types alone)",
}
_AUTOMATIC = "Automatic"
_ROLE_TITLES = {"sentence": "Sentence", "word": "Words", "pos": "POS tags", "chunk": "Chunks"}
_TABLES = ("csv", "tsv", "xlsx")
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
        self._format = titled_choice({f.name: f.title for f in FORMATS.values()}, _AUTOMATIC)
        self._encoding = titled_choice(_ENCODINGS, tip="A byte-order mark in the file wins.")
        self._scheme = titled_choice(SCHEME_TITLES, _AUTOMATIC, "How the file spells chunks.")
        self._tokenised = check_box("Already tokenised", tip="Cut at spaces, a sentence a line.")
        self._columns = {role: titled_choice({}, _AUTOMATIC) for role in _ROLE_TITLES}
        self._columns_heading = heading("Columns")
        self._names: Sequence[str] = ()
        self._form = form(
            ("Format", self._format),
            ("Encoding", self._encoding),
            ("Scheme", self._scheme),
            ("", self._tokenised),
            *((title, self._columns[role]) for role, title in _ROLE_TITLES.items()),
        )
        self._form.insertRow(4, self._columns_heading)
        self.setLayout(self._form)
        self.describe(Preview())
        # Columns that were chosen in one format mean nothing in the next.
        self._format.activated.connect(lambda: self._offer_columns(()))
        for box in (self._format, self._encoding, self._scheme, *self._columns.values()):
            box.activated.connect(self.changed)
        self._tokenised.clicked.connect(self.changed)

    def options(self) -> ReadOptions:
        chosen = {role: box.currentData() for role, box in self._columns.items()}
        return ReadOptions(
            self._format.currentData(),
            self._encoding.currentData(),
            columns_text(chosen, [role for role, column in chosen.items() if column]),
            self._scheme.currentData(),
            self._tokenised.isChecked(),
        )

    def describe(self, preview: Preview) -> None:
        """Show the fields that the file's format has, and what was found for each."""
        corpus, kind = preview.corpus, preview.file_format
        found = (
            ReadOptions(
                columns=corpus.source.options.get("columns", ""),
                scheme=corpus.source.options.get("scheme"),
            )
            if corpus and corpus.source
            else ReadOptions()
        )
        has_chunks = corpus is not None and corpus.chunks is not None
        _show_found(self._format, kind)
        _show_found(self._scheme, found.scheme if has_chunks else None)
        self._offer_columns(preview.column_names)
        self._form.setRowVisible(self._encoding, kind != "xlsx")
        self._form.setRowVisible(self._scheme, kind not in ("text", "ptb"))
        self._form.setRowVisible(self._tokenised, kind in ("text", "jsonl") and not self._names)
        self._form.setRowVisible(self._columns_heading, bool(self._names))
        for role, box in self._columns.items():
            applies = bool(self._names) and (role != "sentence" or kind in _TABLES)
            self._form.setRowVisible(box, applies)
            _show_found(box, found.chosen_roles().get(role))

    def _offer_columns(self, names: Sequence[str]) -> None:
        if list(names) == self._names:
            return
        self._names = list(names)
        for role, box in self._columns.items():
            box.clear()
            box.addItem(_AUTOMATIC)
            for name in names:
                box.addItem(f"Column {name}" if name.isdigit() else name, name)
            if role != "word":
                box.addItem("None", NO_COLUMN)


def _show_found(box: QComboBox, key: str | None) -> None:
    if box.currentIndex() == 0:
        at = box.findData(key) if key else -1
        box.setItemText(0, f"Auto: {box.itemText(at)}" if at > 0 else _AUTOMATIC)
