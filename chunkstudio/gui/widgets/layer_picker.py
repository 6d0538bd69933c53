"""A drop-down list of a corpus's layers."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import keep_narrow
from chunkstudio.gui.widgets.corpus_picker import CorpusPicker


class LayerPicker(QComboBox):
    """Offers the layers of the `picker`'s corpus, or with none of the sidebar's.

    It starts on the layer in hand, and with `in_hand` it stays on that and changes it. Otherwise a
    choice is kept whenever it is on offer, even after a time in which it was not.
    """

    # `name` is now another, for whatever reason.
    changed = Signal()

    def __init__(
        self, studio: Studio, picker: CorpusPicker | None = None, *, in_hand: bool = False
    ) -> None:
        super().__init__()
        self._studio, self._picker, self._in_hand = studio, picker, in_hand
        self._wanted: str | None = None
        self._announced: str | None = None
        self.setAccessibleName("Layer")
        self.setPlaceholderText("No layer")
        keep_narrow(self)
        self.activated.connect(lambda: self.pick(self.name))
        sidebar = studio.current_changed, studio.corpus_edited
        for signal in (*(sidebar if picker is None else [picker.changed]), studio.layer_changed):
            signal.connect(self._refill)
        self._refill()

    @property
    def name(self) -> str | None:
        name: str | None = self.currentData()
        return name

    def required(self) -> str:
        if self.name is None:
            corpus = self._corpus
            raise ChunkStudioError(
                "Open a corpus first." if corpus is None else f"{corpus.name} has no layer."
            )
        return self.name

    def pick(self, name: str | None) -> None:
        self._wanted = name
        if self._in_hand and name is not None and (corpus := self._corpus) is not None:
            self._studio.set_layer(corpus.name, name)
        self._refill()

    @property
    def _corpus(self) -> Corpus | None:
        return self._studio.current if self._picker is None else self._picker.corpus

    def _refill(self) -> None:
        corpus = self._corpus
        names = [] if corpus is None else corpus.layers
        if names != [self.itemData(index) for index in range(self.count())]:
            self.clear()
            for name in names:
                self.addItem(name, name)
        if corpus is not None and names:
            wanted = None if self._in_hand else self._wanted
            liked = filter(None, (wanted, self._studio.layer_of(corpus.name), names[0]))
            self.setCurrentText(next(filter(None, map(corpus.find_layer, liked))).name)
        if self.name != self._announced:
            self._announced = self.name
            self.changed.emit()
