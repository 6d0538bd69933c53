"""Set up a study, run it, and export what it found."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtGui import QShowEvent

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.plurals import counted
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import CHUNK
from chunkstudio.gui.actions import Command
from chunkstudio.gui.corpus.split_dialog import SplitDialog
from chunkstudio.gui.experiments.results_view import ResultsView
from chunkstudio.gui.experiments.runner import StudyRunner
from chunkstudio.gui.experiments.study_form import StudyForm
from chunkstudio.gui.plots.export import export_figure_dialog
from chunkstudio.gui.plots.table_export import export_table_dialog
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import Remark, action_button, button
from chunkstudio.gui.widgets.dialog import confirm
from chunkstudio.gui.widgets.encoder_picker import may_use_encoder
from chunkstudio.gui.widgets.file_dialogs import TABLE_FILES, ask_save_path
from chunkstudio.gui.widgets.layout import PANEL_WIDTH, column, side_panel, split
from chunkstudio.gui.workspace import Workspace
from chunkstudio.tasks.corpus_roles import training_and_test
from chunkstudio.tasks.experiments.project_studies import TESTS_ON_TRAINING
from chunkstudio.tasks.experiments.study_overview import seed_advice


class ExperimentsWorkspace(Workspace):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.form = StudyForm(studio)
        # Before the runner recalls any study that the next project has.
        studio.project_replaced.connect(self.form.reset)
        self.runner = StudyRunner(studio, self)
        self.results = ResultsView(studio, self.runner)
        self.outlook = Remark("hint")
        self.warning = Remark("warning")
        self.problem = Remark("error")
        self.run_button = button("Run", self.begin, role="primary", icon="play")
        self.stop_button = button("Stop", self.runner.stop, icon="stop")
        self._split = button("Split it into training and test…", self._split_corpus)
        self._add_actions()
        remarks = self.warning, self._split, self.outlook, self.problem
        footer = column(*remarks, self.run_button, self.stop_button)
        panel = side_panel(self.form, footer=footer)
        self.setLayout(column(split("panel", panel, self.results, sizes=[PANEL_WIDTH, 1])))
        self.runner.recalled.connect(self.form.set_choices)
        self.runner.changed.connect(self._show_outlook)
        self.form.changed.connect(self._show_outlook)
        self.runner.recall(self.runner.experiments.current)
        self.remember(self.results.details.tabs, "Experiments")

    def set_up_for(self, names: Sequence[str]) -> None:
        corpora = self.studio.project.corpora
        train, test = training_and_test([corpora[name] for name in names])
        layer = self.studio.layer_of(train) or CHUNK
        self.form.set_choices(replace(self.form.choices(), train=train, test=test, layer=layer))

    def begin(self) -> None:
        choices = self.form.choices()
        if all(may_use_encoder(self, name) for name in self.runner.experiments.encoders(choices)):
            self.runner.start(choices, self._scheduler)

    def command_line(self) -> Sequence[str | Corpus]:
        return self.runner.experiments.command(self.form.choices(), self._scheduler)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_outlook()

    @property
    def _scheduler(self) -> str:
        return self.form.scheduler.text().strip()

    def _add_actions(self) -> None:
        details = self.results.details
        self.add_commands([Command("Run", self.begin, "Ctrl+R"), Command("Stop", self.runner.stop)])
        figure, table, *_ = self.add_commands(
            [
                Command("Export figure…", self._export_figure, "Ctrl+E"),
                Command("Export table…", self._export_table, "Ctrl+T"),
                Command("Export every run…", self._export_runs),
                Command("Export sentence as figure…", details.analysis.errors.view.export_figure),
            ]
        )
        predictions, enlarge, *_ = self.add_commands(
            [
                Command(
                    "Import predictions…",
                    self._import_predictions,
                    icon="import",
                    tip="Import another system's predictions for the test corpus",
                ),
                Command(
                    "Hide or show the plot", self._toggle_plot, "Ctrl+L", "arrow-expand-vertical"
                ),
                Command("Delete this study…", self._delete_study),
                Command("Delete imported predictions…", details.analysis.delete_import),
            ]
        )
        self.results.toolbar.addWidget(button(figure.text(), figure.trigger, icon="chart-line"))
        details.analysis.pickers.addWidget(action_button(predictions, with_text=True))
        enlarge.setIconText("Enlarge")
        details.corner.addWidget(action_button(enlarge, with_text=True))
        details.corner.addWidget(button(table.text(), table.trigger, icon="table"))

    def _show_outlook(self) -> None:
        """Say what Run would do, or why it cannot."""
        if not self.isVisible():
            return
        running = self.runner.is_running
        text, problem, warning, resumes = "", "", "", False
        try:
            experiments, choices = self.runner.experiments, self.form.choices()
            warning = experiments.warning(choices)
            if not running:  # Counting thousands of runs at each redraw would stall the window.
                runs, done, resumes = experiments.outlook(choices)
                text = counted(runs, "run") + (f", {done:,} already done" if done else "")
                text = f"{text}\n{seed_advice(choices)}".strip()
        except ChunkStudioError as error:
            problem = error.plain_message
        if running:
            text, problem = "Each run is stored as it ends.", ""
        self.warning.say(warning)
        self._split.setVisible(warning == TESTS_ON_TRAINING)
        self.outlook.say(text)
        self.problem.say(problem)
        self.run_button.setText("Resume" if resumes else "Run")
        offered, other = (self.run_button, self.stop_button)[:: -1 if running else 1]
        offered.show()
        if other.hasFocus():
            offered.setFocus()
        other.hide()

    def _split_corpus(self) -> None:
        SplitDialog(self.studio, self.form.test.required(), self.set_up_for).open()

    def _export_figure(self) -> None:
        export_figure_dialog(self.studio, self.results.plot.figure)

    def _export_table(self) -> None:
        details, figure = self.results.details, self.results.plot.figure
        shared = figure.without_published() if figure and details.shows_curves else None
        export_table_dialog(self.studio, details.table, shared)

    def _export_runs(self) -> None:
        if not self.runner.experiments.results():
            raise ChunkStudioError("There is no run to export yet.")
        path = ask_save_path(self, "Export every run", "results.csv", TABLE_FILES)
        if path is not None:
            self.runner.experiments.export_results(path)
            self.studio.announce_saved(path)

    def _import_predictions(self) -> None:
        test, layer = self.form.test.required(), self.form.layer.required()
        self.results.details.analysis.import_predictions(test, layer)

    def _toggle_plot(self) -> None:
        upper = self.results.upper
        upper.setVisible(upper.isHidden() or self.results.details.isHidden())

    def _delete_study(self) -> None:
        if self.runner.experiments.current is None:
            raise ChunkStudioError("There is no study to delete.")
        if confirm(self, "Delete study", "Delete the study on screen and its results?"):
            self.results.upper.show()
            self.runner.forget()
