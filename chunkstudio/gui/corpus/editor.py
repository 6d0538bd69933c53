"""Turns keys and the mouse in a sentence view into edits of the project."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.column import Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import ALIAS_KINDS, NO_TAG
from chunkstudio.corpus.search import occurrences
from chunkstudio.corpus.spans import Span, sentence_spans
from chunkstudio.corpus.statistics import commonest_labels
from chunkstudio.formats.tag_descriptions import tag_descriptions
from chunkstudio.gui.actions import Command, make_action
from chunkstudio.gui.corpus.everywhere import EverywhereDialog
from chunkstudio.gui.corpus.popups import LabelPicker, WordField
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.project.editing import labelling, retyping
from chunkstudio.project.editing.layers import in_layer
from chunkstudio.project.edits import Edit

DIGITS = 9
DIGIT_HELP = (("1 to 9", "Give the selection one of the commonest labels"),)


class _Target(NamedTuple):
    """The selection, in tokens of the corpus. `first` is its sentence's first token."""

    corpus: Corpus
    sentence: int
    first: int
    start: int
    stop: int


class Editor(QObject):
    """Edits the project's corpus that has the name of the view's first tier.

    The view's owner shows the new revision on `Studio.corpus_edited`, and adds `commands()` to its
    menu. A label goes to exactly the selected words, which stay selected.
    """

    digits_changed = Signal()

    def __init__(self, view: SentenceView) -> None:
        super().__init__(view)
        self.view = view
        self.studio = view.studio
        # True while the project announces an edit of ours, as opposed to an undo or another's.
        self.is_editing = False
        self._layer: str | None = None
        self._numbered: dict[tuple[str, str], tuple[Vocabulary, list[str]]] = {}
        view.edges_draggable = True
        view.dragged_over.connect(lambda: self.pick_label(self.layer))
        view.double_clicked.connect(lambda: self.pick_label(self.layer))
        view.chunk_resized.connect(lambda _, old, new: self._resize(old, new.start, new.stop))
        self.studio.project_replaced.connect(self._numbered.clear)
        for digit in range(1, DIGITS + 1):
            run = partial(self.apply_digit, digit)
            action = make_action(Command(f"Label {digit}", run, str(digit), focus=view), view)
            action.setAutoRepeat(False)

    def commands(self) -> list[Command]:
        entries = (
            ("Label as a chunk…", partial(self.pick_label, "chunk"), "L"),
            ("Set the POS tag…", partial(self.pick_label, "pos"), "T"),
            ("Clear the label", self.clear, "Del; Backspace"),
            ("Label all occurrences…", self.label_everywhere, "E"),
            ("Switch 1 to 9 between chunks and POS", self.switch_layer, "P"),
            ("Select the whole chunk", partial(self.select_chunk, 0), "C"),
            ("Select the next chunk", partial(self.select_chunk, 1), "Ctrl+Right"),
            ("Select the previous chunk", partial(self.select_chunk, -1), "Ctrl+Left"),
            ("Grow the chunk's start", partial(self.move_edges, -1, 0), "[; Alt+Left"),
            ("Grow the chunk's end", partial(self.move_edges, 0, 1), "]; Alt+Right"),
            ("Shrink the chunk's start", partial(self.move_edges, 1, 0), "{; Alt+Shift+Right"),
            ("Shrink the chunk's end", partial(self.move_edges, 0, -1), "}; Alt+Shift+Left"),
            ("Edit or split words…", self.retype, "W; F2"),
            ("Join words", self.join_words, "J"),
            ("Start a new sentence here", self.split_sentence, "Ctrl+Return; Ctrl+Enter"),
            ("Join to the previous sentence", self.join_sentences, "Ctrl+Backspace"),
        )
        return [Command(text, run, keys, focus=self.view) for text, run, keys in entries]

    @property
    def layer(self) -> str:
        """What the digits and a drag label: chunks, unless the corpus has only POS tags."""
        corpus = self.view.corpus
        only_pos = corpus is not None and corpus.chunks is None and corpus.pos is not None
        return self._layer or ("pos" if only_pos else "chunk")

    def set_layer(self, layer: str | None) -> None:
        self._layer = layer
        self.digits_changed.emit()

    def switch_layer(self) -> None:
        self.set_layer("pos" if self.layer == "chunk" else "chunk")

    def numbered_labels(self) -> list[str]:
        """The labels of 1 to 9. A digit keeps its label, however edits change the counts."""
        corpus = self.view.corpus
        if corpus is None or (labels := corpus.find_layer(self.layer)) is None:
            return []
        key = (corpus.name, self.layer)
        seen, numbered = self._numbered.get(key, (None, []))
        if seen is not labels.column.vocabulary:
            in_use = [each for each in commonest_labels(corpus, self.layer) if each != NO_TAG]
            numbered = list(dict.fromkeys([*numbered, *in_use]))[:DIGITS]
            self._numbered[key] = (labels.column.vocabulary, numbered)
        return numbered

    def apply(self, name: str, edit: Edit) -> None:
        self.is_editing = True
        try:
            self.studio.project.apply(name, edit)
        finally:
            self.is_editing = False
        self.digits_changed.emit()

    def apply_digit(self, digit: int) -> None:
        numbered = self.numbered_labels()
        if digit > len(numbered):
            raise ChunkStudioError(f"{digit} has no label yet. Press L or T to type one.")
        self._label(self.layer, numbered[digit - 1])

    def clear(self) -> None:
        self._label(self.layer, None if self.layer == "chunk" else NO_TAG)

    def pick_label(self, layer: str) -> None:
        corpus, described = self._target().corpus, tag_descriptions(layer)
        labels = commonest_labels(corpus, layer) or list(described)
        LabelPicker(
            self.view,
            {label: described.get(label, "") for label in labels},
            self.numbered_labels() if layer == self.layer else [],
            partial(self._label, layer),
            "No chunk" if layer == "chunk" else "",
        ).pop_up()

    def label_everywhere(self) -> None:
        corpus, _, _, start, stop = self._target()
        EverywhereDialog(
            self.studio,
            corpus,
            labelling.quoted_words(corpus, start, stop),
            lambda match_case: occurrences(corpus, start, stop, match_case=match_case),
            partial(self.apply, corpus.name),
            layer=self.layer,
            example=start,
        ).open()

    def select_chunk(self, step: int) -> None:
        """Select the chunk at the cursor or, with a `step` of 1 or -1, the next that way."""
        corpus, sentence, first, start, stop = self._target()
        if not step:
            self.view.select(sentence, *self._chunk()[:2])
            return
        spans = sentence_spans(corpus[sentence].chunks or ())
        ahead = [s for s in spans if s.start + first >= stop]
        behind = [s for s in spans if s.stop + first <= start]
        spans, row = ahead if step > 0 else behind, (self.view.row_of(sentence) or 0) + step
        if not spans and 0 <= row < self.view.row_count():
            sentence = int(self.view.sentences[row])
            spans = sentence_spans(corpus[sentence].chunks or ()) or [Span(0, 1, "")]
        if spans:
            self.view.select(sentence, *spans[0 if step > 0 else -1][:2])

    def move_edges(self, start_by: int, stop_by: int) -> None:
        chunk = self._chunk()
        self._resize(chunk, chunk.start + start_by, chunk.stop + stop_by)

    def retype(self) -> None:
        corpus, _, _, start, stop = self._target()
        WordField(self.view, corpus.words.strings(start, stop), self._replace_words).pop_up()

    def join_words(self) -> None:
        """Join the selected words, or the only one and the next."""
        corpus, sentence, first, start, stop = self._target()
        stop = max(stop, start + 2)
        if stop > corpus.bounds(sentence)[1]:
            raise ChunkStudioError("There is no word after this one to join it to.")
        self.view.select(sentence, start - first, stop - first)
        self._replace_words(["".join(corpus.words.strings(start, stop))])

    def split_sentence(self) -> None:
        corpus, sentence, _, start, _ = self._target()
        self.apply(corpus.name, retyping.split_sentence(corpus, start))
        self.view.select(sentence + 1)

    def join_sentences(self) -> None:
        corpus, sentence, first, _, _ = self._target()
        self.apply(corpus.name, retyping.join_sentences(corpus, sentence))
        self.view.select(sentence - 1, first - corpus.bounds(sentence - 1)[0])

    def _label(self, layer: str, label: str | None) -> None:
        corpus, _, _, start, stop = self._target()
        edit = in_layer(
            corpus,
            layer,
            ALIAS_KINDS[layer],
            lambda each: labelling.label_stretches(
                each, layer, np.array([start]), stop - start, label
            ),
        )
        self.apply(corpus.name, edit)

    def _resize(self, chunk: Span, start: int, stop: int) -> None:
        corpus, sentence, first, _, _ = self._target()
        if 0 <= start < stop <= corpus.bounds(sentence)[1] - first:
            old, new = (
                range(first + chunk.start, first + chunk.stop),
                range(first + start, first + stop),
            )
            self.apply(corpus.name, labelling.resize_span(corpus, "chunk", old, new))
            self.view.select(sentence, start, stop)

    def _replace_words(self, words: list[str]) -> None:
        corpus, sentence, first, start, stop = self._target()
        self.apply(corpus.name, retyping.replace_words(corpus, start, stop, words))
        self.view.select(sentence, start - first, start - first + max(len(words), 1))

    def _chunk(self) -> Span:
        """The first chunk that the selection touches."""
        corpus, sentence, first, start, stop = self._target()
        for span in sentence_spans(corpus[sentence].chunks or ()):
            if span.stop > start - first and span.start < stop - first:
                return span
        raise ChunkStudioError("The selected words are in no chunk.")

    def _target(self) -> _Target:
        shown, selection = self.view.corpus, self.view.selection
        if shown is None or selection is None or not self.view.isVisible():
            raise ChunkStudioError("Select a word first, with a click or an arrow key.")
        corpus, sentence = self.studio.project.corpora.get(shown.name), selection.sentence
        if (
            corpus is None
            or sentence >= len(corpus)
            or corpus[sentence].words != shown[sentence].words
        ):
            raise ChunkStudioError(f"{shown.name} has changed since this sentence was shown.")
        # Nothing is edited out of sight.
        self.view.reveal_selection()
        first = corpus.bounds(sentence)[0]
        return _Target(corpus, sentence, first, first + selection.start, first + selection.stop)
