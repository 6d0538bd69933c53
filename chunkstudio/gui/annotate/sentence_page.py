"""One sentence to check, among its neighbours, with the keys that settle it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from chunkstudio.annotation.checking.choosing import Reason
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.figures.description.tiers import Tier
from chunkstudio.gui.actions import Command
from chunkstudio.gui.annotate.runner import Runner
from chunkstudio.gui.annotate.suggestion_editor import SuggestionEditor
from chunkstudio.gui.corpus.marking import Marker
from chunkstudio.gui.sentences.passage import Passage
from chunkstudio.tasks.annotating.session import Session

_LINES_BEFORE = 5
_WHY = {
    Reason.RANDOM: "Drawn at random, to measure the error rate",
    Reason.SUSPECT: "Its given labels look wrong",
    Reason.UNSURE: "The model is unsure of it",
    None: "You came back to it",
}


class SentencePage(Passage):
    def __init__(self, runner: Runner) -> None:
        super().__init__(runner.studio, _LINES_BEFORE)
        self._runner = runner
        self.editor = SuggestionEditor(self.view, runner)
        self.marker = Marker(self.editor)
        # The session and the id of the sentence on screen, and the corpus that it was drawn from.
        self._shown: tuple[Session, int | None] | None = None
        self._drawn: Corpus | None = None
        self._buttons = self.add_buttons(self.commands()[:4])
        self.view.entered.connect(partial(self._move, Session.accept))

    def commands(self) -> list[Command]:
        entries = (
            ("Accept", Session.accept, "", "The upper labels are right"),
            ("Keep given", Session.keep_given, "K", "The labels that it came with are right"),
            ("Skip", Session.skip, "S", "Leave it until no other sentence is left"),
            ("Back", Session.back, "B", "Go to the sentence before, to look or correct it"),
        )
        moves = [
            Command(text, partial(self._move, move), keys, tip=tip, focus=self.view)
            for text, move, keys, tip in entries
        ]
        in_corpus = Command(
            "Show in the Corpus workspace", self._show_in_corpus, "G", focus=self.view
        )
        return [*moves, *self.marker.remark_commands(), in_corpus]

    def show_session(self, session: Session | None) -> None:
        if session is None or (sentence := session.sentence) is None:
            self._shown = None
            self.view.show_corpus(None)
            return
        is_same = self._shown == (session, session.place.sentence)
        if is_same and self._drawn is session.corpus:
            return
        self._shown, self._drawn = (session, session.place.sentence), session.corpus
        corpus, checks, suggested = session.corpus, session.checks, session.as_suggested()
        given, is_checked = checks.given, bool(checks.checked[sentence])
        title = "checked" if is_checked else "suggested" if session.has_suggestion else "now"
        tiers = [Tier(suggested, title, layer=given.name)]
        if given.labelled[sentence]:
            as_given = corpus.with_layer(replace(given, label_set=checks.layer.label_set))
            tiers.append(Tier(as_given, "given", layer=given.name))
        self.show_sentence(tiers, sentence, keep_place=is_same)
        if not is_same:
            self.editor.set_layer(None)
            self.view.select(sentence, *session.first_doubt())
            self.view.setFocus()
        why = _WHY[session.place.reason] if given.labelled[sentence] else _why_unlabelled(session)
        self.why.setText("Checked. Enter goes on" if is_checked else why)
        self._buttons[1].setEnabled(bool(given.labelled[sentence]))

    def _move(self, move: Callable[[Session], None]) -> None:
        with self.editor.editing():
            move(self._runner.required())
        self._runner.keep_up()

    def _show_in_corpus(self) -> None:
        session = self._runner.required()
        self._runner.studio.show_sentence(session.corpus.name, session.sentence or 0)


def _why_unlabelled(session: Session) -> str:
    reason = session.place.reason
    return "Drawn at random" if reason is Reason.RANDOM else _WHY[reason]
