"""The Sentences tab: the checking loop, and applying what it has learnt."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget

from chunkstudio.base.plurals import counted
from chunkstudio.gui.actions import Command
from chunkstudio.gui.annotate.curve import Curve
from chunkstudio.gui.annotate.look_dialog import LookDialog, apply_plan
from chunkstudio.gui.annotate.runner import Runner
from chunkstudio.gui.annotate.sentence_page import SentencePage
from chunkstudio.gui.corpus.key_strip import KeyStrip
from chunkstudio.gui.corpus.new_layer_dialog import NewLayerDialog
from chunkstudio.gui.widgets.controls import Remark, button, empty_screen, heading, hint, label
from chunkstudio.gui.widgets.layout import STRETCH, column, holder, row
from chunkstudio.tasks.annotating.lessons import Lesson
from chunkstudio.tasks.annotating.session import Session

_ADVICE = (
    "You check a few sentences, and the tool learns from them to fix the others, "
    "or to label them. It changes nothing until you click Apply, and never a sentence that you "
    "have checked.\n\nWith an encoder it learns much faster. You can begin while that gets ready."
)
_START_WIDTH = 180
_NEVER_CORRECTED = (
    "You have accepted every suggestion as it stood. These figures, and the fixes, are sound only "
    "if you correct what is wrong."
)
_NOTHING_PROVEN = "No fix has proved itself yet. Check more sentences."
_STOPPED_PAYING = "Nearly all the recent suggestions were right, so more checking will gain little."


class SentencesTab(QStackedWidget):
    """The workspace gives `facts`, `buttons` and `keys` their places."""

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner, self._studio = runner, runner.studio
        self.page = SentencePage(runner)
        self.empty = empty_screen("")
        self._start = button("Start", self.start, role="primary", icon="play")
        self._start.setMinimumWidth(_START_WIDTH)
        welcome = column(STRETCH, self.empty, row(STRETCH, self._start, STRETCH), STRETCH, gap=0)
        self.addWidget(holder(welcome))
        self.addWidget(self.page)
        self.curve, self.right = Curve(), label()
        self.ready, self.expected, self.advice = heading(""), hint(), Remark("warning")
        self._suggestions = holder(
            column(heading("Suggestions right"), self.right, self.curve, gap=4)
        )
        self._progress = holder(
            column(self._suggestions, self.ready, self.expected, self.advice, gap=4)
        )
        self.facts = holder(column(self._progress))
        self._look = button("Look…", self._look_at_fixes, tip="See what Apply would change.")
        self._apply = button("Apply", self._apply_fixes, tip="Make the changes, as one undo step.")
        self.buttons = holder(row(self._look, self._apply))
        for each in (self._look, self._apply):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the keys to the sentence.
        remarks = zip(self.page.marker.remark_commands(), ("Flag", "Note"), strict=True)
        self.keys = KeyStrip(self.page.editor, *remarks)

    def commands(self) -> list[Command]:
        return [
            *self.page.commands(),
            Command("Look at the fixes…", self._look_at_fixes),
            Command("Apply the fixes", self._apply_fixes),
        ]

    def start(self) -> None:
        corpus = self._studio.required_corpus()
        if (session := self._runner.session) is None:
            NewLayerDialog(self._studio, corpus, self.start).open()
            return
        session.change(encoder=self._runner.encoder)
        session.start()
        self._runner.keep_up()

    def follow_edit(self, sentence: int) -> None:
        """After an undo or a redo of one sentence's labels, go to it."""
        session = self._runner.session
        if self.isVisible() and session and session.place.is_started and session.is_about(sentence):
            session.go_to(sentence)

    def refresh(self) -> None:
        session = self._runner.session if self.isVisible() else None
        is_started = session is not None and session.place.is_started
        has_sentence = session is not None and is_started and session.sentence is not None
        self.empty.setText("Every sentence is checked." if is_started else self._advice())
        self.setCurrentIndex(int(has_sentence))
        self.keys.setVisible(has_sentence)
        self.page.show_session(session if has_sentence else None)
        self._start.setVisible(not is_started and self._studio.current is not None)
        for each in (self._look, self._apply, self._progress):
            each.setVisible(is_started)
        if session is not None and is_started:
            self._describe(session, session.learner.lesson)

    def _advice(self) -> str:
        return "Open a corpus, with labels or without." if self._studio.current is None else _ADVICE

    def _describe(self, session: Session, lesson: Lesson | None) -> None:
        shares = lesson.curve() if lesson else []
        self._suggestions.setVisible(bool(shares))
        self.curve.show_shares(shares)
        self.right.setText(f"{shares[-1]:.0%} of the latest sentences" if shares else "")
        plan = session.learner.plan
        fixes, share, filled = plan.summary(session.place.unticked) if plan else (0, None, 0)
        parts = [f"{fixes:,} {'fix' if fixes == 1 else 'fixes'} ready"] * bool(fixes)
        parts += [f"{counted(filled, 'sentence')} to label"] * bool(filled)
        self.ready.setText(
            "\n".join(parts) or ("Nothing to apply" if plan else "Fixes not counted yet")
        )
        expected = (
            ""
            if share is None
            else f"About {share:.0%} of the fixes should be right, going by your checks."
        )
        is_waiting = not parts and plan and lesson and lesson.is_waiting_for_proof
        self.expected.setText(_NOTHING_PROVEN if is_waiting else expected)
        advice = _STOPPED_PAYING if lesson and lesson.has_stopped_paying else ""
        self.advice.say(_NEVER_CORRECTED if lesson and lesson.was_never_corrected else advice)

    def _look_at_fixes(self) -> None:
        self._runner.when_learnt(self._look_at)

    def _look_at(self, session: Session, lesson: Lesson) -> None:
        if not lesson.plan.groups and not len(lesson.plan.filled):
            self._studio.inform("There is nothing to apply yet.")
            return
        LookDialog(self._studio, session, lesson.plan, self._runner.keep_up).open()

    def _apply_fixes(self) -> None:
        def apply(session: Session, lesson: Lesson) -> None:
            apply_plan(self._studio, session, lesson.plan, session.place.unticked)

        self._runner.when_learnt(apply)
