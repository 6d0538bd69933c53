"""The sentences that a run got wrong, with gold and predicted chunks stacked."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from PySide6.QtWidgets import QComboBox, QWidget

from chunkstudio.gui.experiments.findings import Findings
from chunkstudio.gui.sentences.tiers import Tier, marked
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import button, choice, label
from chunkstudio.gui.widgets.layout import GAP, STRETCH, column, holder, row
from chunkstudio.scoring.errors import ERROR_KINDS, ChunkError

_FILTER_WIDTH = 170


class ErrorPage(QWidget):
    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._findings: Findings | None = None
        self.view = SentenceView(studio, "No sentence has such an error.")
        self.whose = choice()
        self.kind = choice(tip="\n".join(f"{kind}: {text}" for kind, text in ERROR_KINDS.items()))
        self.chunk_type = choice()
        self.count = label("", "hint")
        filters = {"Whose errors": self.whose, "Kind of error": self.kind, "Type": self.chunk_type}
        for name, box in filters.items():
            box.setAccessibleName(name)
            box.activated.connect(self._show_errors)
        export = button("Export sentence…", self.view.export_figure)
        side = holder(column(*filters.values(), self.count, STRETCH, export, margin=GAP, gap=5))
        side.setFixedWidth(_FILTER_WIDTH)
        self.setLayout(row(side, self.view, gap=0, grow=self.view))

    def show_findings(self, findings: Findings) -> None:
        self._findings = findings
        if findings.rival is not None and self.whose.count() == 1:
            self.whose.clear()
        _offer(
            self.whose,
            ((f"{name} ({len(each):,})", name) for name, each in findings.errors.items()),
        )
        self.whose.setVisible(findings.rival is not None)
        self._show_errors()

    def _show_errors(self) -> None:
        if (findings := self._findings) is None:
            return
        errors = findings.errors[self.whose.currentData()]
        kinds = Counter(error.kind for error in errors)
        _offer_counts(self.kind, "All kinds", [(kind, kinds[kind]) for kind in ERROR_KINDS])
        errors = [error for error in errors if self.kind.currentData() in ("", error.kind)]
        _offer_counts(self.chunk_type, "All types", Counter(map(_type_of, errors)).most_common())
        errors = [e for e in errors if self.chunk_type.currentData() in ("", _type_of(e))]

        test = findings.analysis.test
        wrong = np.zeros(test.token_count, dtype=bool)
        for error in errors:
            wrong[error.start : error.stop] = True
        own = test.with_column("chunk", findings.analysis.predicted)
        tiers = [Tier(test, "gold", marked(wrong)), Tier(own, "this run")]
        if findings.rival is not None:
            tiers.append(Tier(test.with_column("chunk", findings.rival.predicted), "other"))
        sentences = test.sentences_with(wrong)
        self.view.show_tiers(tiers, sentences)
        self.count.setText(f"{len(sentences):,} of {len(test):,} sentences")


def _type_of(error: ChunkError) -> str:
    return error.gold_type or error.predicted_type


def _offer_counts(box: QComboBox, everything: str, counts: list[tuple[str, int]]) -> None:
    total = sum(count for _, count in counts)
    _offer(box, [(f"{everything} ({total:,})", ""), *((f"{n} ({c:,})", n) for n, c in counts)])


def _offer(box: QComboBox, options: Iterable[tuple[str, str]]) -> None:
    """Refill with (text, value) pairs, keeping the value that was chosen if it is among them."""
    chosen = box.currentData()
    box.clear()
    for text, value in options:
        box.addItem(text, value)
    box.setCurrentIndex(max(box.findData(chosen), 0))
