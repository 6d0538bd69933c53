"""The choice of corpora and mappings, and the inputs that it amounts to."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import check_box, choice, tooltip
from chunkstudio.gui.widgets.corpus_picker import CorpusPicker
from chunkstudio.gui.widgets.encoder_picker import EncoderPicker
from chunkstudio.project.adaptation import AdaptationStore
from chunkstudio.tasks.adapting.inputs import Inputs
from chunkstudio.tasks.adapting.questions import STRATEGY_SUMMARIES
from chunkstudio.tasks.corpus_roles import source_target_and_test


class AdaptFields(QObject):
    changed = Signal()

    def __init__(self, studio: Studio, parent: QObject) -> None:
        super().__init__(parent)
        self._studio = studio
        self.source = CorpusPicker(studio, ("source", "train"))
        self.target = CorpusPicker(studio, ("pool", "dialog"), prefer_raw=True)
        self.test = CorpusPicker(studio, ("switchboard test", "swbd.test"), "None")
        self.hold_out = check_box(
            "Test on the target's last third",
            checked=True,
            tip="The target has gold tags, so a part that is never asked about can give scores.",
        )
        self.encoder = EncoderPicker()
        summaries = (f"{name}: {summary}" for name, summary in STRATEGY_SUMMARIES.items())
        self.strategy = choice(STRATEGY_SUMMARIES, "\n".join(summaries))
        self.source.setToolTip(tooltip("The tagged corpus that the taggers learn from."))
        self.target.setToolTip(tooltip("Text of the new domain. It needs no tags."))
        self.test.setToolTip(tooltip("Tagged text of the new domain, to measure accuracy on."))
        self._pickers = {"source": self.source, "target": self.target, "test": self.test}
        self._restore()
        for picker in self._pickers.values():
            picker.changed.connect(self.changed)
        self.hold_out.toggled.connect(self.changed)
        self.encoder.changed.connect(self.changed)
        studio.project_replaced.connect(self._restore)

    def inputs(self) -> Inputs | None:
        source, target = self.source.corpus, self.target.corpus
        if source is None or target is None:
            return None
        hold_out, mappings = self.hold_out.isChecked(), self._store.mappings
        return Inputs(source, target, self.test.corpus, hold_out, mappings, self.encoder.name)

    def choose_among(self, names: Sequence[str]) -> None:
        corpora = self._studio.project.corpora
        source, target, test = source_target_and_test([corpora[name] for name in names])
        self.source.pick(source or self.source.name)
        if target is not None:
            self.target.pick(target)
            self.test.pick(test)

    def remember(self) -> None:
        self._store.set_choices(
            {role: picker.name for role, picker in self._pickers.items()}
            | {"hold out": self.hold_out.isChecked(), "strategy": self.strategy.currentText()}
            | {"encoder": self.encoder.name}
        )

    @property
    def _store(self) -> AdaptationStore:
        return AdaptationStore(self._studio.project)

    def _restore(self) -> None:
        corpora, choices = self._studio.project.corpora, self._store.choices
        for role, picker in self._pickers.items():
            if role in choices and choices[role] in (None, *corpora):
                picker.pick(choices[role])
        self.hold_out.setChecked(choices.get("hold out", True))
        self.encoder.pick(choices.get("encoder", ""))
        self.strategy.setCurrentText(choices.get("strategy", ""))
