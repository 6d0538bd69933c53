"""Choosing the layer in hand, stacking others under it, and adding and removing layers."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from chunkstudio.corpus.layer import POS
from chunkstudio.gui.actions import Command
from chunkstudio.gui.corpus.editor import Editor
from chunkstudio.gui.corpus.new_layer_dialog import NewLayerDialog
from chunkstudio.gui.widgets.controls import label, menu_button, menu_item
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.layer_picker import LayerPicker
from chunkstudio.gui.widgets.layout import MARGIN, column, form, row
from chunkstudio.project.editing import layers
from chunkstudio.project.edits import LayerChange


class LayerBar(QWidget):
    stack_changed = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, self._studio = editor, editor.studio
        self.picker = LayerPicker(self._studio, in_hand=True)
        self.picker.setMinimumContentsLength(10)
        self.picker.setToolTip("The layer in hand: the one that keys, search and tools work on")
        menu = menu_button("Layers", self._fill, tip="Stack, add, rename, copy or remove layers")
        for control in (self.picker, menu):
            # The keys stay with the sentences.
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(row(label("Layer"), self.picker, menu, gap=6))

    def commands(self) -> list[Command]:
        return [Command("Next layer", self._next, "Ctrl+L"), *self._changes()]

    def _changes(self) -> list[Command]:
        return [
            Command("Add a layer…", self._add),
            Command("Rename this layer…", self._rename),
            Command("Copy this layer…", self._copy),
            Command("Remove this layer", self._remove),
        ]

    def _fill(self, menu: QMenu) -> None:
        studio = self._studio
        corpus, in_hand = studio.current, studio.current_layer
        for layer in corpus.all_layers if corpus else ():
            if corpus is None or layer is in_hand:
                continue
            if layer is corpus.find_layer(POS):
                is_shown = studio.display.show_pos
                toggle = partial(studio.change_display, show_pos=not is_shown)
            else:
                is_shown = layer.name in studio.bookmark.stacked
                toggle = partial(self._toggle_stacked, layer.name)
            menu_item(menu, f"Also show {layer.name}", toggle, checked=is_shown)
        menu.addSeparator()
        for command in self._changes():
            menu_item(menu, command.text, command.run)

    def _toggle_stacked(self, name: str) -> None:
        corpus, stacked = self._studio.required_corpus(), {*self._studio.bookmark.stacked} ^ {name}
        in_order = tuple(each for each in corpus.layers if each in stacked)
        self._studio.bookmarks.change(corpus.name, stacked=in_order)
        self.stack_changed.emit()

    def _next(self) -> None:
        corpus, layer = self._studio.required_corpus(), self._studio.required_layer()
        following = (corpus.all_layers.index(layer) + 1) % len(corpus.all_layers)
        self._studio.set_layer(corpus.name, corpus.layers[following])

    def _add(self) -> None:
        NewLayerDialog(self._studio, self._studio.required_corpus()).open()

    def _rename(self) -> None:
        corpus, old = self._studio.required_corpus(), self._studio.required_layer().name
        self._ask(
            f"Rename the layer {old}", "Rename", old, partial(layers.rename_layer, corpus, old)
        )

    def _copy(self) -> None:
        corpus, old = self._studio.required_corpus(), self._studio.required_layer().name
        copy = partial(layers.copy_layer, corpus, old)
        self._ask(f"Copy the layer {old}", "Copy", f"{old}-copy", copy)

    def _remove(self) -> None:
        corpus, name = self._studio.required_corpus(), self._studio.required_layer().name
        self._editor.apply(corpus.name, layers.remove_layer(corpus, name))
        self._studio.inform(f"Removed the layer {name}. Undo brings it back.")

    def _ask(
        self, title: str, action: str, name: str, change: Callable[[str], LayerChange]
    ) -> None:
        corpus, field = self._studio.required_corpus().name, QLineEdit(name)

        def finish() -> None:
            edit = change(field.text())
            assert edit.new is not None
            if edit.old is None or edit.old.name != edit.new.name:
                self._editor.apply(corpus, edit)
                self._studio.set_layer(corpus, edit.new.name)
            dialog.accept()

        dialog = TaskDialog(self._studio, title, action, finish)
        dialog.setLayout(column(form(("Name", field)), dialog.button_row(), margin=MARGIN))
        dialog.resize(460, 0)
        field.selectAll()
        field.setFocus()
        field.textEdited.connect(lambda: dialog.refusal.say())
        dialog.open()
