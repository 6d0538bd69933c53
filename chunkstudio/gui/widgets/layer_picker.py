"""A drop-down list of a corpus's layers."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind, Layer
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import keep_narrow
from chunkstudio.gui.widgets.corpus_picker import CorpusPicker


class LayerPicker(QComboBox):
    """Offers the layers that the corpora of all its `pickers` have, or only those of one `kind`.

        LayerPicker(studio)                                 # of the sidebar's current corpus
        LayerPicker(studio, train, test, kind=Kind.SPANS)   # common to two `CorpusPicker`s
        LayerPicker(studio, corpus, in_hand=True)           # is the layer in hand, and changes it

    It follows the pickers, and edits that add, rename or remove a layer. A picker with no corpus
    is passed over. `name` is the chosen layer, or None if none is on offer; every one of the
    corpora finds a layer by it, so it is an alias such as ``chunk`` where their own names differ.

    It starts on the first corpus's layer in hand. A choice made by the user or by `pick` is kept
    whenever it is on offer, even after a time in which it was not.
    """

    # `name` is now another, for whatever reason.
    changed = Signal()

    def __init__(
        self,
        studio: Studio,
        *pickers: CorpusPicker,
        kind: Kind | None = None,
        in_hand: bool = False,
    ) -> None:
        super().__init__()
        self._studio, self._pickers, self._kind, self._in_hand = studio, pickers, kind, in_hand
        self._wanted: str | None = None
        self._announced: str | None = None
        self.setAccessibleName("Layer")
        self.setPlaceholderText("No layer")
        keep_narrow(self)
        self.activated.connect(lambda: self.pick(self.name))
        for signal in (
            *(picker.changed for picker in pickers),
            *(() if pickers else (studio.current_changed, studio.corpus_edited)),
            studio.layer_changed,
        ):
            signal.connect(self._refill)
        self._refill()

    @property
    def name(self) -> str | None:
        name: str | None = self.currentData()
        return name

    def required(self) -> str:
        if self.name is None:
            names = list(dict.fromkeys(corpus.name for corpus in self._corpora()))
            what = "layer" if self._kind is None else f"layer of {self._kind}"
            if len(names) > 1:
                raise ChunkStudioError(f"{' and '.join(names)} have no {what} in common.")
            raise ChunkStudioError(
                f"{names[0]} has no {what}." if names else "Open a corpus first."
            )
        return self.name

    def pick(self, name: str | None) -> None:
        self._wanted = name
        if self._in_hand and name is not None and (corpora := self._corpora()):
            self._studio.set_layer(corpora[0].name, name)
        self._refill()

    def _corpora(self) -> list[Corpus]:
        chosen = [picker.corpus for picker in self._pickers] or [self._studio.current]
        return [corpus for corpus in chosen if corpus is not None]

    def _refill(self) -> None:
        corpora = self._corpora()
        offered = _common_layers(corpora, self._kind)
        names = list(offered.values())
        if names != [self.itemData(index) for index in range(self.count())]:
            self.clear()
            for name in names:
                self.addItem(name, name)
        if names:
            in_hand = self._studio.layer_of(corpora[0].name)
            wanted = in_hand if self._in_hand else self._wanted
            liked = [corpora[0].find_layer(name) for name in (wanted, in_hand) if name]
            liked += [corpora[0].main_layer, *corpora[0].layers_of(Kind.SPANS), *offered]
            self.setCurrentText(next(offered[layer] for layer in liked if layer in offered))
        if self.name != self._announced:
            self._announced = self.name
            self.changed.emit()


def _common_layers(corpora: Sequence[Corpus], kind: Kind | None) -> dict[Layer | None, str]:
    """Layers of the first corpus, each with a name that finds one of its kind in them all."""
    common: dict[Layer | None, str] = {}
    for layer in corpora[0].all_layers if corpora else ():
        for name in filter(None, (layer.name, layer.alias)):
            found = [corpus.find_layer(name) for corpus in corpora]
            if found[0] is layer and all(x and x.kind is (kind or layer.kind) for x in found):
                common.setdefault(layer, name)
    return common
