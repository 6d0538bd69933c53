"""Search, filters and go-to, above the sentences."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.filters import Filters
from chunkstudio.corpus.search import Query, search
from chunkstudio.gui.corpus.editor import Editor
from chunkstudio.gui.corpus.filter_menu import FilterChips, filter_button
from chunkstudio.gui.corpus.label_all_dialog import LabelAllDialog
from chunkstudio.gui.corpus.listing import Listing
from chunkstudio.gui.corpus.stepping import place_among, step_buttons
from chunkstudio.gui.widgets.controls import button, check_box, label, number, tooltip
from chunkstudio.gui.widgets.layout import GAP, STRETCH, column, holder, row
from chunkstudio.gui.wording import size_of

_SYNTAX = """Terms stand for words in a row:
the old\ta phrase
label:X\ta label of the layer in hand (or label:B-X)
pos:VBN\ta label of any layer, by the layer's name
that&pos:IN\tboth at once
*\tany word"""


class SearchBar(QWidget):
    def __init__(self, editor: Editor, listing: Listing) -> None:
        super().__init__()
        self._editor, self._listing = editor, listing
        self._view, self._studio = editor.view, editor.studio
        self.field = QLineEdit(clearButtonEnabled=True)
        self.field.setAccessibleName("Search")
        self.field.setToolTip(tooltip(_SYNTAX))
        self._regex = check_box("Regex", tip="Each value is a pattern for a whole word or label.")
        self._match_case = check_box("Match case")
        self.sentence = number(1, 1, 1, tip="Type a sentence's number and press Enter (Ctrl+G).")
        self.sentence.setAccessibleName("Go to sentence")
        self.sentence.setMinimumWidth(72)
        self.sentence.setKeyboardTracking(False)
        self.status = label(role="hint")
        self.status.setMinimumWidth(1)
        self._label_all = button("Label all matches…", self.label_matches, role="link")
        self._tidy = button("", listing.tidy, role="link")
        self._show_strays = button(
            "", partial(listing.change_filters, ill_formed=True), role="link"
        )
        for link in (self._label_all, self._tidy, self._show_strays):
            link.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        fields = row(
            *(self.field, *step_buttons(self, listing.step), self._regex, self._match_case),
            *(filter_button(listing), label("Go to"), self.sentence),
            grow=self.field,
        )
        chips = FilterChips(listing)
        news = holder(
            row(self.status, self._label_all, STRETCH, self._tidy, self._show_strays, chips)
        )
        # Links that come and go must not move the sentences.
        news.setFixedHeight(self._label_all.sizeHint().height())
        self.setLayout(column(fields, news, margin=GAP, gap=4))
        self._show_query()
        self.field.textChanged.connect(partial(self._ask, at_once=False))
        for box in (self._regex, self._match_case):
            box.toggled.connect(partial(self._ask, at_once=True))
        self.sentence.valueChanged.connect(lambda value: listing.go_to(value - 1))
        self._view.selection_changed.connect(self._follow_selection)
        listing.settled.connect(self._show_news)
        self._studio.project_replaced.connect(self._show_query)

    def look_for(self, text: str) -> None:
        """Show exactly what `text` names: case counts if a corpus has both per and PER."""
        corpus, layer = self._studio.required_corpus(), self._listing.query.layer
        exact, loose = (search(corpus, Query(text, False, case, layer)) for case in (True, False))
        match_case = self._match_case.isChecked() or len(exact) != len(loose)
        self._listing.search_for(Query(text, match_case=match_case), at_once=False)
        self._show_query()
        self._listing.set_filters(Filters(matching=True))
        self._view.scroll_to(0)

    def label_matches(self) -> None:
        self._listing.once_settled(self._label_matches)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        entered = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if entered and self.sentence.hasFocus():
            self._listing.go_to(self.sentence.value() - 1)
        elif entered:
            self._listing.step(1)
        elif event.key() == Qt.Key.Key_Escape:
            # Or losing the focus would commit the number that was typed.
            self.sentence.setValue(self.sentence.value())
        else:
            event.ignore()
            return
        self._view.setFocus()

    def _ask(self, _: object, *, at_once: bool) -> None:
        query = Query(self.field.text(), self._regex.isChecked(), self._match_case.isChecked())
        if query != self._studio.bookmarks.search:
            self._listing.search_for(query, at_once=at_once)

    def _show_query(self) -> None:
        query = self._studio.bookmarks.search
        for box, is_on in ((self._regex, query.regex), (self._match_case, query.match_case)):
            with QSignalBlocker(box):
                box.setChecked(is_on)
        self.field.setText(query.text)

    def _label_matches(self) -> None:
        corpus, matches, query = self._studio.current, self._listing.matches, self._listing.query
        if corpus is None or not len(matches):
            raise ChunkStudioError("Search for something first: its matches are what is labelled.")
        apply = partial(self._editor.apply, corpus.name)
        what, layer = f"“{query.text.strip()}”", self._editor.layer
        LabelAllDialog(self._studio, corpus, layer, what, lambda _: matches, apply, query).open()

    def _show_news(self) -> None:
        listing, layer = self._listing, self._studio.current_layer
        example = f"label:{layer.label_set[0].name}, " if layer and layer.label_set else ""
        self.field.setPlaceholderText(f"Search: a word, a phrase, {example}the * of")
        self._show_strays.setText(f"{len(listing.strays):,} ill-formed")
        self._show_strays.setVisible(len(listing.strays) > 0 and not listing.filters.ill_formed)
        self._tidy.setText(
            f"Hide {listing.lingering:,} that no longer pass{'es' * (listing.lingering == 1)}"
        )
        self._tidy.setVisible(listing.lingering > 0)
        self._label_all.setVisible(len(listing.matches) > 0)
        self._follow_selection()

    def _follow_selection(self) -> None:
        corpus, selection = self._view.corpus, self._view.selection
        with QSignalBlocker(self.sentence):
            self.sentence.setMaximum(1 if corpus is None else len(corpus))
            if selection is not None:
                self.sentence.setValue(selection.sentence + 1)
        self.status.setText(
            "" if corpus is None else self._listing.problem or self._summary(corpus)
        )

    def _summary(self, corpus: Corpus) -> str:
        shown, matches = self._view.row_count(), self._listing.matches
        part = "" if shown == len(corpus) else f"{shown:,} of "
        sizes = f"{corpus.name}: {part}{size_of(corpus)}"
        if not self._listing.is_searching:
            return sizes
        place, count = place_among(self._view, matches.starts), f"{len(matches):,}"
        return f"{sizes}.  " + (
            f"Matches: {count}{' words' * (matches.length == 1 < len(matches))}"
            if place is None
            else f"Match {place + 1:,} of {count}"
        )
