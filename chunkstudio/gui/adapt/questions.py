"""The question loop: one word at a time, answered by keyboard."""

from collections import Counter

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QSizePolicy, QStackedWidget

from chunkstudio.adaptation.profile import WordProfile, profile_word
from chunkstudio.adaptation.questions import Question, questions
from chunkstudio.adaptation.tagset import TagInfo, checked_tags, describe_tags
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.gui.adapt.concordance import Concordance
from chunkstudio.gui.adapt.effects import Effects
from chunkstudio.gui.adapt.session import Session
from chunkstudio.gui.adapt.tag_picker import TagPicker
from chunkstudio.gui.widgets.controls import Remark, button, empty_screen, hint, label
from chunkstudio.gui.widgets.layout import GAP, MARGIN, column, holder, row, split
from chunkstudio.gui.wording import counted

_RANKING = "adapt: rank"
_INVITATION = (
    "Press Start. Taggers are trained on the source, and ask you about the target's hardest "
    "words.\nEach answer retags the target at once."
)
_LEAST_SHARE_SHOWN = 0.05


class QuestionsPage(QStackedWidget):
    # Another word is on screen.
    moved = Signal()

    def __init__(self, session: Session, strategy: QComboBox) -> None:
        super().__init__()
        self._session = session
        self._strategy = strategy
        self._reasons: dict[str, str] = {}
        self._tags: list[TagInfo] = []
        self._profile: WordProfile | None = None
        self.word: str | None = None
        self.placeholder = empty_screen(_INVITATION)
        self.title, self.reason, self.opinions = label(role="title"), hint(), hint()
        self.problem = Remark("error")
        self.uses, self.picker, self.effects = Concordance(), TagPicker(), Effects(session)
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
        strategy.currentTextChanged.connect(self._rank)
        session.changed.connect(self._follow_session)
        session.retagged.connect(self._show_uses)

    def answer(self) -> None:
        if self.word is None:
            return
        try:
            tags = checked_tags(self.picker.answer(), self._session.required().taggers.labels)
        except ChunkStudioError as error:
            self.problem.say(str(error))
            return
        self._session.set_replies({**self._session.notebook.replies, self.word: tags})
        self.advance()

    def skip(self) -> None:
        replies = self._session.notebook.replies
        if self.word is None:
            return
        if self.word not in replies:
            self._session.set_replies({**replies, self.word: ()})
        asked = list(self._session.notebook.replies)
        # After Back, this retraces the steps one at a time.
        if later := asked[asked.index(self.word) + 1 :]:
            self._show(later[0])
        else:
            self.advance()

    def back(self) -> None:
        asked = list(self._session.notebook.replies)
        earlier = asked[: asked.index(self.word)] if self.word in asked else asked
        if earlier and self._session.adapter is not None:
            self._show(earlier[-1])

    def advance(self) -> None:
        if self._session.adapter is not None:
            replies = self._session.notebook.replies
            self._show(next((word for word in self._reasons if word not in replies), None))

    def ask_about(self, typed: str) -> None:
        adapter = self._session.required()
        word = adapter.domains.spellings.respell(typed.strip()).lower()
        if not len(adapter.uses(word)) and word not in self._session.notebook.replies:
            raise ChunkStudioError(f"{adapter.domains.pool.name} does not have the word {typed!r}.")
        self._show(word)

    def _follow_session(self) -> None:
        if self._session.adapter is not None:
            self._rank()
            return
        self._session.studio.jobs.cancel(_RANKING)
        self.word = self._profile = None
        self.placeholder.setText(
            "Training the taggers…" if self._session.is_preparing else _INVITATION
        )
        self.setCurrentIndex(0)

    def _rank(self) -> None:
        adapter, strategy = self._session.adapter, self._strategy.currentText()
        if adapter is None:
            return

        def rank() -> tuple[list[Question], list[TagInfo], str]:
            tags = describe_tags(adapter.taggers.tnt)
            try:
                return questions(adapter, strategy), tags, ""
            except ChunkStudioError as error:  # The user may still choose words and export.
                return [], tags, str(error)

        jobs = self._session.studio.jobs
        jobs.start(_RANKING, "Choosing questions", lambda _: rank(), self._begin, visible=False)

    def _begin(self, ranked: tuple[list[Question], list[TagInfo], str]) -> None:
        found, self._tags, why_none = ranked
        self._reasons = {question.word: question.reason for question in found}
        self.setCurrentIndex(1)
        self.advance()
        if why_none:
            self.reason.setText(why_none)

    def _show(self, word: str | None) -> None:
        session = self._session
        self.word = word
        self._profile = profile = None if word is None else profile_word(session.required(), word)
        self.picker.setEnabled(word is not None)
        self.problem.hide()
        self.uses.scrollToTop()
        self._show_uses()
        if word is None or profile is None:
            self.title.setText("No more questions")
            self.reason.setText("Export the tagged text, or try another strategy.")
            self.opinions.clear()
            self.picker.offer([])
        else:
            replies = session.notebook.replies
            reason = self._reasons.get(word, "You chose it.")
            self.title.setText(word)
            self.reason.setText(f"{counted(profile.count, 'use')}. {reason}")
            views = {**profile.opinions, "source": profile.in_source}
            self.opinions.setText("   ".join(_shares(n, tags) for n, tags in views.items() if tags))
            # No tagger thinks of the tag that the new domain's words keep getting.
            used = Counter(tags[0] for tags in replies.values() if tags).most_common(2)
            first = list(dict.fromkeys([*profile.likely_tags[:5], *(tag for tag, _ in used)]))
            places = {tag: place for place, tag in enumerate(first)}
            offered = sorted(self._tags, key=lambda info: places.get(info.tag, len(places)))
            self.picker.offer(offered, replies.get(word, ()))
            self.picker.setFocus()
        self.moved.emit()

    def _show_uses(self) -> None:
        session = self._session
        tags = session.outcome.tags if session.outcome else session.required().baseline
        self.uses.show_uses(self._profile.uses if self._profile else [], tags["ensemble"])


def _shares(name: str, tags: Counter[str]) -> str:
    """One tagger's view, with no-break spaces so that a line ends only between views."""
    shares = ((tag, count / tags.total()) for tag, count in tags.most_common(3))
    listed = ", ".join(f"{tag} {share:.0%}" for tag, share in shares if share >= _LEAST_SHARE_SHOWN)
    return f"{name}: {listed}".replace(" ", "\N{NO-BREAK SPACE}")
