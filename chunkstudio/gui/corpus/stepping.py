"""Moving the selection along stretches of tokens: matches, stray labels or differences."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QToolButton, QWidget

from chunkstudio.base.arrays import Integers
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.gui.actions import Command, make_action
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.widgets.controls import action_button


def step_buttons(owner: QWidget, step: Callable[[int], object]) -> list[QToolButton]:
    commands = (
        Command("Previous", partial(step, -1), icon="chevron-up", tip="Previous (Shift+N)"),
        Command("Next", partial(step, 1), icon="chevron-down", tip="Next (N)"),
    )
    return [action_button(make_action(command, owner)) for command in commands]


def selected_token(view: SentenceView) -> int | None:
    if view.corpus is None or view.selection is None:
        return None
    return view.corpus.bounds(view.selection.sentence)[0] + view.selection.start


def place_among(view: SentenceView, starts: Integers, stops: Integers | None = None) -> int | None:
    """Which stretch the selection starts in or, with no `stops`, starts at."""
    token = selected_token(view)
    if token is None:
        return None
    place = int(starts.searchsorted(np.int32(token), side="right")) - 1
    inside = place >= 0 and token < (starts[place] + 1 if stops is None else stops[place])
    return place if inside else None


def select_next(view: SentenceView, starts: Integers, stops: Integers, direction: int) -> None:
    """Select the next or previous stretch among the sentences shown, going round at the ends."""
    corpus, token = view.corpus, selected_token(view)
    if corpus is None or not view.row_count():
        return
    if view.row_count() < len(corpus):
        shown = np.isin(corpus.sentences_of(starts), view.sentences)
        starts, stops = starts[shown], stops[shown]
    if not len(starts):
        return
    if token is None:
        token = corpus.bounds(int(view.sentences[view.top_row]))[0] - 1
    before = int(starts.searchsorted(np.int32(token + (direction > 0))))
    place = (before if direction > 0 else before - 1) % len(starts)
    select_tokens(view, corpus, range(starts[place], stops[place]))


def select_tokens(view: SentenceView, corpus: Corpus, tokens: range) -> None:
    sentence = corpus.sentence_of(tokens.start)
    first = corpus.bounds(sentence)[0]
    view.select(sentence, tokens.start - first, tokens.stop - first)


def keeping_selected(view: SentenceView, corpus: Corpus, sentences: Integers) -> Integers:
    """A sentence must not vanish from under the cursor because an edit put it right."""
    if view.selection is None or view.corpus is None:
        return sentences
    # Splitting a sentence moves the cursor to the next, and joining to the previous.
    moved = view.selection.sentence + int(np.sign(len(corpus) - len(view.corpus)))
    return np.union1d(sentences, np.clip([view.selection.sentence, moved], 0, len(corpus) - 1))
