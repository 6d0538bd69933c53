"""Running the loop with a simulated user, to see how much checking a corpus like this needs."""

from functools import partial

from PySide6.QtWidgets import QLineEdit

from chunkstudio.annotation.checking.choosing import DEFAULT_STRATEGY, STRATEGIES
from chunkstudio.annotation.checking.results import Simulated, write_simulation
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.figures.description.checking import checking_figure
from chunkstudio.gui.plots.export import export_figure_dialog
from chunkstudio.gui.plots.plot import FigurePlot
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import Remark, button, check_box, number
from chunkstudio.gui.widgets.corpus_picker import ANY_LAYER, CorpusPicker
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.encoder_picker import may_use_encoder
from chunkstudio.gui.widgets.file_dialogs import TABLE_FILES, ask_save_path
from chunkstudio.gui.widgets.layout import MARGIN, PANEL_WIDTH, STRETCH, column, form, holder, row
from chunkstudio.tasks.annotating.programs import DEFAULT_BUDGETS, Helps, simulate_checking

_JOB = "annotate simulation"


class SimulationDialog(TaskDialog):
    def __init__(self, studio: Studio, corpus: Corpus, encoder: str) -> None:
        super().__init__(studio, f"Simulate checking {corpus.name}", "Simulate", self._run)
        self._corpus, self._encoder = corpus, encoder
        self.rows: list[Simulated] = []
        self._gold = CorpusPicker(studio, ("gold", "clean"), layer=ANY_LAYER)
        self._tokens, self._seeds = QLineEdit(DEFAULT_BUDGETS), number(1, 1, 100)
        self._strategies = {x: check_box(x, checked=x == DEFAULT_STRATEGY) for x in STRATEGIES}
        self.fault = Remark("error")
        self.plot = FigurePlot(
            "A simulated user answers from the gold corpus. Yours does not change."
        )
        self._exports = [
            button("Export the table…", self._export_table),
            button("Export the figure…", lambda: export_figure_dialog(studio, self.plot.figure)),
        ]
        fields = form(
            ("Gold", self._gold),
            ("Tokens", self._tokens),
            ("Strategies", column(*self._strategies.values(), gap=2)),
            ("Seeds", self._seeds),
        )
        settings = holder(column(fields, self.fault, STRETCH, *self._exports))
        settings.setFixedWidth(PANEL_WIDTH)
        body = row(settings, self.plot, gap=MARGIN, grow=self.plot)
        self.setLayout(column(body, self.button_row(), margin=MARGIN, grow=body))
        self.resize(900, 480)
        self.finished.connect(lambda: studio.jobs.cancel(_JOB))
        self._show([])

    def _run(self) -> None:
        if not may_use_encoder(self, self._encoder):
            return
        layer, gold = self.studio.layer_of(self._corpus.name), self._gold.required()
        strategies = [name for name, box in self._strategies.items() if box.isChecked()]
        choices = Helps(self._encoder), self._tokens.text(), strategies, self._seeds.value()
        work = partial(simulate_checking, self._corpus, gold, layer, *choices)
        self.fault.say()
        self.go_ahead.setEnabled(False)
        ended = partial(self.go_ahead.setEnabled, True)
        self.studio.jobs.start(
            _JOB, "Simulating", work, self._show, on_refused=self._refuse, on_ended=ended
        )

    def _show(self, rows: list[Simulated]) -> None:
        self.rows = rows
        self.plot.show_figure(checking_figure([each.measured for each in rows]) if rows else None)
        for each in self._exports:
            each.setEnabled(bool(rows))

    def _refuse(self, error: ChunkStudioError) -> None:
        self.fault.say(error.plain_message)

    def _export_table(self) -> None:
        if path := ask_save_path(self, "Export the table", "simulation.csv", TABLE_FILES):
            self.studio.write_file(path, partial(write_simulation, self.rows, path))
