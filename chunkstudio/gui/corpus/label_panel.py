"""The label set of the layer in hand: its counts, and changing it."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from weakref import WeakSet

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QColorDialog, QHeaderView, QLineEdit, QMenu, QWidget

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.label_set import KEYS, Label
from chunkstudio.corpus.layer import Layer
from chunkstudio.gui.corpus.editor import Editor
from chunkstudio.gui.corpus.listing import Listing
from chunkstudio.gui.theme import swatch
from chunkstudio.gui.widgets.controls import button, hint, menu_button, menu_item, titled_choice
from chunkstudio.gui.widgets.layout import GAP, STRETCH, column, holder, row
from chunkstudio.gui.widgets.table import Cell, DataTable
from chunkstudio.gui.wording import noun_of
from chunkstudio.project.editing import label_sets
from chunkstudio.project.edits import Relabelling
from chunkstudio.tasks.editing.labelling import add_label, label_uses, offered_labels

_NO_LABELS = (
    "Type a label above and press Enter, or select words and press L. "
    "The first nine labels get the keys 1 to 9."
)


class LabelPanel(QWidget):
    """The labels follow each edit at once, and their counts when the listing has settled."""

    # A label was double-clicked: the search that finds it.
    search_requested = Signal(str)

    def __init__(self, editor: Editor, listing: Listing) -> None:
        super().__init__()
        self._editor, self._listing, self._studio = editor, listing, editor.studio
        self._layer: Layer | None = None
        self._labels: list[Label] = []
        self._uses: Counter[str] = Counter()
        # Weak, or an edit of a large corpus would leave its old labels in memory.
        self._counted: WeakSet[Layer] = WeakSet()
        self._new = _field("New label", "Add a label")
        self.table = DataTable("Label set", one_row=True)
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.table.setToolTip("Double-click a label to see its sentences.")
        self._name = _field("Label name", "Name")
        self._description = _field("Description", "")
        self._new.returnPressed.connect(self._add)
        self._description.editingFinished.connect(self._describe)
        self._name.editingFinished.connect(self._rename)
        self._key = titled_choice({key: f"Key {key}" for key in KEYS}, "No key")
        self._key.setAccessibleName("Key")
        self._key.setMinimumContentsLength(4)
        self._colour = button("", self._ask_colour, tip="Choose the label's colour")
        self._colour.setAccessibleName("Colour")
        merge = menu_button("Merge into", self._offer_merges, tip="Every boundary stays")
        delete = button("Delete", self._delete, tip="Its words lose the label")
        naming = row(self._colour, self._name, self._key, gap=4, grow=self._name)
        self._form = holder(column(naming, self._description, row(merge, STRETCH, delete), gap=4))
        self._advice = hint(_NO_LABELS)
        layout = column(
            self._new, self.table, self._form, self._advice, margin=GAP, grow=self.table
        )
        layout.addStretch()
        self.setLayout(layout)
        self.table.chosen.connect(self._show_chosen)
        self.table.doubleClicked.connect(self._look_for)
        self._key.activated.connect(self._give_key)
        editor.view.shown.connect(self._follow)
        listing.settled.connect(self._count)

    @property
    def chosen(self) -> Label | None:
        place = self.table.currentIndex().row()
        return self._labels[place] if 0 <= place < len(self._labels) else None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Escape gives the keys back to the sentences, and so does Enter, unless it added."""
        if event.key() == Qt.Key.Key_Escape:
            self._new.clear()
            self._show_chosen()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or self._new.hasFocus():
            event.ignore()
            return
        self._editor.view.setFocus()

    def _follow(self) -> None:
        before, self._layer = self._layer, self._studio.current_layer
        if (before and before.label_set) is not (self._layer and self._layer.label_set):
            self._list()
            self._show_chosen()

    def _count(self) -> None:
        layer = self._layer = self._studio.current_layer
        if layer is None or layer not in self._counted:
            self._counted = WeakSet([layer] if layer else [])
            self._uses = label_uses(layer, self._listing.strays.starts) if layer else Counter()
            self._list()

    def _list(self) -> None:
        layer, old, place = self._layer, self.chosen, self.table.currentIndex().row()
        self._labels = list(layer.label_set) if layer else []
        rows = [
            (
                Cell(x.key, muted=True),
                Cell(x.name, swatch=x.colour, tip=x.description),
                self._uses[x.name],
            )
            for x in self._labels
        ]
        self.table.show_rows(("Key", "Label", f"{noun_of(layer).capitalize()}s"), rows)
        header = self.table.horizontalHeader()
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        height = len(rows) * self.table.verticalHeader().defaultSectionSize()
        self.table.setMaximumHeight(height + header.sizeHint().height() + 2)
        for widget in (self.table, self._form):
            widget.setVisible(bool(rows))
        self._advice.setVisible(not rows)
        names = [each.name for each in self._labels]
        if old is not None and old.name in names:
            place = names.index(old.name)
        self.table.mark_row(min(max(place, 0), len(rows) - 1))
        if self.chosen != old:
            self._show_chosen()

    def _show_chosen(self) -> None:
        if (label := self.chosen) is None or self._layer is None:
            return
        usual = {each.name: each for each in offered_labels(self._layer, self._layer.kind)}
        self._name.setText(label.name)
        self._description.setText(label.description)
        self._description.setPlaceholderText(usual[label.name].description or "What it stands for")
        self._description.home(False)
        self._key.setCurrentIndex(max(self._key.findData(label.key), 0))
        self._colour.setIcon(swatch(label.colour))

    def _change(self, edit_of: Callable[..., Relabelling], *arguments: str) -> None:
        """Apply ``edit_of(corpus, layer, the chosen label, *arguments)``."""
        if (label := self.chosen) is not None:
            corpus, layer = self._studio.required_corpus(), self._studio.required_layer()
            try:
                self._editor.apply(corpus.name, edit_of(corpus, layer.name, label.name, *arguments))
            finally:
                self._show_chosen()

    def _add(self) -> None:
        corpus = self._studio.required_corpus()
        self._editor.apply(
            corpus.name, add_label(corpus, self._studio.current_layer, self._new.text())
        )
        self._new.clear()
        self.table.selectRow(len(self._labels) - 1)

    def _rename(self) -> None:
        if not self._name.isModified():
            return
        self._name.setModified(False)
        label, wanted = self.chosen, self._name.text().strip()
        if label and wanted != label.name and wanted in (each.name for each in self._labels):
            self._show_chosen()
            raise ChunkStudioError(f"There is already a label {wanted}. Merge into makes them one.")
        self._change(label_sets.rename_label, wanted)

    def _describe(self) -> None:
        if self._description.isModified():
            self._description.setModified(False)
            self._change(label_sets.describe_label, self._description.text())

    def _give_key(self) -> None:
        self._change(label_sets.give_key, self._key.currentData() or "")

    def _ask_colour(self) -> None:
        if (label := self.chosen) is not None:
            colour = QColorDialog.getColor(
                QColor(label.colour), self, f"The colour of {label.name}"
            )
            if colour.isValid():
                self._change(label_sets.colour_label, colour.name())

    def _offer_merges(self, menu: QMenu) -> None:
        for label in self._labels:
            if label is not self.chosen:
                menu_item(
                    menu, label.name, partial(self._remove, label_sets.merge_labels, label.name)
                )

    def _delete(self) -> None:
        self._remove(label_sets.delete_label)

    def _remove(self, edit_of: Callable[..., Relabelling], *arguments: str) -> None:
        self._change(edit_of, *arguments)
        self._studio.inform(f"Done: {self._studio.project.undo_text}. Undo takes it back.")

    def _look_for(self) -> None:
        if (label := self.chosen) is not None:
            self.search_requested.emit(f"label:{label.name}")


def _field(name: str, placeholder: str) -> QLineEdit:
    made = QLineEdit(placeholderText=placeholder)
    made.setAccessibleName(name)
    return made
