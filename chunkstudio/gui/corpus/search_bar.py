"""Search, filters and go-to, above the sentences."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from chunkstudio.base.arrays import Integers, Mask
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.search import NO_MATCHES, Matches, Query, search
from chunkstudio.corpus.spans import ill_formed
from chunkstudio.gui.corpus.editor import Editor
from chunkstudio.gui.corpus.everywhere import EverywhereDialog
from chunkstudio.gui.corpus.finder import Finder
from chunkstudio.gui.corpus.stepping import keeping_selected, place_among, select_next, step_buttons
from chunkstudio.gui.sentences.tiers import marked
from chunkstudio.gui.widgets.controls import button, check_box, choice, label, number, tooltip
from chunkstudio.gui.widgets.layout import GAP, STRETCH, column, row
from chunkstudio.gui.wording import size_of

_ALL, _MATCHING, _ILL_FORMED = "All sentences", "With a match", "Ill-formed"
_PAUSE_MS = 150
_SYNTAX = """Terms stand for words in a row:
the old\ta phrase
pos:VBN\ta POS tag
label:NP\tin a chunk (or label:B-NP)
that&pos:IN\tboth at once
*\tany word"""


class SearchBar(QWidget):
    """Fills the editor's view with the current corpus, as far as the filter lets it through.

    Searching waits for a pause in typing or editing, so that neither waits for it.
    """

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, self._view, self._studio = editor, editor.view, editor.studio
        self._finder = Finder(self._studio.jobs)
        self._strays = NO_MATCHES
        self._found: Mask | None = None
        self._sought = ""
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self.field = QLineEdit(clearButtonEnabled=True)
        self.field.setAccessibleName("Search")
        self.field.setPlaceholderText("Search: a word, a phrase, pos:VBN, label:NP, the * of")
        self.field.setToolTip(tooltip(_SYNTAX))
        self._regex = check_box("Regex", tip="Each value is a pattern for a whole word or tag.")
        self._match_case = check_box("Match case")
        self.filter = choice([_ALL, _MATCHING, _ILL_FORMED])
        self.filter.setMinimumContentsLength(len(_ALL))
        self.filter.setAccessibleName("Show")
        self.sentence = number(1, 1, 1, tip="Type a sentence's number and press Enter (Ctrl+G).")
        self.sentence.setAccessibleName("Go to sentence")
        self.sentence.setMinimumWidth(72)
        self.sentence.setKeyboardTracking(False)
        self.status = label(role="hint")
        self.status.setMinimumWidth(1)
        self._label_all = button("Label all matches…", self.label_matches, role="link")
        self._show_strays = button(
            "", partial(self.filter.setCurrentText, _ILL_FORMED), role="link"
        )
        fields = row(
            *(self.field, *step_buttons(self, self.step), self._regex, self._match_case),
            *(self.filter, label("Go to"), self.sentence),
            grow=self.field,
        )
        news = row(self.status, self._label_all, STRETCH, self._show_strays)
        self.setLayout(column(fields, news, margin=GAP, gap=4))
        self._timer.timeout.connect(self._search)
        self.field.textChanged.connect(lambda: self._timer.start())
        for signal in (
            self._regex.toggled,
            self._match_case.toggled,
            self.filter.currentTextChanged,
        ):
            signal.connect(lambda: self._search(anew=True))
        self.sentence.valueChanged.connect(lambda value: self.go_to(value - 1))
        self._view.selection_changed.connect(self._follow_selection)

    def refresh(self, *, keep_place: bool) -> None:
        self._finder.stop()
        corpus, shown = self._studio.current, self._view.corpus
        same_text = corpus is not None and shown is not None and corpus.offsets is shown.offsets
        if keep_place and len(self._view.tiers) == 1 and (same_text or self._is_idle):
            marks = None if self._found is None else marked(self._found)
            sentences = self._view.sentences if same_text else None
            self._view.show_corpus(corpus, sentences, marks, keep_place=True)
            self._timer.start()
        else:
            self._search(keep_place=keep_place)

    def look_for(self, text: str) -> None:
        """Show exactly what `text` names: case counts if a corpus has both per and PER."""
        if (corpus := self._studio.current) is not None:
            exact, loose = (search(corpus, Query(text, match_case=each)) for each in (True, False))
            if len(exact) != len(loose):
                self._match_case.setChecked(True)
        self._regex.setChecked(False)
        self.field.setText(text)
        self.filter.setCurrentText(_MATCHING)
        self._search(keep_place=False)

    def go_to(self, sentence: int) -> None:
        if self._view.row_of(sentence) is None:
            self.filter.setCurrentText(_ALL)
        self._view.select(sentence)

    def step(self, direction: int) -> None:
        """Select the next or previous match or, with no search, ill-formed label."""
        self._once_found(partial(self._step, direction))

    def label_matches(self) -> None:
        self._once_found(self._label_matches)

    def _step(self, direction: int) -> None:
        stops = self._strays if self._found is None else self._finder.matches
        select_next(self._view, stops.starts, stops.starts + stops.length, direction)

    def _label_matches(self) -> None:
        corpus, matches = self._studio.current, self._finder.matches
        if corpus is None or not len(matches):
            raise ChunkStudioError("Search for something first: its matches are what is labelled.")
        what, apply = f"“{self.field.text().strip()}”", partial(self._editor.apply, corpus.name)
        EverywhereDialog(
            self._studio,
            corpus,
            what,
            lambda _: matches,
            apply,
            layer=self._editor.layer.name if self._editor.layer else "chunk",
        ).open()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # The view may now be another bar's to fill.
            self._finder.stop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        entered = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if entered and self.sentence.hasFocus():
            self.go_to(self.sentence.value() - 1)
        elif entered:
            self.step(1)
        elif event.key() == Qt.Key.Key_Escape:
            # Or losing the focus would commit the number that was typed.
            self.sentence.setValue(self.sentence.value())
        else:
            event.ignore()
            return
        self._view.setFocus()

    @property
    def _is_idle(self) -> bool:
        return self._found is None and self.filter.currentText() == _ALL

    def _once_found(self, then: Callable[[], object]) -> None:
        if self._timer.isActive():
            self._search()
        self._finder.when_done(then)

    def _search(self, *, anew: bool = False, keep_place: bool = True) -> None:
        self._timer.stop()
        corpus = self._studio.current
        if not self.isVisible():
            return
        anew, self._sought = anew or self.field.text() != self._sought, self.field.text()
        self._finder.clear()
        if corpus is not None and (text := self._sought.strip()):
            query = Query(text, self._regex.isChecked(), self._match_case.isChecked())
            self._finder.find(corpus, query, partial(self._show, corpus, anew, keep_place=True))
        self._show(corpus, anew, keep_place=keep_place)

    def _show(self, corpus: Corpus | None, anew: bool, *, keep_place: bool) -> None:
        self._found, self._strays = None, NO_MATCHES
        self._view.placeholder = "Open a corpus with Ctrl+O, or drop a file here."
        sentences = None if corpus is None else self._sift(corpus)
        if corpus is not None and sentences is not None and keep_place and not anew:
            sentences = keeping_selected(self._view, corpus, sentences)
        marks = None if self._found is None else marked(self._found)
        self._view.show_corpus(corpus, sentences, marks, keep_place=keep_place)
        self._show_strays.setText(f"{len(self._strays):,} ill-formed")
        self._show_strays.setVisible(len(self._strays) > 0)
        self._label_all.setVisible(len(self._finder.matches) > 0)
        self._follow_selection()

    def _sift(self, corpus: Corpus) -> Integers | None:
        """Note the matches and stray labels, and give the sentences that pass the filter."""
        strays = np.zeros(corpus.token_count, dtype=bool)
        if corpus.chunks is not None:
            strays = ill_formed(corpus.chunks, corpus.offsets)
        self._strays = Matches(np.flatnonzero(strays).astype(np.int32), 1)
        if self._sought.strip():
            self._found = self._finder.matches.mask(corpus.token_count)
        if self.filter.currentText() == _ILL_FORMED:
            self._view.placeholder = "No label is ill-formed."
            return corpus.sentences_with(strays)
        if self.filter.currentText() == _MATCHING and self._found is not None:
            self._view.placeholder = self._finder.problem or "Nothing matches."
            return corpus.sentences_with(self._found)
        return None

    def _follow_selection(self) -> None:
        corpus, selection = self._view.corpus, self._view.selection
        self.sentence.blockSignals(True)
        self.sentence.setMaximum(1 if corpus is None else len(corpus))
        if selection is not None:
            self.sentence.setValue(selection.sentence + 1)
        self.sentence.blockSignals(False)
        self.status.setText("" if corpus is None else self._finder.problem or self._summary(corpus))

    def _summary(self, corpus: Corpus) -> str:
        shown = self._view.row_count()
        part = "" if shown == len(corpus) else f"{shown:,} of "
        sizes = f"{corpus.name}: {part}{size_of(corpus)}"
        if self._found is None:
            return sizes
        place = place_among(self._view, self._finder.matches.starts)
        count = f"{len(self._finder.matches):,}"
        return f"{sizes}.  " + (
            f"Matches: {count}" if place is None else f"Match {place + 1:,} of {count}"
        )
