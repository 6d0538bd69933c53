"""From format 1, whose corpora had words, ``pos`` and ``chunks``, and nothing for a sentence.

Every sentence becomes `given`, which is how that release treated it. The history is rewritten
without replaying it on the tokens: following the sentences' ids and lengths is enough.
"""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from chunkstudio.base.arrays import Ints
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus, offsets_from_lengths
from chunkstudio.corpus.label_set import LabelSet
from chunkstudio.corpus.layer import ALIAS_KINDS, CHUNK, POS, Layer, Status
from chunkstudio.corpus.source import Source
from chunkstudio.project.edits import Edit, LayerChange, LayerPart, Relabelling, Splice
from chunkstudio.project.store import history
from chunkstudio.project.store.database import DamageError
from chunkstudio.project.store.edit_parts import encode_edit, unzipped
from chunkstudio.project.store.pages import read_parts, write_revision
from chunkstudio.project.store.parts import Parts, column_from_parts, integers, under
from chunkstudio.project.store.records import RecordChange

_LAYER_PARTS = {POS: "pos", CHUNK: "chunks"}


def from_format_1(connection: sqlite3.Connection) -> None:
    done = history.steps_done(connection)
    for (corpus_id,) in connection.execute("SELECT id FROM corpora").fetchall():
        corpus = _corpus(read_parts(connection, corpus_id))
        query = "SELECT step FROM history WHERE corpus = ? AND edit IS NOT NULL ORDER BY step"
        steps = [step for (step,) in connection.execute(query, (corpus_id,))]
        past, future = [n for n in steps if n <= done], [n for n in steps if n > done]
        label_sets = _label_sets(corpus, (_stored(connection, step) for step in steps))
        next_id = corpus.info.next_id
        # Both walks start from the stored revision, whose sentences are numbered from 1.
        for walk, backwards in ((past[::-1], True), (future, False)):
            outline = _Outline(corpus, label_sets, next_id)
            for step in walk:
                parts = _stored(connection, step)
                edit = outline.follow(parts, backwards=backwards)
                record = RecordChange(*json.loads(parts["record"])) if "record" in parts else None
                update = "UPDATE history SET edit = ? WHERE step = ?"
                connection.execute(update, (encode_edit(edit, record), step))
            next_id = outline.next_id
        layers = (replace(each, label_set=label_sets[each.name]) for each in corpus.all_layers)
        info = replace(corpus.info, next_id=next_id)
        connection.execute("DELETE FROM pages WHERE corpus = ?", (corpus_id,))
        write_revision(
            connection, corpus_id, None, replace(corpus, info=info, all_layers=tuple(layers))
        )


class _Outline:
    """Enough of a revision to put its edits in the new form."""

    def __init__(self, corpus: Corpus, label_sets: dict[str, LabelSet], next_id: int) -> None:
        self.next_id = next_id
        self._ids, self._tokens, self._layers = corpus.info.ids, corpus.token_count, corpus.layers
        self._label_sets = label_sets
        self._has_origins = corpus.origins is not None

    def follow(self, parts: Parts, *, backwards: bool) -> Edit:
        """Move across a step, and give its edit in the direction in which it was made."""
        here, there = ("new", "old") if backwards else ("old", "new")
        if "first" in parts:
            sides = (_corpus(under(f"{side}.", parts)) for side in (here, there))
            edit: Edit = self._splice(int(parts["first"]), *sides)
        else:
            layer, tokens = json.loads(parts["layer"]), integers(parts["tokens"])
            edit = self._relabelling(layer, tokens, _column(parts, here), _column(parts, there))
        return edit.inverse() if backwards else edit

    def _splice(self, first: int, old: Corpus, new: Corpus) -> Splice:
        old_ids = self._ids[first : first + len(old)]
        if len(old_ids) != len(old):
            raise DamageError
        fresh = np.arange(self.next_id, self.next_id + len(new) - len(old), dtype=np.int32)
        new_ids = np.concatenate([old_ids[: len(new)], fresh])
        self.next_id += len(fresh)
        self._ids = np.concatenate([self._ids[:first], new_ids, self._ids[first + len(old) :]])
        self._tokens += new.token_count - old.token_count
        return Splice("", first, self._passage(old, old_ids), self._passage(new, new_ids))

    def _passage(self, sentences: Corpus, ids: Ints) -> Corpus:
        return replace(
            sentences,
            info=replace(sentences.info, ids=ids, next_id=self.next_id),
            all_layers=tuple(replace(each, label_set=LabelSet()) for each in sentences.all_layers),
            origins=sentences.origins if self._has_origins else None,
        )

    def _relabelling(self, name: str, tokens: Ints, old: Column | None, new: Column | None) -> Edit:
        """A side with no labels stood for a corpus without the layer."""
        none = np.empty(0, dtype=np.int32)
        if old is not None and new is not None:
            was, now = (LayerPart(side, Status.GIVEN.for_each(0), None) for side in (old, new))
            return Relabelling("", name, tokens, none, was, now)
        if (labels := new if old is None else old) is None:
            raise DamageError
        blank = Layer.unlabelled(name, ALIAS_KINDS[name], self._tokens, len(self._ids))
        layer = replace(
            blank,
            column=blank.column.with_strings(tokens, labels.strings()),
            statuses=Status.GIVEN.for_each(len(self._ids)),
            label_set=self._label_sets[name],
        )
        others = [each for each in self._layers if each != name]
        with_it = [each for each in _LAYER_PARTS if each == name or each in others]
        self._layers = with_it if old is None else others
        addition = LayerChange("", with_it.index(name), None, layer)
        return addition if old is None else addition.inverse()


def _label_sets(corpus: Corpus, steps: Iterator[Parts]) -> dict[str, LabelSet]:
    """The labels in use, and then any that undo or redo may bring back."""
    sets = dict.fromkeys(_LAYER_PARTS, LabelSet())
    sets |= {layer.name: layer.label_set for layer in corpus.all_layers}
    for parts in steps:
        for name, part in _LAYER_PARTS.items():
            is_relabelled = "layer" in parts and json.loads(parts["layer"]) == name
            columns = ("old", "new") if is_relabelled else (f"old.{part}", f"new.{part}")
            for column in (_column(parts, each) for each in columns):
                labels = () if column is None else column.vocabulary
                sets[name] = sets[name].including(
                    filter(None, map(ALIAS_KINDS[name].label_name, labels))
                )
    return sets


def _stored(connection: sqlite3.Connection, step: int) -> Parts:
    (content,) = connection.execute("SELECT edit FROM history WHERE step = ?", (step,)).fetchone()
    return unzipped(content)


def _corpus(parts: Parts) -> Corpus:
    offsets = offsets_from_lengths(integers(parts["lengths"]))
    corpus = Corpus.of(column_from_parts(parts, "words"), offsets)
    for name, part in _LAYER_PARTS.items():
        if (column := _column(parts, part)) is not None:
            corpus = corpus.with_column(name, column)
    if "source" in parts:
        file_format, options, extras, path = json.loads(parts["source"])
        source = Source(file_format, parts["source.content"], options, tuple(extras), path)
        corpus = replace(corpus, source=source)
    return replace(corpus, origins=integers(parts["origins"]) if "origins" in parts else None)


def _column(parts: Parts, name: str) -> Column | None:
    is_absent = name not in parts and f"{name}.vocabulary" not in parts
    return None if is_absent else column_from_parts(parts, name)
