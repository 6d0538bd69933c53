"""Several annotators: who agrees, who is reliable, one merged layer, and settling it."""

from collections.abc import Sequence

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.figures.tables.merging import confusion_table, reliability_table
from chunkstudio.gui.actions import Command
from chunkstudio.gui.corpus.editor import DIGIT_HELP
from chunkstudio.gui.merge.choose_page import ChoosePage
from chunkstudio.gui.merge.hand_out_dialog import HandOutDialog
from chunkstudio.gui.merge.report_pages import AgreementPage, TablePage
from chunkstudio.gui.merge.runner import Runner
from chunkstudio.gui.merge.settle_page import ROW_HELP
from chunkstudio.gui.merge.settle_tab import SettleTab
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.transfer.exporting import export_corpus
from chunkstudio.gui.widgets.controls import action_button
from chunkstudio.gui.widgets.layout import GAP, STRETCH, column, row, split
from chunkstudio.gui.workspace import Workspace
from chunkstudio.tasks.merging.findings import Findings
from chunkstudio.tasks.merging.recipes import merge_command
from chunkstudio.tasks.merging.session import Session

_TITLES = ("Choose", "Settle", "Agreement", "Annotators", "Unmatched")
_CHOOSE, _SETTLE, *_, _UNMATCHED = range(len(_TITLES))
_ALL_MATCHED = "Every sentence and span was matched exactly."


class MergeWorkspace(Workspace):
    key_help = (*ROW_HELP, *DIGIT_HELP)

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.runner = Runner(studio)
        self.choosing, self.settling = ChoosePage(self.runner), SettleTab(self.runner)
        self.agreement = AgreementPage(studio)
        self.annotators = TablePage(studio, "Who is reliable")
        self.confusions = TablePage(studio, "What each confuses")
        people = split("people", self.annotators, self.confusions, sizes=[260, 400], vertical=True)
        self.unmatched = TablePage(studio, "What could not be matched exactly")
        self._tabs, self._pages = QTabBar(expanding=False), QStackedWidget()
        pages = self.choosing, self.settling, self.agreement, people, self.unmatched
        for title, page in zip(_TITLES, pages, strict=True):
            self._tabs.addTab(title)
            self._pages.addWidget(page)
        self._session: Session | None = None
        self._reported: Findings | None = None
        buttons = (action_button(x, with_text=True) for x in self.add_commands(self._commands()))
        top = row(self._tabs, STRETCH, *(each for each in buttons if not each.icon().isNull()))
        top.setContentsMargins(0, 0, GAP, 0)
        own = self.settling.page.commands()
        self._keys = self.add_submenu("Settle", [*own, *self.settling.page.editor.commands()])
        for action in self._keys.actions()[: len(own)]:
            # A held key would decide what nobody has read.
            action.setAutoRepeat(False)
        self.setLayout(column(top, self._pages, gap=0, grow=self._pages))
        self._tabs.currentChanged.connect(self._refresh)
        self._tabs.currentChanged.connect(self._focus_sentence)
        self.runner.changed.connect(self._refresh)
        self.runner.merged.connect(self._show_merge)
        for signal in (studio.corpora_changed, studio.current_changed):
            signal.connect(self._resume)
        studio.corpus_edited.connect(self._follow_edit)

    def set_up_for(self, names: Sequence[str]) -> None:
        self.choosing.tick_corpora(names)
        self._tabs.setCurrentIndex(_CHOOSE)

    def begin(self) -> None:
        if self.runner.session is None:
            self.choosing.merge()
        else:
            self._tabs.setCurrentIndex(_SETTLE)

    def command_line(self) -> Sequence[str | Corpus]:
        self.choosing.refresh()
        return merge_command(self.choosing.picks, self.choosing.merging, self.choosing.kept)

    def showEvent(self, event: QShowEvent) -> None:
        self._resume()
        self._focus_sentence()

    def _commands(self) -> list[Command]:
        return [
            Command("Merge the ticked layers", self.choosing.merge, "Ctrl+R"),
            Command("Update the unsettled sentences", self.settling.update_rest),
            Command("Carry on in Annotate", self.settling.annotate),
            Command(
                "Hand out work…",
                lambda: HandOutDialog(self.studio, self.studio.required_corpus()).open(),
                icon="account-multiple-outline",
                tip="Split the current corpus into a file for each person",
            ),
            Command(
                "Export merged…",
                lambda: export_corpus(self.studio, self.runner.required().corpus),
                icon="export",
            ),
        ]

    def _focus_sentence(self) -> None:
        """Or the first letter would go to the sidebar, which jumps by it."""
        if (view := self.settling.page.view).isVisible():
            view.setFocus()

    def _resume(self) -> None:
        if self.isVisible():
            self.runner.keep_up()

    def _follow_edit(self, name: str, sentence: int) -> None:
        if not self.isVisible():
            return
        session, is_ours = self.runner.session, self.settling.page.editor.is_editing
        if session and name == session.corpus.name and sentence >= 0 and not is_ours:
            session.return_to(sentence)
        self.runner.keep_up()

    def _show_merge(self) -> None:
        assert self.runner.findings is not None
        merged = self.runner.findings.merged
        self._refresh()
        self._tabs.setCurrentIndex(_SETTLE)
        if remarks := merged.roster.remarks:
            text = remarks[0] + " There is more to know." * (len(remarks) > 1)
            self.studio.inform(
                text, "Show all", self._show_unmatched, about=self.runner.required().corpus.name
            )
        else:
            self.studio.inform(merged.summary)

    def _show_unmatched(self) -> None:
        self.studio.show_workspace("Merge")
        self._tabs.setCurrentIndex(_UNMATCHED)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        session, findings = self.runner.session, self.runner.findings
        if session is not self._session:
            had_none, self._session = self._session is None, session
            if session is None or had_none or findings is None:
                self._tabs.setCurrentIndex(_CHOOSE if session is None else _SETTLE)
        for tab in range(_SETTLE, len(_TITLES)):
            self._tabs.setTabEnabled(tab, (session if tab == _SETTLE else findings) is not None)
        self._pages.setCurrentIndex(shown := self._tabs.currentIndex())
        for action in (self._keys.menuAction(), *self._keys.actions()):
            action.setEnabled(shown == _SETTLE)
        count = len(findings.merged.roster.unmatched) if findings else 0
        self._tabs.setTabText(_UNMATCHED, _TITLES[_UNMATCHED] + f" ({count:,})" * bool(count))
        self.settling.refresh()
        if shown == _CHOOSE:
            self.choosing.refresh()
        elif shown > _SETTLE and findings is not None and findings is not self._reported:
            self._report(findings)

    def _report(self, findings: Findings) -> None:
        roster, self._reported = findings.merged.roster, findings
        self.agreement.show_agreement(roster.agreement)
        best_first = sorted(findings.merged.reliabilities, key=lambda each: -each.counts.f1)
        self.annotators.show_table(reliability_table(best_first))
        self.confusions.show_table(confusion_table(best_first))
        counts = (f"{trouble} ({len(each):,})" for trouble, each in roster.troubles().items())
        caption = "\n".join([*roster.remarks, *counts]) or _ALL_MATCHED
        self.unmatched.show_table(roster.unmatched_table(), caption)
