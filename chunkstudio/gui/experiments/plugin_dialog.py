"""Adding a model of one's own, from a file or from an example to edit."""

from pathlib import Path

from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import button, file_view, label
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.file_dialogs import PYTHON_FILES, ask_open_paths, ask_save_path
from chunkstudio.gui.widgets.layout import MARGIN, column, row
from chunkstudio.tasks.plugins import example_plugin, save_example

_ADVICE = (
    "A plug-in is a Python file that registers a model or a kind of noise. Save this example, and "
    "edit it while ChunkStudio runs. A plug-in runs with all your rights, so a project never "
    "loads one: load it again after a restart."
)


class PluginDialog(TaskDialog):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio, "Add your own model", "Save the example…", self._save)
        example = file_view("The example")
        example.setPlainText(example_plugin())
        foot = row(button("Load my file…", self._ask), buttons := self.button_row(), grow=buttons)
        self.setLayout(column(label(_ADVICE, wrap=True), example, foot, margin=MARGIN))
        self.resize(860, 560)

    def _save(self) -> None:
        if path := ask_save_path(self, "Save the example", "my_model.py", PYTHON_FILES):
            save_example(path)
            self._load([path])

    def _ask(self) -> None:
        if paths := ask_open_paths(self, "Load plug-in", PYTHON_FILES):
            self._load(paths)

    def _load(self, paths: list[Path]) -> None:
        self.accept()
        self.studio.plugins_requested.emit(paths)
