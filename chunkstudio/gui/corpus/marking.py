"""The commands that set a sentence's status, flag and note."""

from collections.abc import Sequence
from functools import partial

from chunkstudio.base.arrays import Integers
from chunkstudio.base.plurals import counted
from chunkstudio.corpus.layer import Status
from chunkstudio.gui.actions import Command
from chunkstudio.gui.corpus.editor import Editor
from chunkstudio.gui.corpus.popups import NoteField
from chunkstudio.gui.corpus.target import target_of
from chunkstudio.project.editing.marking import set_flag, set_note, set_status


class Marker:
    """Statuses are set in the layer in hand."""

    def __init__(self, editor: Editor) -> None:
        self._editor, self._view, self._studio = editor, editor.view, editor.studio

    def commands(self) -> list[Command]:
        check = Command("Mark as checked, and go on", self._check, "K", focus=self._view)
        return [check, *self.remark_commands()]

    def remark_commands(self) -> list[Command]:
        return [
            Command("Flag or unflag the sentence", self._flag, "F", focus=self._view),
            Command("Write a note on the sentence…", self._note, "M", focus=self._view),
        ]

    def status_commands(self, *, all_shown: bool) -> list[Command]:
        run = self._mark_shown if all_shown else self._mark_selected
        return [Command(each.word.capitalize(), partial(run, each)) for each in reversed(Status)]

    def _check(self) -> None:
        sentence = target_of(self._view).sentence
        self._mark([sentence], Status.CHECKED)
        following = self._view.sentences[self._view.sentences > sentence]
        if len(following):
            self._view.select(int(following[0]))
        else:
            self._studio.inform("That was the last sentence shown.")

    def _mark_selected(self, status: Status) -> None:
        self._mark([target_of(self._view).sentence], status)

    def _mark_shown(self, status: Status) -> None:
        shown = self._view.sentences
        self._mark(shown, status)
        cleared = ", and cleared" * (status is Status.UNLABELLED)
        done = f"{counted(len(shown), 'sentence')} marked as {status.word}{cleared}."
        self._studio.inform(f"{done} One undo takes it all back.")

    def _mark(self, sentences: Integers | Sequence[int], status: Status) -> None:
        corpus, layer = self._studio.required_corpus(), self._studio.required_layer()
        self._editor.apply(corpus.name, set_status(corpus, layer.name, sentences, status))

    def _flag(self) -> None:
        corpus, sentence, *_ = target_of(self._view)
        flagged = not corpus.info.flags[sentence]
        self._editor.apply(corpus.name, set_flag(corpus, [sentence], flagged))

    def _note(self) -> None:
        corpus, sentence, *_ = target_of(self._view)
        NoteField(self._view, corpus.info.notes[sentence], self._write_note).pop_up()

    def _write_note(self, text: str) -> None:
        corpus, sentence, *_ = target_of(self._view)
        self._editor.apply(corpus.name, set_note(corpus, sentence, text))
        self._view.reveal_selection()
