"""Adapt: a source, a target, and three ways to carry a tagger from one to the other."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QPushButton, QTabWidget

from chunkstudio.adaptation.rows import write_rows
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.figures.tables.adaptation import agreement_table, answers_table, own_table
from chunkstudio.figures.tables.export import export_table
from chunkstudio.figures.tables.table import Table
from chunkstudio.gui.actions import Command
from chunkstudio.gui.adapt import exports
from chunkstudio.gui.adapt.agreement_page import AgreementPage
from chunkstudio.gui.adapt.answer_list import AnswerList
from chunkstudio.gui.adapt.fields import AdaptFields
from chunkstudio.gui.adapt.mapping_dialog import MappingDialog
from chunkstudio.gui.adapt.questions import QuestionsPage
from chunkstudio.gui.adapt.runner import Runner
from chunkstudio.gui.adapt.simulation_page import SimulationPage
from chunkstudio.gui.plots.export import export_figure_dialog
from chunkstudio.gui.plots.table_export import export_table_dialog
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import Remark, button
from chunkstudio.gui.widgets.file_dialogs import TABLE_FILES, ask_open_path, ask_save_path
from chunkstudio.gui.widgets.layout import MARGIN, PANEL_WIDTH, column, form, holder, row, split
from chunkstudio.gui.workspace import Workspace
from chunkstudio.tasks.adapting.adaptation import Adaptation
from chunkstudio.tasks.adapting.command import agree_command, ask_command, tag_command

_TAGS_HELP = "Each tag on the left is read as the one on the right, in every corpus: VBI as VB."
_SPELLINGS_HELP = (
    "Each word on the left, in any case, is tagged as the one on the right: mmhmm as mhm. "
    "Exported text keeps its own spelling."
)


class AdaptWorkspace(Workspace):
    key_help = (
        ("Letters, then Space", "Add a tag to the answer, by its name or description"),
        ("1 to 9", "Add the tag with that key"),
        ("Alt+1 to Alt+9", "Give that key to the highlighted or last tag"),
        ("Up or Down", "Move through the tags, or through the uses while one is chosen"),
        ("Alt+Up or Alt+Down", "Choose a use to fix"),
        ("Esc", "Go from a use to the word's usual tags"),
        ("Enter", "Give the answer"),
        ("PgUp or PgDown", "Scroll the word's uses"),
    )

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.fields = fields = AdaptFields(studio, self)
        self.runner = runner = Runner(studio, fields, self)
        self._resumed: Adaptation | None = None
        self.questions = QuestionsPage(runner)
        self.simulation, self.agreement = SimulationPage(runner), AgreementPage(runner)
        self.answers = AnswerList(runner, self.questions)
        self.tabs = QTabWidget()
        self.tabs.setDocumentMode(True)
        self.tabs.addTab(self.questions, "Questions")
        self.tabs.addTab(self.simulation, "Simulated user")
        self.tabs.addTab(self.agreement, "Agreement")
        self.warning = Remark("warning")
        self._start = button("Start", self.begin, role="primary", icon="play")
        self._export = QPushButton("Export")
        self._export.setMenu(self._build_menus())
        self._tag_map = button("", self._edit_tags, tip=_TAGS_HELP)
        self._spellings = button("", self._edit_spellings, tip=_SPELLINGS_HELP)
        panel = holder(
            column(
                form(
                    *(("Source", fields.source), ("Target", fields.target)),
                    *(("Test set", fields.test), ("Encoder", fields.encoder)),
                    ("Strategy", fields.strategy),
                ),
                fields.hold_out,
                row(self._tag_map, self._spellings),
                self.warning,
                self.answers,
                self._start,
                self._export,
                margin=MARGIN,
                grow=self.answers,
            )
        )
        panel.setMinimumWidth(PANEL_WIDTH)
        self.setLayout(column(split("panel", panel, self.tabs, sizes=[PANEL_WIDTH, 1])))
        self.questions.wanted.connect(lambda: self.tabs.setCurrentWidget(self.questions))
        runner.changed.connect(self._show_state)
        fields.changed.connect(self._show_state)
        studio.project_replaced.connect(lambda: QTimer.singleShot(0, self, self._carry_on))
        runner.follow_fields()
        self._show_state()
        self.remember(self.tabs.tabBar(), "Adapt")

    def set_up_for(self, names: Sequence[str]) -> None:
        self.fields.choose_among(names)
        self.tabs.setCurrentWidget(self.questions)

    def begin(self) -> None:
        self.runner.when_ready(lambda _: self.questions.picker.setFocus())

    def command_line(self) -> Sequence[str | Corpus]:
        adaptation, page = self.runner.adaptation, self.tabs.currentWidget()
        inputs = adaptation.required_inputs()
        if page is self.simulation:
            return ask_command(inputs, self.simulation.study)
        if page is self.agreement:
            return agree_command(inputs, self.agreement.study)
        return tag_command(inputs, adaptation.store.answers)

    def showEvent(self, event: QShowEvent) -> None:
        if self.questions.word is not None:
            self.questions.picker.setFocus()
        # It may ask a question, and Qt crashes if that happens while a window is being shown.
        QTimer.singleShot(0, self, self._carry_on)

    def _carry_on(self) -> None:
        """A project that was reopened among its questions goes back to them, once."""
        adaptation = self.runner.adaptation
        if self.isVisible() and adaptation is not self._resumed:
            self._resumed = adaptation
            if adaptation.was_under_way:
                self.begin()

    def _build_menus(self) -> QMenu:
        """Fills the workspace's menu, and gives the part of it that the Export button shows."""
        runner, page = self.runner, self.questions
        self.add_commands(
            [
                Command("Start", self.begin, "Ctrl+R", "play"),
                Command("Ask about a word or pattern", self.answers.search.setFocus, "Ctrl+F"),
                Command("Withdraw all answers", self.answers.withdraw_all),
                Command("Import answers…", self._import_lexicon),
            ]
        )
        for action in self.add_commands(
            [
                Command("Skip this question", page.skip, "Alt+Right"),
                Command("Go back an answer", page.back, "Alt+Left"),
                Command("Show the use in context", page.show_context, "Ctrl+Return; Ctrl+Enter"),
                Command("Withdraw this answer", self.answers.withdraw, "Alt+Delete"),
            ]
        ):
            self.tabs.currentChanged.connect(lambda tab, each=action: each.setEnabled(tab == 0))
        menu = QMenu(self)
        for group in (
            [
                Command("Export tagged text…", partial(exports.export_text, runner)),
                Command("Export tagger…", partial(exports.export_tagger, runner)),
                Command("Export answers…", partial(exports.export_lexicon, runner)),
            ],
            [
                Command("Export figure…", self._export_figure),
                Command("Export results as CSV…", self._export_rows),
                Command("Export table…", self._export_table),
            ],
            [
                Command("Keep tagged text as corpus", partial(exports.keep_text, runner)),
                Command("Label spans of tagged text…", partial(exports.label_text, runner)),
            ],
        ):
            menu.addSeparator()
            menu.addActions(self.add_commands(group))
        return menu

    def _show_state(self) -> None:
        adaptation = self.runner.adaptation
        inputs, loop, mappings = adaptation.inputs, adaptation.loop, adaptation.store.mappings
        self._start.setVisible(loop is None)
        self._start.setEnabled(not self.runner.is_training)
        self.fields.hold_out.setVisible(inputs is not None and inputs.can_hold_out)
        self._tag_map.setText(_with_count("Tag map", len(mappings.tags)))
        self._spellings.setText(_with_count("Spellings", len(mappings.spellings)))
        self.warning.say("" if loop is None else loop.adapter.domains.tagset_warning())

    def _edit_tags(self) -> None:
        adaptation = self.runner.adaptation
        inputs, save = adaptation.required_inputs(), partial(self._remap, adaptation.map_tags)
        tags, unmapped = inputs.mappings.tags, inputs.foreign_tags()
        MappingDialog(self.studio, "Tag map", _TAGS_HELP, tags, unmapped, save).open()

    def _edit_spellings(self) -> None:
        adaptation = self.runner.adaptation
        spellings = adaptation.store.mappings.spellings
        save = partial(self._remap, adaptation.map_spellings)
        MappingDialog(self.studio, "Spellings", _SPELLINGS_HELP, spellings, (), save).open()

    def _remap(self, change: Callable[[dict[str, str]], None], mapping: dict[str, str]) -> None:
        started = self.runner.loop is not None
        change(mapping)
        self.runner.follow_fields()
        self._show_state()
        if started:
            self.begin()

    def _import_lexicon(self) -> None:
        if path := ask_open_path(self, "Import answers", TABLE_FILES):
            self.answers.import_from(path)

    def _export_figure(self) -> None:
        plots = (self.questions.effects.plot, self.simulation.plot, self.agreement.plot)
        export_figure_dialog(self.studio, plots[self.tabs.currentIndex()].figure)

    def _export_rows(self) -> None:
        page, table = self.tabs.currentWidget(), self._table()
        if path := ask_save_path(self, "Export results", "results.csv", "CSV (*.csv)"):
            if isinstance(page, SimulationPage | AgreementPage):
                write_rows(page.rows, path)
            else:
                export_table(table, path)
            self.studio.announce_saved(path)

    def _export_table(self) -> None:
        table = self._table()
        export_table_dialog(self.studio, lambda _: table)

    def _table(self) -> Table:
        """That of the page on screen."""
        page = self.tabs.currentWidget()
        if page is self.questions:
            if not (curve := self.runner.adaptation.required_loop().curve).is_whole:
                raise ChunkStudioError("The curve is still being drawn. Try again in a moment.")
            return own_table(curve.rows())
        is_simulated = page is self.simulation
        table = (
            answers_table(self.simulation.rows)
            if is_simulated
            else agreement_table(self.agreement.rows)
        )
        if not table.rows:
            raise ChunkStudioError("This page has no results to export yet.")
        return table


def _with_count(title: str, count: int) -> str:
    return f"{title} ({count:,})…" if count else f"{title}…"
