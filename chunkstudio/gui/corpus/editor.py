"""Turns keys and the mouse in a sentence view into edits of the project."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.label_set import KEYS
from chunkstudio.corpus.layer import POS, Kind, Layer
from chunkstudio.corpus.search import occurrences
from chunkstudio.corpus.spans import Span, sentence_spans
from chunkstudio.gui.actions import Command, make_action
from chunkstudio.gui.corpus.label_all_dialog import LabelAllDialog
from chunkstudio.gui.corpus.popups import LabelPicker
from chunkstudio.gui.corpus.target import NO_NEXT_WORD, NO_SELECTION, NO_SPAN, Target, target_of
from chunkstudio.gui.corpus.word_editor import WordEditor
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.project.editing import labelling
from chunkstudio.project.edits import Edit, Relabelling
from chunkstudio.tasks.editing.labelling import first_labels, offered_labels

DIGIT_HELP = (("1 to 9", "Give the selection the label that has this key"),)


class Editor(QObject):
    """Edits the layer of the view's first tier, in the project's corpus of that tier's name.

    The view's owner shows the new revision on `Studio.corpus_edited`, and adds `commands()` to its
    menu. A label goes to exactly the selected words, which stay selected.
    """

    # The layer, or its labels' keys, may have changed.
    digits_changed = Signal()
    # The user went over to this layer, which the view's owner may now show.
    layer_chosen = Signal(str)

    def __init__(self, view: SentenceView) -> None:
        super().__init__(view)
        self.view = view
        self.studio = view.studio
        # True while the project announces an edit of ours, as opposed to an undo or another's.
        self.is_editing = False
        self._chosen: str | None = None
        self._before_pos = ""
        self.words = WordEditor(view, self.apply)
        view.edges_draggable = True
        view.dragged_over.connect(self._pick_in_hand)
        view.double_clicked.connect(self._pick_under_pointer)
        view.selection_changed.connect(self._withdraw_refusals)
        view.span_resized.connect(lambda _, old, new: self._resize(old, new.start, new.stop))
        view.shown.connect(self.digits_changed)
        for key in KEYS:
            command = Command(f"Label {key}", partial(self.apply_key, key), key, focus=view)
            make_action(command, view).setAutoRepeat(False)

    def commands(self) -> list[Command]:
        return [*self.label_commands(), *self.span_commands(), *self.words.commands()]

    def label_commands(self) -> list[Command]:
        entries = (
            ("Label…", self.pick_label, "L"),
            ("Set the tag…", self.pick_tag, "T"),
            ("Clear the label", self.clear, "Del; Backspace"),
            ("Label all occurrences…", self.label_everywhere, "E"),
            ("Switch to POS tags, and back", self.switch_to_pos, "P"),
        )
        return [Command(text, run, keys, focus=self.view) for text, run, keys in entries]

    def span_commands(self) -> list[Command]:
        entries = (
            ("Select the whole span", partial(self.select_span, 0), "C"),
            ("Select the next span", partial(self.select_span, 1), "Ctrl+Right"),
            ("Select the previous span", partial(self.select_span, -1), "Ctrl+Left"),
            ("Grow the span's start", partial(self.move_edges, -1, 0), "[; Alt+Left"),
            ("Grow the span's end", partial(self.move_edges, 0, 1), "]; Alt+Right"),
            ("Shrink the span's start", partial(self.move_edges, 1, 0), "{; Alt+Shift+Right"),
            ("Shrink the span's end", partial(self.move_edges, 0, -1), "}; Alt+Shift+Left"),
        )
        return [Command(text, run, keys, focus=self.view) for text, run, keys in entries]

    @property
    def layer(self) -> Layer | None:
        """What the keys and the mouse label. Raw text has none until its first label."""
        shown, corpus = self.view.layer, self._corpus
        name = self._chosen or (shown.name if shown else "")
        return None if corpus is None else corpus.find_layer(name)

    @property
    def pos(self) -> Layer | None:
        return None if self._corpus is None else self._corpus.find_layer(POS)

    @property
    def _corpus(self) -> Corpus | None:
        shown = self.view.corpus
        return None if shown is None else self.studio.project.corpora.get(shown.name, shown)

    def set_layer(self, layer: str | None) -> None:
        """Edit another layer than the first tier's or, with None, that one again."""
        self._chosen = layer
        self.digits_changed.emit()

    def switch_to_pos(self) -> None:
        corpus, layer, pos = self._corpus, self.layer, self.pos
        if corpus is None or layer is None or pos is None:
            raise ChunkStudioError("There are no POS tags yet. Press T to give a word one.")
        if layer.name == pos.name:
            layer = corpus.find_layer(self._before_pos) or corpus.main_layer or pos
        else:
            self._before_pos, layer = layer.name, pos
        self.set_layer(layer.name)
        self.layer_chosen.emit(layer.name)

    @contextmanager
    def editing(self) -> Iterator[None]:
        self.is_editing = True
        try:
            yield
        finally:
            self.is_editing = False

    def apply(self, name: str, edit: Edit) -> None:
        with self.editing():
            self.studio.project.apply(name, edit)

    def apply_key(self, key: str) -> None:
        layer = self.layer
        if layer is None or (label := layer.label_set.with_key(key)) is None:
            raise ChunkStudioError(f"{key} has no label yet. Press L to type one.")
        self._label(layer.name, label.name)

    def clear(self) -> None:
        target_of(self.view)
        if (layer := self.layer) is not None:
            self._label(layer.name, None)

    @property
    def begins_spans(self) -> bool:
        """Whether L makes a new layer of spans, since the corpus has POS tags at most."""
        corpus, layer = self._corpus, self.layer
        return corpus is None or layer is None or corpus.all_layers == (self.pos,)

    def pick_label(self) -> None:
        self._pick(None if self.begins_spans else self.layer, Kind.SPANS)

    def pick_tag(self) -> None:
        """In the layer in hand if that holds tags, and otherwise a POS tag."""
        layer = self.layer
        self._pick(layer if layer and layer.kind is Kind.TAGS else self.pos, Kind.TAGS)

    def label_everywhere(self) -> None:
        corpus, _, _, start, stop = target_of(self.view)
        LabelAllDialog(
            self.studio,
            corpus,
            self.layer,
            labelling.quoted_words(corpus, start, stop),
            lambda match_case: occurrences(corpus, start, stop, match_case=match_case),
            partial(self.apply, corpus.name),
            start,
        ).open()

    def select_span(self, step: int) -> None:
        """Select the span at the cursor or, with a `step` of 1 or -1, the next that way."""
        corpus, sentence, first, start, stop = self._target()
        if not step:
            self.view.select(sentence, *self._span()[:2])
            return
        spans = self._spans(corpus, sentence)
        ahead = [s for s in spans if s.start + first >= stop]
        behind = [s for s in spans if s.stop + first <= start]
        spans, row = ahead if step > 0 else behind, (self.view.row_of(sentence) or 0) + step
        if not spans and 0 <= row < self.view.row_count():
            sentence = int(self.view.sentences[row])
            spans = self._spans(corpus, sentence) or [Span(0, 1, "")]
        if spans:
            self.view.select(sentence, *spans[0 if step > 0 else -1][:2])

    def move_edges(self, start_by: int, stop_by: int) -> None:
        span = self._span()
        self._resize(span, span.start + start_by, span.stop + stop_by)

    def _target(self) -> Target:
        """With `_relabel`, this lets a subclass edit labels that are not yet the project's."""
        return target_of(self.view)

    def _relabel(self, corpus: Corpus, edit: Relabelling) -> None:
        self.apply(corpus.name, edit)

    def _withdraw_refusals(self) -> None:
        for refusal in (NO_SELECTION, NO_SPAN, NO_NEXT_WORD):
            self.studio.resolved.emit(refusal)

    def _pick_in_hand(self) -> None:
        self._pick(self.layer, Kind.SPANS)

    def _pick_under_pointer(self) -> None:
        pressed = target_of(self.view).corpus.find_layer(self.view.pressed_layer or "")
        self._pick(pressed or self.layer, Kind.SPANS)

    def _pick(self, layer: Layer | None, kind: Kind) -> None:
        """With no layer, the label that is picked begins one of this `kind`."""
        target_of(self.view)
        kind = kind if layer is None else layer.kind
        pick = partial(self._label, layer.name) if layer else partial(self._begin_layer, kind)
        nothing = "No label" if layer is not None and kind is Kind.SPANS else ""
        name = layer.name if layer else f"a new layer of {kind}"
        LabelPicker(self.view, name, offered_labels(layer, kind), pick, nothing).pop_up()

    def _label(self, layer: str, label: str | None) -> None:
        corpus, _, _, start, stop = self._target()
        edit = labelling.label_stretches(corpus, layer, np.array([start]), stop - start, label)
        self._relabel(corpus, edit)

    def _begin_layer(self, kind: Kind, label: str | None) -> None:
        corpus, _, _, start, stop = target_of(self.view)
        self.apply(corpus.name, first_labels(corpus, kind, np.array([start]), stop - start, label))

    def _resize(self, span: Span, start: int, stop: int) -> None:
        corpus, sentence, first, _, _ = self._target()
        layer = self._span_layer(corpus)
        if layer is not None and 0 <= start < stop <= corpus.bounds(sentence)[1] - first:
            old = range(first + span.start, first + span.stop)
            new = range(first + start, first + stop)
            self._relabel(corpus, labelling.resize_span(corpus, layer.name, old, new))
            self.view.select(sentence, start, stop)

    def _span_layer(self, corpus: Corpus) -> Layer | None:
        """The layer of spans that is on screen."""
        shown = self.view.layer
        return corpus.find_layer(shown.name) if shown and shown.kind is Kind.SPANS else None

    def _spans(self, corpus: Corpus, sentence: int) -> list[Span]:
        layer = self._span_layer(corpus)
        return sentence_spans(layer.column.strings(*corpus.bounds(sentence))) if layer else []

    def _span(self) -> Span:
        """The first span that the selection touches."""
        corpus, sentence, first, start, stop = self._target()
        for span in self._spans(corpus, sentence):
            if span.stop > start - first and span.start < stop - first:
                return span
        raise ChunkStudioError(NO_SPAN)
