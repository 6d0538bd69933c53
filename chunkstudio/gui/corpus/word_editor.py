"""The commands that change words, and where sentences end."""

from collections.abc import Callable

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.gui.actions import Command
from chunkstudio.gui.corpus.popups import WordField
from chunkstudio.gui.corpus.target import NO_NEXT_WORD, target_of
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.project.editing import retyping
from chunkstudio.project.edits import Edit


class WordEditor:
    def __init__(self, view: SentenceView, apply: Callable[[str, Edit], None]) -> None:
        self._view, self._apply = view, apply

    def commands(self) -> list[Command]:
        entries = (
            ("Edit or split words…", self.retype, "W; F2"),
            ("Join words", self.join_words, "J"),
            ("Start a new sentence here", self.split_sentence, "Ctrl+Return; Ctrl+Enter"),
            ("Join to the previous sentence", self.join_sentences, "Ctrl+Backspace"),
        )
        return [Command(text, run, keys, focus=self._view) for text, run, keys in entries]

    def retype(self) -> None:
        corpus, _, _, start, stop = target_of(self._view)
        WordField(self._view, corpus.words.strings(start, stop), self._replace_words).pop_up()

    def join_words(self) -> None:
        """Join the selected words, or the only one and the next."""
        corpus, sentence, first, start, stop = target_of(self._view)
        stop = max(stop, start + 2)
        if stop > corpus.bounds(sentence)[1]:
            raise ChunkStudioError(NO_NEXT_WORD)
        self._view.select(sentence, start - first, stop - first)
        self._replace_words(["".join(corpus.words.strings(start, stop))])

    def split_sentence(self) -> None:
        corpus, sentence, _, start, _ = target_of(self._view)
        self._apply(corpus.name, retyping.split_sentence(corpus, start))
        self._view.select(sentence + 1)

    def join_sentences(self) -> None:
        corpus, sentence, first, _, _ = target_of(self._view)
        self._apply(corpus.name, retyping.join_sentences(corpus, sentence))
        self._view.select(sentence - 1, first - corpus.bounds(sentence - 1)[0])

    def _replace_words(self, words: list[str]) -> None:
        corpus, sentence, first, start, stop = target_of(self._view)
        self._apply(corpus.name, retyping.replace_words(corpus, start, stop, words))
        self._view.select(sentence, start - first, start - first + max(len(words), 1))
