"""Two versions of a text: how far they agree, and settling each difference."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from chunkstudio.base.arrays import Integers
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.plurals import counted
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.figures.description.tiers import Tier
from chunkstudio.gui.corpus.editor import Editor
from chunkstudio.gui.corpus.key_strip import KeyButton
from chunkstudio.gui.corpus.stepping import (
    keeping_selected,
    place_among,
    select_next,
    select_tokens,
    step_buttons,
)
from chunkstudio.gui.widgets.controls import check_box, label
from chunkstudio.gui.widgets.corpus_picker import CorpusPicker
from chunkstudio.gui.widgets.layer_picker import LayerPicker
from chunkstudio.gui.widgets.layout import GAP, STRETCH, column, row
from chunkstudio.scoring.agreement import (
    Agreement,
    Differences,
)
from chunkstudio.tasks.editing.settling import Versions, layer_to_compare, newest_version

_JOB = "agreement"
_ADVICE = (
    "Choose as B another version of the same text, such as a second annotator's or a model's, "
    "or this corpus and another of its layers."
)


class CompareBar(QWidget):
    """Fills the editor's view with the current corpus, A, above another, B.

    A shows its layer in hand. B may be the same corpus, in another layer.
    """

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, self._view, self._studio = editor, editor.view, editor.studio
        self._versions: Versions | None = None
        self._first = CorpusPicker(self._studio)
        self.other = CorpusPicker(self._studio, hints=(), nothing="Choose a corpus")
        self._layer = LayerPicker(self._studio, self.other)
        for box, name in ((self._first, "A"), (self.other, "B"), (self._layer, "B's layer")):
            box.setAccessibleName(name)
        self._only_differing = check_box("Only sentences that differ", checked=True)
        self.scores = label()
        self.scores.setMinimumWidth(1)
        self.status = label(role="hint")
        pickers = row(label("A"), self._first, label("B"), self.other)
        pickers.setStretch(1, 1)
        pickers.setStretch(3, 1)
        take = (
            KeyButton("A", "Take A", partial(self.take, first=True), "Copy A's labels to B"),
            KeyButton("B", "Take B", partial(self.take, first=False), "Copy B's labels to A"),
        )
        self.setLayout(
            column(
                row(pickers, self._layer, self._only_differing, grow=pickers),
                row(self.scores, STRETCH, self.status, *step_buttons(self, self.step), *take),
                margin=GAP,
                gap=4,
            )
        )
        self.other.activated.connect(self.choose_layer)
        self._layer.activated.connect(self._start_over)
        self._only_differing.toggled.connect(self._start_over)
        self._view.selection_changed.connect(self._show_place)

    @property
    def differences(self) -> Differences | None:
        return None if self._versions is None else self._versions.differences

    def refresh(self, *, keep_place: bool) -> None:
        first, second = self._studio.current, self._second
        self._versions, self._view.placeholder = None, _ADVICE
        self._studio.jobs.cancel(_JOB)
        if first is not None and second is not None:
            try:
                self._show(first, second, keep_place)
            except ChunkStudioError as error:
                self._view.placeholder = error.plain_message
        if self.differences is None:
            self.scores.clear()
            self._view.show_corpus(None)
        self._show_place()

    def compare_with(self, name: str) -> None:
        self.other.pick(name)
        self.choose_layer()

    def suggest(self) -> None:
        """If no B is chosen, take the newest other version of the text, if there is one."""
        first = self._studio.current
        if first is None or self.other.name is not None:
            return
        if (other := newest_version(first, self._studio.project.corpora.values())) is not None:
            self.compare_with(other.name)

    def choose_layer(self) -> None:
        """Give B the layer that answers to A's, and start from the first difference."""
        first, layer, second = self._studio.current, self._studio.current_layer, self.other.corpus
        if first is not None and layer is not None and second is not None:
            self._layer.pick(layer_to_compare(first, layer, second))
        self._start_over()

    def step(self, direction: int) -> None:
        if (differences := self.differences) is not None:
            select_next(self._view, differences.starts, differences.stops, direction)

    def select_reopened(self, known: Differences | None) -> bool:
        """Select a difference that an undo brought back, so that A or B decides it again."""
        now, corpus = self.differences, self._view.corpus
        if now is None or known is None or corpus is None:
            return False
        new = np.flatnonzero(~np.isin(now.starts, known.starts))
        if len(new):
            select_tokens(self._view, corpus, now[int(new[0])])
        return bool(len(new))

    def take(self, *, first: bool) -> None:
        """Give the other version this side's labels for the selected difference, and move on."""
        if self._versions is None or (place := self._place()) is None:
            raise ChunkStudioError("Select a difference in the Compare tab. N goes to the next.")
        self._editor.apply(*self._versions.taking(place, first=first))
        self._view.setFocus()
        self.step(1)

    @property
    def _second(self) -> Corpus | None:
        name = self._studio.current_name
        is_same = (self.other.name, self._layer.name) == (name, self._studio.layer_of(name))
        return None if is_same else self.other.corpus

    def _show(self, first: Corpus, second: Corpus, keep_place: bool) -> None:
        layer, other = self._studio.required_layer().name, self._layer.required()
        versions = self._versions = Versions.of(first, second, layer, other)
        sentences: Integers | None = None
        if self._only_differing.isChecked():
            sentences = versions.differing_sentences()
            sentences = keeping_selected(self._view, first, sentences) if keep_place else sentences
        self._view.placeholder = "The two versions agree throughout."
        tiers = [Tier(first, "A", layer=layer), Tier(second, "B", layer=other)]
        self._view.show_tiers(tiers, sentences, keep_place=keep_place)
        self._studio.jobs.start(
            _JOB,
            "Comparing",
            lambda _: versions.agreement(),
            self._show_scores,
            on_refused=lambda error: self.scores.setText(error.plain_message),
            visible=False,
        )

    def _start_over(self) -> None:
        self.refresh(keep_place=False)
        self.step(1)

    def _show_scores(self, agreement: Agreement) -> None:
        parts = [f"Cohen's κ {agreement.kappa:.3f}", f"Same label {agreement.same_labels:.2f}%"]
        if (corpus := self._studio.current) is not None and agreement.sentences < len(corpus):
            parts.append(f"over the {counted(agreement.sentences, 'sentence')} labelled in both")
        if (spans := agreement.spans) is not None:
            parts.insert(0, f"Span F {spans.f1:.2f}")
            self.scores.setToolTip(
                f"With A as gold, B has precision {spans.precision:.2f} and recall "
                f"{spans.recall:.2f}. κ is over the labels of tokens."
            )
        else:
            self.scores.setToolTip("")
        self.scores.setText("     ".join(parts))

    def _place(self) -> int | None:
        differences = self.differences
        if differences is None or not self.isVisible():
            return None
        return place_among(self._view, differences.starts, differences.stops)

    def _show_place(self) -> None:
        place, count = self._place(), len(self.differences or ())
        text = (
            f"Differences: {count:,}" if place is None else f"Difference {place + 1:,} of {count:,}"
        )
        self.status.setText("" if self.differences is None else text)
