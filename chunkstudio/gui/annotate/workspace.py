"""Check a few sentences, and let the tool fix or label the rest."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QTabBar

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.gui.actions import Command
from chunkstudio.gui.annotate import tools
from chunkstudio.gui.annotate.runner import Runner
from chunkstudio.gui.annotate.sentences import SentencesTab
from chunkstudio.gui.annotate.suspects import SuspectsTab
from chunkstudio.gui.corpus.editor import DIGIT_HELP
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import action_button, choice, heading, hint, label
from chunkstudio.gui.widgets.corpus_picker import CorpusPicker
from chunkstudio.gui.widgets.encoder_picker import EncoderPicker
from chunkstudio.gui.widgets.layer_picker import LayerPicker
from chunkstudio.gui.widgets.layout import (
    GAP,
    PANEL_WIDTH,
    STRETCH,
    column,
    form,
    holder,
    row,
    side_panel,
    split,
)
from chunkstudio.gui.wording import checked_of
from chunkstudio.gui.workspace import Workspace
from chunkstudio.tasks.annotating.lessons import LEAST_RANDOM
from chunkstudio.tasks.annotating.session import Session
from chunkstudio.tasks.reviewing import review_command

_NO_OTHER = "No other model"
_OTHER_TIP = "A layer with another model's labels, which the tool then hears too."


class AnnotateWorkspace(Workspace):
    key_help = (("Enter", "Accept the sentence as it is shown, and go on"), *DIGIT_HELP)

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.runner = Runner(studio)
        self.corpus = CorpusPicker(studio)
        self.layer = LayerPicker(studio, self.corpus, in_hand=True)
        self.encoder, self.other = EncoderPicker(), choice(tip=_OTHER_TIP)
        self.sentences, self.suspects = SentencesTab(self.runner), SuspectsTab(self.runner)
        self.checked, self.error_rate, self.activity = heading(""), label(wrap=True), hint()
        self._errors = holder(column(heading("Wrong as it came"), self.error_rate, gap=4))
        self._tabs, self._pages = QTabBar(expanding=False), QStackedWidget()
        self._menus: list[QMenu] = []
        for title, tab in (("Sentences", self.sentences), ("Suspects", self.suspects)):
            self._tabs.addTab(title)
            self._pages.addWidget(tab)
            self._menus.append(self._tab_menu(title, tab))
        self.add_commands(
            [Command("Start", self.begin), Command("Find errors", self._find_errors, "Ctrl+R")]
        )
        actions = self.add_commands(tools.commands(self.runner))
        buttons = (
            action_button(each, with_text=True) for each in actions if not each.icon().isNull()
        )
        top = row(self._tabs, STRETCH, *buttons)
        top.setContentsMargins(0, 0, GAP, 0)
        pickers = form(
            ("Corpus", self.corpus),
            ("Layer", self.layer),
            ("Encoder", self.encoder),
            ("Also ask", self.other),
        )
        panel = side_panel(
            *(pickers, self.checked, self._errors, self.sentences.facts, self.suspects.facts),
            footer=column(self.activity, self.sentences.buttons, self.suspects.buttons),
        )
        halves = split("halves", self._pages, panel, sizes=[800, PANEL_WIDTH], grow=0)
        strips = self.sentences.keys, self.suspects.keys
        self.setLayout(column(top, halves, *strips, gap=0, grow=halves))
        self._connect()
        self._show_tab(0)
        self.remember(self._tabs, "Annotate")
        self.remember(self.suspects.page.grouping, "Suspects")

    def set_up_for(self, names: Sequence[str]) -> None:
        self._tabs.setCurrentIndex(0)

    def begin(self) -> None:
        self._tabs.setCurrentIndex(0)
        self.sentences.start()

    def command_line(self) -> Sequence[str | Corpus]:
        if self._pages.currentWidget() is self.sentences:
            return super().command_line()
        return review_command(self.runner.required(), self.encoder.name)

    def showEvent(self, event: QShowEvent) -> None:
        self._resume()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.sentences.refresh()
            self.suspects.refresh()

    def _connect(self) -> None:
        studio = self.studio
        self._tabs.currentChanged.connect(self._show_tab)
        self.runner.changed.connect(self._refresh)
        self.encoder.changed.connect(lambda: self.runner.use_encoder(self.encoder.name))
        self.other.activated.connect(self._ask_other)
        for signal in (studio.project_replaced, studio.current_changed, self.layer.changed):
            signal.connect(self._resume)
        studio.corpus_edited.connect(self._follow_edit)

    def _tab_menu(self, title: str, tab: SentencesTab | SuspectsTab) -> QMenu:
        own = tab.commands()
        menu = self.add_submenu(title, [*own, *tab.page.editor.commands()])
        for action in menu.actions()[: len(own)]:
            # A held key would decide what nobody has read.
            action.setAutoRepeat(False)
        menu.insertSeparator(menu.actions()[len(own)])
        return menu

    def _show_tab(self, shown: int) -> None:
        self._pages.setCurrentIndex(shown)
        tabs: tuple[SentencesTab | SuspectsTab, ...] = self.sentences, self.suspects
        for number, tab in enumerate(tabs):
            for each in (tab.facts, tab.buttons):
                each.setVisible(number == shown)
            for action in (self._menus[number].menuAction(), *self._menus[number].actions()):
                action.setEnabled(number == shown)
        self._resume()

    def _find_errors(self) -> None:
        self._tabs.setCurrentIndex(1)
        self.suspects.find_errors()

    def _ask_other(self, place: int) -> None:
        self.runner.required().also_ask(self.other.itemText(place) * bool(place))
        self.runner.keep_up()

    def _resume(self) -> None:
        if self.isVisible():
            if (session := self.runner.session) is not None and session.place.is_started:
                with QSignalBlocker(self.encoder):
                    self.encoder.pick(session.place.encoder)
                self.runner.encoder = session.place.encoder
            self.runner.keep_up()

    def _follow_edit(self, name: str, sentence: int) -> None:
        if not self.isVisible():
            return
        if self.sentences.page.editor.is_editing:
            self._refresh()
            return
        if name == self.studio.current_name and sentence >= 0:
            self.sentences.follow_edit(sentence)
        self.runner.keep_up()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        session = self.runner.session
        self.sentences.refresh()
        self.suspects.refresh()
        self.checked.setText(checked_of(session.checks.layer) if session else "")
        self._errors.setVisible(session is not None and bool(session.checks.given.labelled.any()))
        self.error_rate.setText(_error_rate(session))
        self.activity.setText(self.runner.activity)
        others = [_NO_OTHER, *(session.learner.other_layers() if session else ())]
        if others != [self.other.itemText(place) for place in range(self.other.count())]:
            self.other.clear()
            self.other.addItems(others)
        self.other.setCurrentIndex(
            max(self.other.findText(session.place.other_layer), 0) if session else 0
        )


def _error_rate(session: Session | None) -> str:
    lesson = session.learner.lesson if session else None
    if lesson is not None and lesson.knows_error_rate:
        low, rate, high = lesson.estimate
        return f"{rate:.1f}% of labels ({low:.1f} to {high:.1f})"
    unknown = f"Not known until {LEAST_RANDOM} random sentences are checked."
    if lesson is not None:
        return f"{unknown} So far: {lesson.random_sentences}."
    return "Not worked out yet." if session and session.place.is_started else unknown
