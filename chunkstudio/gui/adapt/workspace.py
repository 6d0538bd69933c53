"""Adapt: a source, a target, and three ways to carry a tagger from one to the other."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QPushButton, QTabWidget

from chunkstudio.adaptation.domains import Mappings, foreign_tags
from chunkstudio.adaptation.lists import read_lexicon, write_lexicon, write_mapping
from chunkstudio.adaptation.rows import write_rows
from chunkstudio.adaptation.simulation import SIMULATED_STRATEGIES, parse_counts
from chunkstudio.adaptation.tagset import with_standard_tags
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.folders import data_folder
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.figures.description.adaptation import agreement_table, answers_table
from chunkstudio.gui.actions import Command
from chunkstudio.gui.adapt import exports
from chunkstudio.gui.adapt.answer_list import AnswerList
from chunkstudio.gui.adapt.fields import AdaptFields
from chunkstudio.gui.adapt.mapping_dialog import MappingDialog
from chunkstudio.gui.adapt.questions import QuestionsPage
from chunkstudio.gui.adapt.session import Session
from chunkstudio.gui.adapt.studies import AgreementPage, SimulationPage
from chunkstudio.gui.plots.export import export_figure_dialog
from chunkstudio.gui.plots.saving import save_table
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import Remark, button
from chunkstudio.gui.widgets.file_dialogs import TABLE_FILES, ask_open_path, ask_save_path
from chunkstudio.gui.widgets.layout import MARGIN, PANEL_WIDTH, column, form, holder, row, split
from chunkstudio.gui.workspace import Workspace
from chunkstudio.project.notebook import stamp

_TAGS_HELP = "Each tag on the left is read as the one on the right, in every corpus: VBI as VB."
_SPELLINGS_HELP = (
    "Each word on the left, in any case, is tagged as the one on the right: mmhmm as mhm. "
    "Exported text keeps its own spelling."
)


class AdaptWorkspace(Workspace):
    key_help = (
        ("Letters, then Space", "Add a tag to the answer, by its name or description"),
        ("1 to 9", "Add the tag with that number"),
        ("Up or Down", "Move through the tags"),
        ("Enter", "Give the answer"),
        ("PgUp or PgDown", "Scroll the word's uses"),
    )

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.fields = fields = AdaptFields(studio, self)
        self.session = session = Session(studio, fields, self)
        self.questions = QuestionsPage(session, fields.strategy)
        self.simulation, self.agreement = SimulationPage(session), AgreementPage(session)
        self.answers = AnswerList(session, self.questions)
        self.tabs = QTabWidget()
        self.tabs.setDocumentMode(True)
        self.tabs.addTab(self.questions, "Questions")
        self.tabs.addTab(self.simulation, "Simulated user")
        self.tabs.addTab(self.agreement, "Agreement")
        self.warning = Remark("warning")
        self._start = button("Start", self._begin, role="primary", icon="play")
        self._export = QPushButton("Export")
        self._export.setMenu(self._build_menus())
        self._tag_map = button("", self._edit_tags, tip=_TAGS_HELP)
        self._spellings = button("", self._edit_spellings, tip=_SPELLINGS_HELP)
        panel = holder(
            column(
                form(
                    ("Source", fields.source), ("Target", fields.target), ("Test set", fields.test)
                ),
                fields.hold_out,
                row(self._tag_map, self._spellings),
                self.warning,
                form(("Strategy", fields.strategy)),
                self.answers,
                self._start,
                self._export,
                margin=MARGIN,
                grow=self.answers,
            )
        )
        panel.setMinimumWidth(PANEL_WIDTH)
        self.setLayout(column(split("panel", panel, self.tabs, sizes=[PANEL_WIDTH, 1])))
        session.changed.connect(self._show_state)
        fields.changed.connect(self._show_state)
        self.questions.moved.connect(self._show_state)
        session.follow_inputs()
        self._show_state()

    def command_line(self) -> Sequence[str | Corpus]:
        inputs, page = self.fields.inputs(), self.tabs.currentWidget()
        pool, test = inputs.pool_and_test()
        lists = {"--tag-map": inputs.mappings.tags, "--spellings": inputs.mappings.spellings}
        options: list[str | Corpus] = ["--source", inputs.source]
        for option, mapping in lists.items():
            if mapping:
                write_mapping(mapping, path := _list_file(mapping))
                options += [option, path]
        if page is self.questions:
            if answers := self.session.given:
                write_lexicon(answers, path := _list_file(answers))
                options += ["--lexicon", path]
            return ["adapt", "tag", *options, "--pool", inputs.target, "--out", "tagged.conll"]
        if test is None:
            raise ChunkStudioError("The command needs a test set with gold POS tags.")
        options += ["--pool", pool, "--test", test]
        if page is self.agreement:
            options += [part for name in self.agreement.taggers for part in ("--tagger", name)]
            return ["adapt", "agree", *options, "--out", "agreement.csv"]
        options += [part for name in SIMULATED_STRATEGIES for part in ("--strategy", name)]
        options += ["--ask-on-test"] * self.simulation.on_test.isChecked()
        counts = ",".join(map(str, parse_counts(self.simulation.counts.text())))
        return ["adapt", "ask", *options, "--simulate", "--answers", counts, "--out", "answers.csv"]

    def showEvent(self, event: QShowEvent) -> None:
        if self.questions.word is not None:
            self.questions.picker.setFocus()

    def _build_menus(self) -> QMenu:
        """Fills the workspace's menu, and gives the part of it that the Export button shows."""
        session, page = self.session, self.questions
        self.add_commands(
            [
                Command("Start", self._begin, "Ctrl+R", "play"),
                Command("Skip this word", page.skip, "Alt+Right"),
                Command("Go back a word", page.back, "Alt+Left"),
                Command("Ask about a word", self.answers.search.setFocus, "Ctrl+F"),
                Command("Withdraw this answer", self.answers.withdraw, "Alt+Delete"),
                Command(
                    "Withdraw all answers",
                    partial(self.answers.replace, {}, "No answers are left."),
                ),
                Command("Import answers…", self._import_lexicon),
            ]
        )
        menu = QMenu(self)
        for group in (
            [
                Command("Export tagged text…", partial(exports.export_text, session)),
                Command("Export tagger…", partial(exports.export_tagger, session)),
                Command("Export answers…", partial(exports.export_lexicon, session)),
            ],
            [
                Command("Export figure…", self._export_figure),
                Command("Export results as CSV…", self._export_rows),
                Command("Export results as LaTeX…", self._export_latex),
            ],
            [
                Command("Keep tagged text as corpus", partial(exports.keep_text, session)),
                Command("Chunk tagged text…", partial(exports.chunk_text, session)),
            ],
        ):
            menu.addSeparator()
            menu.addActions(self.add_commands(group))
        return menu

    def _begin(self) -> None:
        self.session.when_ready(self.questions.picker.setFocus)

    def _show_state(self) -> None:
        adapter, mappings = self.session.adapter, self.session.notebook.mappings
        self._start.setVisible(adapter is None)
        self._start.setEnabled(not self.session.is_preparing)
        self.fields.hold_out.setVisible(self.fields.can_hold_out)
        self._tag_map.setText(_with_count("Tag map", len(mappings.tags)))
        self._spellings.setText(_with_count("Spellings", len(mappings.spellings)))
        self.warning.say("" if adapter is None else adapter.domains.tagset_warning())

    def _edit_tags(self) -> None:
        inputs = self.fields.inputs()
        tagset = with_standard_tags(inputs.source).column("pos").compact().vocabulary
        tagged = [each for each in (inputs.test, inputs.target) if each is not None]
        foreign = [tag for corpus in tagged for tag in foreign_tags(corpus, tagset)]

        def save(tags: dict[str, str]) -> None:
            # A tag of the source may become a new one, as the taggers then learn that.
            known = {tags.get(tag, tag) for tag in tagset}
            if strays := [new for new in tags.values() if new not in known]:
                raise ChunkStudioError(f"{strays[0]} is not a tag of {inputs.source.name}.")
            self._set_mappings(replace(inputs.mappings, tags=tags))

        MappingDialog(
            self.studio, "Tag map", _TAGS_HELP, inputs.mappings.tags, foreign, save
        ).open()

    def _edit_spellings(self) -> None:
        mappings = self.session.notebook.mappings

        def save(spellings: dict[str, str]) -> None:
            self._set_mappings(replace(mappings, spellings=spellings))

        MappingDialog(
            self.studio, "Spellings", _SPELLINGS_HELP, mappings.spellings, (), save
        ).open()

    def _set_mappings(self, mappings: Mappings) -> None:
        started = self.session.adapter is not None
        self.session.notebook.set_mappings(mappings)
        self.session.follow_inputs()
        if started:
            self._begin()

    def _import_lexicon(self) -> None:
        fields = self.fields
        corpora = (fields.source.corpus, fields.target.corpus, fields.test.corpus)
        source = self.session.notebook.mappings.cased_for(corpora).apply(fields.source.required())
        tagset = with_standard_tags(source).column("pos").compact().vocabulary
        if path := ask_open_path(self, "Import answers", TABLE_FILES):
            read = read_lexicon(path, tagset)
            news = f"Imported {len(read):,} answers from {path.name}."
            self.answers.replace({**self.session.notebook.replies, **read}, news)

    def _export_figure(self) -> None:
        plots = (self.questions.effects.plot, self.simulation.plot, self.agreement.plot)
        export_figure_dialog(self.studio, plots[self.tabs.currentIndex()].figure)

    def _export_rows(self) -> None:
        rows = self._study().rows
        if path := ask_save_path(self, "Export results", "results.csv", "CSV (*.csv)"):
            write_rows(rows, path)
            self.studio.announce_saved(path)

    def _export_latex(self) -> None:
        page = self._study()
        simulated = isinstance(page, SimulationPage)
        table = (
            answers_table(self.simulation.rows)
            if simulated
            else agreement_table(self.agreement.rows)
        )
        save_table(self.studio, table)

    def _study(self) -> SimulationPage | AgreementPage:
        page = self.tabs.currentWidget()
        if isinstance(page, SimulationPage | AgreementPage) and page.rows:
            return page
        raise ChunkStudioError("Show the results of Simulated user or Agreement, then export them.")


def _with_count(title: str, count: int) -> str:
    return f"{title} ({count:,})…" if count else f"{title}…"


def _list_file(content: object) -> str:
    """Where a copied command finds a list that lives in the project."""
    folder = data_folder() / "commands"
    folder.mkdir(parents=True, exist_ok=True)
    return str(folder / f"{stamp(content)}.tsv")
