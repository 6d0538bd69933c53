"""What an edit is aimed at: a view's selection, in the project's revision of its corpus."""

from typing import NamedTuple

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.gui.sentences.view import SentenceView

# Refusals that another selection puts an end to.
NO_SELECTION = "Select a word first, with a click or an arrow key."
NO_SPAN = "The selected words are in no span."
NO_NEXT_WORD = "There is no word after this one to join it to."


class Target(NamedTuple):
    """The selection, in tokens of the corpus. `first` is its sentence's first token."""

    corpus: Corpus
    sentence: int
    first: int
    start: int
    stop: int


def target_of(view: SentenceView) -> Target:
    shown, selection = view.corpus, view.selection
    if shown is None or selection is None or not view.isVisible():
        raise ChunkStudioError(NO_SELECTION)
    corpus, sentence = view.studio.project.corpora.get(shown.name), selection.sentence
    if (
        corpus is None
        or sentence >= len(corpus)
        or _words(corpus, sentence) != _words(shown, sentence)
    ):
        raise ChunkStudioError(f"{shown.name} has changed since this sentence was shown.")
    # Nothing is edited out of sight.
    view.reveal_selection()
    first = corpus.bounds(sentence)[0]
    return Target(corpus, sentence, first, first + selection.start, first + selection.stop)


def _words(corpus: Corpus, sentence: int) -> list[str]:
    return corpus.words.strings(*corpus.bounds(sentence))
