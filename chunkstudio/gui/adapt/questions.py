"""The page of the question loop: one word at a time, answered by keyboard."""

from collections import Counter

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from chunkstudio.adaptation.answers import Pattern, Subject, Uses, heading, tag_name
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.plurals import counted
from chunkstudio.corpus.column import UNKNOWN
from chunkstudio.gui.adapt.concordance import Concordance
from chunkstudio.gui.adapt.context_dialog import ContextDialog
from chunkstudio.gui.adapt.effects import Effects
from chunkstudio.gui.adapt.runner import Runner
from chunkstudio.gui.adapt.tag_picker import TagPicker
from chunkstudio.gui.widgets.controls import Remark, button, empty_screen, hint, label, tooltip
from chunkstudio.gui.widgets.layout import GAP, MARGIN, STRETCH, column, holder, row, split
from chunkstudio.tasks.adapting.questions import Prompt, QuestionLoop

_INVITATION = (
    "Press Start. Taggers are trained on the source, and ask you about the target's hardest "
    "words.\nEach answer retags the target at once."
)
_LEAST_SHARE_SHOWN = 0.05
_MATCHES_SHOWN = 12
_MATCHES_IN_TIP = 200


class QuestionsPage(QStackedWidget):
    # The user has asked for a question from outside the page, which should come to the front.
    wanted = Signal()

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner
        self.placeholder = empty_screen(_INVITATION)
        self.title, self.reason, self.opinions = label(role="title"), hint(), hint()
        self.task, self.problem = label(role="heading"), Remark("error")
        self.uses, self.picker, self.effects = Concordance(), TagPicker(), Effects(runner)
        self.title.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self.title.setMaximumWidth(320)
        self._switch = button("", self._switch_task, role="link")
        self._context = button("Context", self.show_context, tip="Read around the use (Ctrl+Enter)")
        self._skip = button("Skip", self.skip, tip="Go to the next question (Alt+Right)")
        self._answer = button("Answer", self.answer, role="primary", tip="Enter")
        back = button("Back", self.back, tip="The answer before (Alt+Left)")
        facts = column(self.reason, self.opinions, gap=0)
        answering = column(
            row(self.task, STRETCH, self._switch),
            self.picker,
            self.problem,
            row(self._context, back, self._skip, self._answer, gap=4),
            gap=4,
            grow=self.picker,
        )
        asking = column(
            row(self.title, facts, gap=MARGIN, grow=facts),
            body := row(self.uses, answering),
            margin=GAP,
            grow=body,
        )
        body.setStretch(0, 8)
        body.setStretch(1, 5)
        self.addWidget(self.placeholder)
        self.addWidget(
            split(
                "questions", holder(asking), self.effects, sizes=[400, 240], grow=0, vertical=True
            )
        )
        self.picker.accepted.connect(self.answer)
        self.picker.paged.connect(self.uses.page)
        self.picker.stepped.connect(self.uses.step)
        self.picker.escaped.connect(self._leave_use)
        self.picker.keyed.connect(self._give_key)
        self.picker.field.textChanged.connect(self.problem.hide)
        self.uses.chosen.connect(self._change_task)
        self.uses.doubleClicked.connect(self.show_context)
        self.effects.token_chosen.connect(self._ask_about_token)
        runner.changed.connect(self._invite)
        runner.moved.connect(self._show)
        runner.retagged.connect(self._show_uses)

    @property
    def word(self) -> str | None:
        """Or the pattern."""
        topic = None if self._runner.loop is None else self._loop.topic
        return None if topic is None else heading(topic)

    def answer(self) -> None:
        loop, token, typed = self._loop, self.uses.token, self.picker.answer()
        if not typed and isinstance(loop.topic, Uses):
            self.skip()
            return
        try:
            if token is None:
                loop.answer(typed)
            else:
                loop.fix(token, typed)
        except ChunkStudioError as error:
            self.problem.say(error.plain_message)
            return
        self._runner.follow_replies(moved=token is None)
        if token is not None:
            self._show_task()

    def skip(self) -> None:
        if (loop := self._runner.loop) is not None:
            loop.skip()
            self._runner.follow_replies()

    def back(self) -> None:
        if (loop := self._runner.loop) is not None:
            prompt = loop.prompt
            loop.back()
            # At the first word, what the user has typed stays.
            if loop.prompt is not prompt:
                self._show()

    def ask_about(self, typed: str) -> None:
        self._loop.ask_about(typed)
        self.wanted.emit()
        self._show()

    def revisit(self, subject: Subject) -> None:
        self._loop.show(subject)
        self.wanted.emit()
        self._show()

    def show_context(self) -> None:
        """Of the chosen use, or else the first."""
        if (prompt := self._loop.prompt) is not None and prompt.profile.lines:
            token = prompt.profile.lines[0].token if self.uses.token is None else self.uses.token
            if token == UNKNOWN:
                raise ChunkStudioError("The target does not have this sentence now.")
            # The focus comes back to where it was, and typing should go on in the field.
            self.picker.setFocus()
            ContextDialog(self._runner.studio, self._loop.required_update().tagged, token)

    @property
    def _loop(self) -> QuestionLoop:
        return self._runner.adaptation.required_loop()

    def _ask_about_token(self, token: int) -> None:
        self._loop.ask_about_token(token)
        self._show()

    def _switch_task(self) -> None:
        if self.uses.token is None:
            self.uses.step(0)
        else:
            self._leave_use()

    def _leave_use(self) -> None:
        self.uses.mark_row(-1)
        self._change_task()

    def _change_task(self) -> None:
        """What the user has typed stays, since they may only have looked at a use."""
        typed = self.picker.typed
        self._show_task()
        if typed:
            self.picker.field.setText(typed)

    def _give_key(self, key: str, tag: str) -> None:
        self._loop.replies.keys.give(key, tag)
        self.picker.set_keys(self._loop.replies.keys.tags)

    def _invite(self) -> None:
        if self._runner.loop is None:
            is_training = self._runner.is_training
            self.placeholder.setText("Training the taggers…" if is_training else _INVITATION)
            self.setCurrentIndex(0)

    def _show(self) -> None:
        if (loop := self._runner.loop) is None or loop.update is None:
            return
        self.setCurrentIndex(1)
        self._runner.studio.moved_on.emit()
        self._show_uses()
        self.uses.scrollToTop()
        if (prompt := loop.prompt) is None:
            self.title.setText("No more questions")
            self.reason.setText(loop.why_none or "Export the tagged text, or try another strategy.")
            self.opinions.clear()
        else:
            self._describe(prompt)
            self.uses.mark_row(0 if prompt.starts_at_use else -1)
        self._show_task()

    def _describe(self, prompt: Prompt) -> None:
        words, topic = prompt.profile.words, prompt.topic
        count = counted(words.total(), "use")
        self.title.setText(heading(topic))
        if isinstance(topic, Pattern):
            self.reason.setText(
                f"It fits {counted(len(words), 'word')}, with {count}. {prompt.reason}"
            )
            self.opinions.setText(_listed(words, _MATCHES_SHOWN))
            self.opinions.setToolTip(tooltip(_listed(words, _MATCHES_IN_TIP)))
            return
        views = {**prompt.profile.opinions, "source": prompt.profile.in_source}
        advice = " Fix any that are wrong, and go on." * isinstance(topic, Uses)
        self.reason.setText(f"{count}. {prompt.reason}{advice}")
        self.opinions.setText("   ".join(_shares(n, tags) for n, tags in views.items() if tags))
        self.opinions.setToolTip("")

    def _show_task(self) -> None:
        """The picker is for the chosen use if there is one, and else for the usual tags."""
        loop, is_use = self._loop, self.uses.token is not None
        has_uses = loop.prompt is not None and bool(loop.prompt.profile.lines)
        self.problem.hide()
        self.task.setText("This use" if is_use else "Usual tags")
        self._switch.setText("Give its usual tags (Esc)" if is_use else "Fix one use (Alt+Down)")
        self._skip.setText("Next" if isinstance(loop.topic, Uses) else "Skip")
        self._answer.setText("Fix" if is_use else "Answer")
        for widget in (self._switch, self._context):
            widget.setEnabled(has_uses)
        for each in (self.picker, self._skip, self._answer):
            each.setEnabled(loop.prompt is not None)
        # A use's own tag is in sight, and an empty field lets Enter go on.
        given = () if is_use or loop.prompt is None else loop.answers.get(loop.prompt.whole, ())
        self.picker.set_keys(loop.replies.keys.tags)
        self.picker.offer(loop.offered_tags(), list(map(tag_name, given)), for_use=is_use)
        self.picker.setFocus()

    def _show_uses(self) -> None:
        loop = self._loop
        if loop.update is not None:
            lines = () if loop.prompt is None else loop.prompt.profile.lines
            fixed = {n: tag_name(loop.answers[use][0]) for n, use in loop.fixed_uses().items()}
            self.uses.show_uses(lines, loop.update.tags, fixed, loop.update.changed)


def _listed(words: Counter[str], most: int) -> str:
    shown = (f"{word}\N{NO-BREAK SPACE}({count:,})" for word, count in words.most_common(most))
    return "  ".join(shown) + "  …" * (len(words) > most)


def _shares(name: str, tags: Counter[str]) -> str:
    """One tagger's view, with no-break spaces so that a line ends only between views."""
    shares = ((tag, count / tags.total()) for tag, count in tags.most_common(3))
    listed = ", ".join(f"{tag} {share:.0%}" for tag, share in shares if share >= _LEAST_SHARE_SHOWN)
    return f"{name}: {listed}".replace(" ", "\N{NO-BREAK SPACE}")
