"""The page of the question loop: one word at a time, answered by keyboard."""

from collections import Counter

from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.gui.adapt.concordance import Concordance
from chunkstudio.gui.adapt.effects import Effects
from chunkstudio.gui.adapt.runner import Runner
from chunkstudio.gui.adapt.tag_picker import TagPicker
from chunkstudio.gui.widgets.controls import Remark, button, empty_screen, hint, label
from chunkstudio.gui.widgets.layout import GAP, MARGIN, column, holder, row, split
from chunkstudio.gui.wording import counted

_INVITATION = (
    "Press Start. Taggers are trained on the source, and ask you about the target's hardest "
    "words.\nEach answer retags the target at once."
)
_LEAST_SHARE_SHOWN = 0.05


class QuestionsPage(QStackedWidget):
    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner
        self.placeholder = empty_screen(_INVITATION)
        self.title, self.reason, self.opinions = label(role="title"), hint(), hint()
        self.problem = Remark("error")
        self.uses, self.picker, self.effects = Concordance(), TagPicker(), Effects(runner)
        self.title.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self.title.setMaximumWidth(320)
        keys = row(
            button("Back", self.back, tip="The word before (Alt+Left)"),
            button("Skip", self.skip, tip="Leave this word as it is (Alt+Right)"),
            button("Answer", self.answer, role="primary", tip="Enter"),
        )
        facts = column(self.reason, self.opinions, gap=0)
        asking = column(
            row(self.title, facts, gap=MARGIN, grow=facts),
            body := row(
                self.uses, column(self.picker, self.problem, keys, gap=4, grow=self.picker)
            ),
            margin=GAP,
            grow=body,
        )
        body.setStretch(0, 7)
        body.setStretch(1, 5)
        self.addWidget(self.placeholder)
        self.addWidget(
            split(
                "questions", holder(asking), self.effects, sizes=[400, 240], grow=0, vertical=True
            )
        )
        self.picker.accepted.connect(self.answer)
        self.picker.paged.connect(self.uses.page)
        self.picker.field.textChanged.connect(self.problem.hide)
        self.effects.word_chosen.connect(self.ask_about)
        runner.changed.connect(self._invite)
        runner.moved.connect(self._show)
        runner.retagged.connect(self._show_uses)

    @property
    def word(self) -> str | None:
        return None if self._runner.loop is None else self._runner.loop.word

    def answer(self) -> None:
        try:
            self._runner.adaptation.required_loop().answer(self.picker.answer())
        except ChunkStudioError as error:
            self.problem.say(str(error))
        else:
            self._runner.follow_replies()

    def skip(self) -> None:
        if (loop := self._runner.loop) is not None:
            loop.skip()
            self._runner.follow_replies()

    def back(self) -> None:
        if (loop := self._runner.loop) is not None:
            word = loop.word
            loop.back()
            # At the first word, what the user has typed stays.
            if loop.word != word:
                self._show()

    def ask_about(self, typed: str) -> None:
        self._runner.adaptation.required_loop().ask_about(typed)
        self._show()

    def _invite(self) -> None:
        if self._runner.loop is None:
            is_training = self._runner.is_training
            self.placeholder.setText("Training the taggers…" if is_training else _INVITATION)
            self.setCurrentIndex(0)

    def _show(self) -> None:
        if (loop := self._runner.loop) is None:
            return
        self.setCurrentIndex(1)
        self.picker.setEnabled(loop.prompt is not None)
        self.problem.hide()
        self.uses.scrollToTop()
        self._show_uses()
        if (prompt := loop.prompt) is None:
            advice = "Export the tagged text, or try another strategy."
            self.title.setText("No more questions")
            self.reason.setText(loop.ranked.why_none or advice)
            self.opinions.clear()
            self.picker.offer([])
            return
        views = {**prompt.profile.opinions, "source": prompt.profile.in_source}
        self.title.setText(prompt.word)
        self.reason.setText(f"{counted(prompt.profile.count, 'use')}. {prompt.reason}")
        self.opinions.setText("   ".join(_shares(n, tags) for n, tags in views.items() if tags))
        self.picker.offer(prompt.offered, prompt.answer)
        self.picker.setFocus()

    def _show_uses(self) -> None:
        loop = self._runner.adaptation.required_loop()
        self.uses.show_uses([] if loop.prompt is None else loop.prompt.profile.uses, loop.tags)


def _shares(name: str, tags: Counter[str]) -> str:
    """One tagger's view, with no-break spaces so that a line ends only between views."""
    shares = ((tag, count / tags.total()) for tag, count in tags.most_common(3))
    listed = ", ".join(f"{tag} {share:.0%}" for tag, share in shares if share >= _LEAST_SHARE_SHOWN)
    return f"{name}: {listed}".replace(" ", "\N{NO-BREAK SPACE}")
