"""One disputed sentence, with every annotator's labels stacked under the merged ones."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.plurals import counted
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Status
from chunkstudio.figures.description.tiers import Tier
from chunkstudio.gui.actions import Command, make_action
from chunkstudio.gui.corpus.editor import Editor
from chunkstudio.gui.corpus.marking import Marker
from chunkstudio.gui.corpus.target import target_of
from chunkstudio.gui.merge.runner import Runner
from chunkstudio.gui.sentences.passage import Passage
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.tasks.merging.session import Reading, Session

# The letters that neither the editor nor this page has another use for.
ROW_KEYS = "ADGHIOQRUVXYZ"
ROW_HELP = (
    ("Enter", "Accept the merged labels, and go on"),
    ("A row’s letter", "Take that row, and go on"),
    ("Shift and a row’s letter", "Take that row’s labels at the selection"),
    ("Double-click in a row", "Take that row’s labels there"),
)
_LINES_BEFORE = 2


class _StackEditor(Editor):
    """A double click in an annotator's row takes their labels, and opens no picker."""

    def __init__(self, view: SentenceView, take: Callable[[int], None]) -> None:
        super().__init__(view)
        self._take = take

    def _pick_under_pointer(self) -> None:
        if self.view.pressed_tier:
            self._take(self.view.pressed_tier - 1)
        else:
            super()._pick_under_pointer()


class SettlePage(Passage):
    def __init__(self, runner: Runner) -> None:
        super().__init__(runner.studio, _LINES_BEFORE)
        self._runner = runner
        self.editor = _StackEditor(self.view, lambda row: self._take_stretch(self._rows[row]))
        self.marker = Marker(self.editor)
        # For each annotator's row, the number of its reading.
        self._rows: list[int] = []
        # The session and the id of the sentence on screen, and what that was drawn from.
        self._shown: tuple[Session, int] | None = None
        self._drawn: tuple[Corpus, object] | None = None
        self.add_buttons(self.commands()[:4])
        self.view.entered.connect(partial(self._move, Session.accept))
        for number, key in enumerate(ROW_KEYS):
            for keys, take in ((key, self._take_reading), (f"Shift+{key}", self._take_stretch)):
                command = Command(f"Take {keys}", partial(take, number), keys, focus=self.view)
                make_action(command, self.view).setAutoRepeat(False)

    def commands(self) -> list[Command]:
        entries = (
            ("Accept", partial(self._move, Session.accept), "", "The merged labels are right"),
            ("Next dispute", self._select_dispute, "N", "Select the next disputed words"),
            ("Skip", partial(self._move, Session.skip), "S", "Leave it until no other is left"),
            ("Back", partial(self._move, Session.back), "B", "Go to the sentence before"),
        )
        own = (
            Command(text, run, keys, tip=tip, focus=self.view) for text, run, keys, tip in entries
        )
        return [*own, *self.marker.remark_commands()]

    def show_session(self, session: Session | None) -> None:
        if session is None or (sentence := session.sentence) is None:
            self._shown = None
            self.view.show_corpus(None)
            return
        corpus, layer, readings = session.corpus, session.layer, session.readings()
        shown = session, int(corpus.info.ids[sentence])
        is_same = self._shown == shown
        if is_same and self._drawn and self._drawn[0] is corpus and self._drawn[1] == readings:
            return
        self._shown, self._drawn = shown, (corpus, readings)
        is_settled = layer.statuses[sentence] == Status.CHECKED
        tiers, self._rows = (
            [Tier(corpus, "settled" if is_settled else "merged", layer=layer.name)],
            [],
        )
        tokens, given = np.arange(*corpus.bounds(sentence)), Status.GIVEN.for_each(len(corpus))
        for number, reading in enumerate(readings):
            column = layer.column.with_strings(tokens, reading.labels)
            theirs = corpus.with_layer(replace(layer, column=column, statuses=given))
            for name in reading.annotators:
                tiers.append(
                    Tier(
                        theirs,
                        f"{name}  [{ROW_KEYS[number]}]" if number < len(ROW_KEYS) else name,
                        layer=layer.name,
                    )
                )
                self._rows.append(number)
        self.show_sentence(tiers, sentence, keep_place=is_same)
        if not is_same:
            self.editor.set_layer(None)
            first = next(iter(session.disputes()), range(1))
            self.view.select(sentence, first.start, first.stop)
            self.view.setFocus()
        ways = f"{counted(len(self._rows), 'annotator')}, {counted(len(readings), 'reading')}"
        self.why.setText("Settled. Enter goes on" if is_settled else ways)

    def _reading(self, number: int) -> Reading:
        readings = self._runner.required().readings()
        if number >= len(readings):
            raise ChunkStudioError(f"No row of this sentence has the letter {ROW_KEYS[number]}.")
        return readings[number]

    def _take_reading(self, number: int) -> None:
        self._move(partial(Session.take_reading, reading=self._reading(number)))

    def _take_stretch(self, number: int) -> None:
        _, _, first, start, stop = target_of(self.view)
        reading = self._reading(number)
        self._move(lambda session: session.take_stretch(reading, start - first, stop - first))

    def _select_dispute(self) -> None:
        _, sentence, first, _, stop = target_of(self.view)
        disputes = self._runner.required().disputes()
        if found := [each for each in disputes if each.start >= stop - first] or disputes:
            self.view.select(sentence, found[0].start, found[0].stop)

    def _move(self, move: Callable[[Session], None]) -> None:
        with self.editor.editing():
            move(self._runner.required())
        self._runner.keep_up()
