"""Choosing a pretrained encoder, and asking before one is downloaded."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QInputDialog, QWidget

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.gui.widgets.controls import keep_narrow, tooltip
from chunkstudio.gui.widgets.dialog import agree, tell
from chunkstudio.gui.widgets.file_dialogs import ask_folder
from chunkstudio.models.encoder.source import OFFERS, Encoder
from chunkstudio.tasks.encoders import check_encoder_name, download_question

_FROM_HUB, _FROM_FOLDER = "Another from the hub…", "A folder…"
_HELP = "A pretrained model of the language. It makes the results better, and the start slower."


class EncoderPicker(QComboBox):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        # Empty for none.
        self.name = ""
        keep_narrow(self)
        self.addItems([_FROM_HUB, _FROM_FOLDER])
        self._offer("", "None")
        for name, offer in OFFERS.items():
            self._offer(name, f"{offer.title}, {offer.size}")
        self.pick("")
        self.activated.connect(self._choose)

    def pick(self, name: str) -> None:
        if self.findData(name) < 0:
            self._offer(name, Path(name).name or name)
        self.setCurrentIndex(self.findData(name))
        self.setToolTip(tooltip(name or _HELP))
        if name != self.name:
            self.name = name
            self.changed.emit()

    def _offer(self, name: str, title: str) -> None:
        place = self.count() - 2
        self.insertItem(place, title, name)
        self.setItemData(place, tooltip(name), Qt.ItemDataRole.ToolTipRole)

    def _choose(self) -> None:
        name = self.currentData()
        if name is None:
            name = self._asked_for() or self.name
        try:
            if name:
                check_encoder_name(name)
        except ChunkStudioError as error:
            # The picker may be in a dialog, which would hide the window's own notices.
            tell(self, "Encoder", error.plain_message)
            name = self.name
        self.pick(name)

    def _asked_for(self) -> str:
        if self.currentText() == _FROM_FOLDER:
            return str(ask_folder(self, "Choose an encoder's folder") or "")
        question = "Its name on huggingface.co, such as google-bert/bert-base-cased:"
        name, accepted = QInputDialog.getText(self, "Encoder", question)
        return name.strip() if accepted else ""


def may_use_encoder(parent: QWidget, name: str, revision: str = "") -> bool:
    """True for none, for one that is here, and for one that the user agrees to download."""
    question = name and download_question(name, revision)
    return not question or agree(parent, "Download an encoder", question, "Download")


def ask_for_source(parent: QWidget, missing: Encoder) -> str:
    """Where to get the encoder that a model file names, or nothing to leave it."""
    if missing.revision:
        return missing.name if may_use_encoder(parent, missing.name, missing.revision) else ""
    question = f"This model was trained with the encoder in {missing.name}, which is not there."
    if not agree(parent, "Find the encoder", question, "Find it…"):
        return ""
    return str(ask_folder(parent, "Choose the encoder's folder") or "")
