"""A drop-down list of the project's corpora."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import keep_narrow

ANY_LAYER = "*"


class CorpusPicker(QComboBox):
    """With no `hints` it is the sidebar's current corpus, and changes it.

    With hints, it offers the newest corpus whose name holds one of them, such as ``train``, and
    that has the `layer`: one of that name, or with `ANY_LAYER` any at all. With
    `prefer_raw`, any untagged one comes first. Once the user has seen or made a choice, it stays
    for as long as its corpus does.
    `nothing` words an entry for no corpus at all.
    """

    # Another corpus was chosen, or the chosen one was edited.
    changed = Signal()

    def __init__(
        self,
        studio: Studio,
        hints: Sequence[str] | None = None,
        nothing: str = "",
        layer: str | None = None,
        *,
        prefer_raw: bool = False,
    ) -> None:
        super().__init__()
        self._studio = studio
        self._hints = hints
        self._nothing = nothing
        self._layer = layer
        self._prefer_raw = prefer_raw
        self._project = studio.project
        self._settled = False
        self._announced: Corpus | None = None
        keep_narrow(self)
        self.activated.connect(self._pick_shown)
        studio.corpora_changed.connect(self._refill)
        studio.current_changed.connect(self._refill)
        studio.corpus_edited.connect(self._announce)
        self._refill()

    @property
    def name(self) -> str | None:
        name: str | None = self.currentData()
        return name

    @property
    def corpus(self) -> Corpus | None:
        return self._studio.project.corpora.get(self.name or "")

    def required(self) -> Corpus:
        if (corpus := self.corpus) is None:
            raise ChunkStudioError("Open a corpus first, and choose it here.")
        return corpus

    def pick(self, name: str | None) -> None:
        self.setCurrentIndex(max(self.findData(name), 0))
        self._pick_shown()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._settled = True

    def _pick_shown(self) -> None:
        self._settled = True
        if self._hints is None:
            self._studio.set_current(self.name)
        self._announce()

    def _refill(self) -> None:
        names: list[str | None] = [None] if self._nothing else []
        names.extend(self._studio.project.corpora)
        if self._project is not self._studio.project:
            self._project, self._settled = self._studio.project, False
        new = [name for name in names if name is not None and self.findData(name) < 0]
        if self.name in names:
            chosen = self.name if self._settled else self._suggestion()
        elif self._settled and len(new) == 1:
            chosen = new[0]  # It was renamed.
        else:
            chosen = self._suggestion()
        self.clear()
        for name in names:
            self.addItem(name or self._nothing, name)
        chosen = self._studio.current_name if self._hints is None else chosen
        self.setCurrentIndex(names.index(chosen) if chosen in names else 0)
        self._settled |= self.isVisible()
        self._announce()

    def _suggestion(self) -> str | None:
        hints, corpora = tuple(self._hints or ()), self._studio.project.corpora
        fitting = [
            name
            for name, corpus in corpora.items()
            if any(hint in name.lower() for hint in hints) and self._has_layer(corpus)
        ]
        # "train.txt white 25" is a copy of what the hint means, so a hint in the last word wins.
        plain = [name for name in fitting if any(h in name.lower().split()[-1] for h in hints)]
        raw = [name for name in corpora if self._prefer_raw and corpora[name].pos is None]
        # With nothing to go by, any corpus that has the layer is better than the first of all.
        usable = (name for name in corpora if not self._nothing and self._has_layer(corpora[name]))
        return next(reversed(raw or plain or fitting), None) or next(usable, None)

    def _has_layer(self, corpus: Corpus) -> bool:
        if self._layer == ANY_LAYER:
            return bool(corpus.all_layers)
        return self._layer is None or corpus.find_layer(self._layer) is not None

    def _announce(self) -> None:
        if self.corpus is not self._announced:
            self._announced = self.corpus
            self.changed.emit()
