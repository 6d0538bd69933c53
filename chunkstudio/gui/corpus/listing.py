"""Fills a view with the current corpus, as far as the search and the filters let it through."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from chunkstudio.base.arrays import Integers, Mask
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.filters import NO_FILTERS, Filters, carried_over, stray_labels
from chunkstudio.corpus.layer import Layer
from chunkstudio.corpus.search import NO_MATCHES, Matches, Query
from chunkstudio.figures.description.tiers import Tier, marked
from chunkstudio.gui.corpus.finder import Finder
from chunkstudio.gui.corpus.stepping import select_next
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.tasks.editing.browsing import sift

_PAUSE_MS = 150
_NOTHING = np.arange(0)


class Listing(QObject):
    """Whatever reads every token waits for a pause in typing or editing, so neither waits for it.

    An edit takes no sentence off the list. Only another search or filter does, or `tidy`.
    """

    # The list, the matches and the stray labels are up to date.
    settled = Signal()
    filters_changed = Signal()

    def __init__(self, view: SentenceView) -> None:
        super().__init__(view)
        self.view, self._studio = view, view.studio
        self._finder = Finder(self._studio.jobs)
        self._is_active = False
        # Among the sentences shown.
        self.matches = NO_MATCHES
        self.strays = NO_MATCHES
        # How many of those shown do not pass the filters.
        self.lingering = 0
        self._found: Mask | None = None
        # An edit of a layer, or of where sentences end, makes a new one.
        self._strays: WeakKeyDictionary[Layer, Matches] = WeakKeyDictionary()
        self._kept: Integers = _NOTHING
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._timer.timeout.connect(self._search)

    @property
    def filters(self) -> Filters:
        return self._studio.bookmark.filters

    @property
    def query(self) -> Query:
        layer = self._studio.layer_of(self._studio.current_name)
        return replace(self._studio.bookmarks.search, layer=layer or "label")

    @property
    def is_searching(self) -> bool:
        return self._found is not None

    @property
    def problem(self) -> str:
        return self._finder.problem

    def stop(self) -> None:
        """Leave the view to something else, until the next `restore`."""
        self._is_active = False
        self._timer.stop()
        self._finder.stop()

    def restore(self) -> None:
        """Show the current corpus where it was left."""
        corpus, mark = self._studio.current, self._studio.bookmark
        top, selected = (
            None if corpus is None or each is None else corpus.info.number_of(each)
            for each in (mark.top_sentence, mark.selected_sentence)
        )
        self._is_active = True
        self._kept = _NOTHING if selected is None else np.array([selected])
        self.view.show_corpus(None)
        self._search()
        self.view.restore(top, selected, mark.selected_word)
        self.filters_changed.emit()

    def follow_edit(self) -> None:
        """Show the revision that has taken the place of the one in the view."""
        corpus, before, shown = self._studio.current, self.view.corpus, self.view.sentences
        if corpus is None or before is None:
            self.restore()
            return
        self._finder.stop()
        if corpus.info.ids is not before.info.ids:
            shown = np.flatnonzero(carried_over(shown, before, corpus))
        self._kept = shown
        if self.is_searching and corpus.offsets is not before.offsets:
            self._search()
        else:
            self._fill(corpus, shown)
            self._timer.start()

    def follow_layers(self) -> None:
        """Show another layer in hand, or others under it."""
        selection = self.view.selection
        self._kept = _NOTHING if selection is None else np.array([selection.sentence])
        self._search()
        self.filters_changed.emit()

    def search_for(self, query: Query, *, at_once: bool) -> None:
        self._studio.bookmarks.search, self._kept = query, _NOTHING
        if at_once:
            self._search()
        else:
            self._timer.start()

    def change_filters(self, **changes: Any) -> None:
        self.set_filters(replace(self.filters, **changes))

    def set_filters(self, filters: Filters) -> None:
        self._studio.bookmarks.change(self._studio.required_corpus().name, filters=filters)
        self.tidy()
        self.filters_changed.emit()

    def tidy(self) -> None:
        self._kept = _NOTHING
        self._search()

    def go_to(self, sentence: int) -> None:
        """A sentence that the filters hide is let in, and they stay as they are."""
        if self.view.row_of(sentence) is None:
            self._kept = np.append(self._kept, sentence)
            self._search()
        self.view.select(sentence)

    def step(self, direction: int) -> None:
        """Select the next or previous match or, with no search, ill-formed label."""

        def select() -> None:
            stops = self.matches if self.is_searching else self.strays
            select_next(self.view, stops.starts, stops.starts + stops.length, direction)

        self.once_settled(select)

    def once_settled(self, then: Callable[[], object]) -> None:
        if self._timer.isActive():
            self._search()
        self._finder.when_done(then)

    def _search(self) -> None:
        self._timer.stop()
        if not self._is_active:
            return
        corpus = self._studio.current
        self._finder.clear()
        if corpus is not None and self.query.text.strip():
            self._finder.find(corpus, self.query, partial(self._settle, corpus))
        self._settle(corpus)

    def _settle(self, corpus: Corpus | None) -> None:
        self._found, self.matches, self.strays, self.lingering = None, NO_MATCHES, NO_MATCHES, 0
        if corpus is None:
            self.view.placeholder = "Open a corpus with Ctrl+O, or drop a file here."
            self.view.show_corpus(None)
        else:
            self.view.placeholder = self.problem or "No sentence passes the filters."
            self._fill(corpus, self._sift(corpus))
        self.settled.emit()

    def _sift(self, corpus: Corpus) -> Integers | None:
        """Note the matches and stray labels, and give the sentences to show."""
        layer, self.matches = self._studio.current_layer, self._finder.matches
        if layer is not None:
            if layer not in self._strays:
                tokens = np.flatnonzero(stray_labels(corpus, layer)).astype(np.int32)
                self._strays[layer] = Matches(tokens, 1)
            self.strays = self._strays[layer]
        if self.query.text.strip():
            self._found = self.matches.mask(corpus.token_count)
        if self.filters == NO_FILTERS:
            return None
        sifted = sift(corpus, layer, self.filters, self.matches, self._found, self._kept)
        shown, self.matches, self.lingering = sifted
        return shown

    def _fill(self, corpus: Corpus, sentences: Integers | None) -> None:
        layer = self._studio.layer_of(corpus.name)
        marks = None if self._found is None else marked(self._found)
        stacked = [name for name in self._studio.bookmark.stacked if name != layer]
        tier = Tier(corpus, marks=marks, layer=layer, stacked=stacked)
        self.view.show_tiers([tier], sentences, keep_place=True)
