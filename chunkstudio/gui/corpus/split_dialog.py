"""Splitting a corpus in two, or drawing a sample from it."""

from collections.abc import Callable

from PySide6.QtWidgets import QRadioButton

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.sampling import sample_corpus, split_corpus
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import check_box, hint, number
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.layout import MARGIN, STRETCH, column, row
from chunkstudio.gui.wording import size_of


class SplitDialog(TaskDialog):
    def __init__(
        self, studio: Studio, corpus: Corpus, then: Callable[[list[str]], object] = lambda _: None
    ) -> None:
        super().__init__(studio, f"Split or sample {corpus.name}", "Add to project", self._finish)
        self._corpus, self._then = corpus, then
        self._split = QRadioButton("Split, keeping for training")
        self._split.setChecked(True)
        self._sample = QRadioButton("Sample")
        self._share = number(80, 1, 99, suffix="%")
        self._size = number(min(100, len(corpus)), 1, len(corpus), suffix=" sentences")
        self._at_random = check_box(
            "At random, with the seed", checked=True, tip="Otherwise from the start, in one piece."
        )
        self._seed = number(1, 0, 999_999)
        self.outcome = hint()
        rows = []
        for switch, field, name in (
            (self._split, self._share, "Share"),
            (self._sample, self._size, "Sentences"),
            (self._at_random, self._seed, "Seed"),
        ):
            field.setAccessibleName(name)
            field.setMinimumWidth(150)
            field.setEnabled(switch.isChecked())
            switch.toggled.connect(field.setEnabled)
            switch.toggled.connect(self._preview)
            field.valueChanged.connect(self._preview)
            rows.append(row(switch, STRETCH, field))
        self.setLayout(column(*rows, self.outcome, STRETCH, self.button_row(), margin=MARGIN))
        self.resize(480, 220)
        self._preview()

    def _parts(self) -> tuple[Corpus, ...]:
        seed = self._seed.value() if self._at_random.isChecked() else None
        if self._split.isChecked():
            return split_corpus(self._corpus, self._share.value() / 100, seed)
        return (sample_corpus(self._corpus, self._size.value(), seed),)

    def _preview(self) -> None:
        try:
            parts = self._parts()
        except ChunkStudioError as error:
            parts = ()
            self.outcome.setText(error.plain_message)
        else:
            sizes = (f"{p.name}: {size_of(p)}" for p in parts)
            self.outcome.setText("\n".join(sizes))
        self.go_ahead.setEnabled(bool(parts))

    def _finish(self) -> None:
        names = [self.studio.project.add_corpus(part) for part in self._parts()]
        self.accept()
        self.studio.inform(f"Added {' and '.join(names)}.")
        self._then(names)
