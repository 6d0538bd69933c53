"""The choice of corpora and mappings, and the inputs that it amounts to."""

from dataclasses import asdict, dataclass
from functools import cached_property

from PySide6.QtCore import QObject, Signal

from chunkstudio.adaptation.domains import Domains, Mappings
from chunkstudio.adaptation.questions import STRATEGIES
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.sampling import split_corpus
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import check_box, choice, tooltip
from chunkstudio.gui.widgets.corpus_picker import CorpusPicker
from chunkstudio.project.notebook import Notebook, stamp

_POOL_SHARE = 2 / 3


@dataclass(frozen=True)
class Inputs:
    source: Corpus
    target: Corpus
    test: Corpus | None
    hold_out: bool
    mappings: Mappings

    @cached_property
    def stamp(self) -> str:
        corpora = [each and each.fingerprint for each in (self.source, self.target, self.test)]
        return stamp(corpora, self.hold_out, asdict(self.mappings))

    def pool_and_test(self) -> tuple[Corpus, Corpus | None]:
        if not self.hold_out:
            return self.target, self.test
        pool, test = split_corpus(self.target, _POOL_SHARE, None)
        return pool.renamed(self.target.name), test.renamed(f"{self.target.name} held out")

    def domains(self) -> Domains:
        return Domains.of(self.source, *self.pool_and_test(), self.mappings)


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
        self.strategy = choice(
            STRATEGIES, "\n".join(f"{name}: {each.summary}" for name, each in STRATEGIES.items())
        )
        self.source.setToolTip(tooltip("The tagged corpus that the taggers learn from."))
        self.target.setToolTip(tooltip("Text of the new domain. It needs no tags."))
        self.test.setToolTip(tooltip("Tagged text of the new domain, to measure accuracy on."))
        self._pickers = {"source": self.source, "target": self.target, "test": self.test}
        self._restore()
        for picker in self._pickers.values():
            picker.changed.connect(self.changed)
        self.hold_out.toggled.connect(self.changed)
        studio.project_replaced.connect(self._restore)

    @property
    def can_hold_out(self) -> bool:
        target = self.target.corpus
        tagged = target is not None and target.pos is not None and len(target) > 2
        return tagged and self.test.corpus is None

    def inputs(self) -> Inputs:
        return Inputs(
            self.source.required(),
            self.target.required(),
            self.test.corpus,
            self.can_hold_out and self.hold_out.isChecked(),
            Notebook(self._studio.project).mappings,
        )

    def remember(self) -> None:
        Notebook(self._studio.project).set_choices(
            {role: picker.name for role, picker in self._pickers.items()}
            | {"hold out": self.hold_out.isChecked(), "strategy": self.strategy.currentText()}
        )

    def _restore(self) -> None:
        corpora, choices = self._studio.project.corpora, Notebook(self._studio.project).choices
        for role, picker in self._pickers.items():
            if role in choices and choices[role] in (None, *corpora):
                picker.pick(choices[role])
        self.hold_out.setChecked(choices.get("hold out", True))
        self.strategy.setCurrentText(choices.get("strategy", ""))
