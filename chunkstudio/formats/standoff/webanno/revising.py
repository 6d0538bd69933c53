"""What the revisions of a WebAnno file's sentences come to for its annotations."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple, cast

from chunkstudio.corpus.layer import NO_TAG
from chunkstudio.formats.standoff.revisions import Revision
from chunkstudio.formats.standoff.webanno.edits import Editor, rows_under
from chunkstudio.formats.standoff.webanno.layers import Feature
from chunkstudio.formats.standoff.webanno.model import Annotation, TsvFile, TsvRow, TsvSentence
from chunkstudio.formats.standoff.webanno.texts import label_of, words_of


class _Piece(NamedTuple):
    """What an annotation is in one sentence. With no rows it is no longer there."""

    label: str
    rows: list[TsvRow]


def apply(
    editor: Editor, file: TsvFile, revisions: Sequence[Revision], features: Mapping[str, Feature]
) -> None:
    """There is a revision for each sentence that could be read. The others go."""
    sound = [sentence for sentence in file.sentences if not sentence.fault]
    gone = [sentence for sentence in file.sentences if sentence.fault]
    changed: dict[tuple[Annotation, Feature], dict[TsvSentence, _Piece]] = {}
    for sentence, revision in zip(sound, revisions, strict=True):
        if revision.is_gone:
            gone.append(sentence)
            continue
        for key, tags in revision.tags.items():
            old = revision.text.tags.get(key) or [NO_TAG] * len(tags)
            for word, before, tag in zip(words_of(sentence), old, tags, strict=True):
                if tag != before:
                    editor.tag(word, features[key], tag)
        for key in revision.spans:
            feature = features[key]
            for own, piece in _changed_pieces(sentence, revision, key):
                if own:
                    changed.setdefault((own, feature), {})[sentence] = piece
                else:
                    _label(editor, editor.add(editor.layer(feature), piece.rows), feature, piece)
    homes = {row: sentence for sentence in sound for row in sentence.rows}
    for (annotation, feature), pieces in changed.items():
        _reshape(editor, annotation, feature, pieces, homes)
    editor.delete(gone)


def _changed_pieces(
    sentence: TsvSentence, revision: Revision, group: str
) -> Iterator[tuple[Annotation | None, _Piece]]:
    """Each with its annotation, unless it is new."""
    old = {mark.key: mark for mark in revision.text.spans.get(group, ())}
    shift = len(revision.text.text) - len(sentence.text)
    for mark in revision.removed(group):
        yield cast("Annotation", mark.key), _Piece(mark.label, [])
    for mark in revision.spans[group] or ():
        if mark != old.get(mark.key):
            rows = rows_under(sentence, mark.start - shift, mark.stop - shift)
            yield cast("Annotation | None", mark.key), _Piece(mark.label, rows)


def _reshape(
    editor: Editor,
    annotation: Annotation,
    feature: Feature,
    changed: Mapping[TsvSentence, _Piece],
    homes: Mapping[TsvRow, TsvSentence],
) -> None:
    """Pieces that no longer touch or agree become annotations of their own."""
    old_label = label_of(annotation, feature)
    runs: list[_Piece] = []
    is_open = False
    for sentence, rows in groupby(annotation.rows, homes.__getitem__):
        piece = changed.get(sentence, _Piece(old_label, list(rows)))
        opens_sentence = piece.rows[:1] == sentence.tokens[:1]
        if is_open and opens_sentence and piece.label == runs[-1].label:
            runs[-1].rows.extend(piece.rows)
        elif piece.rows:
            runs.append(piece)
        is_open = piece.rows[-1:] == sentence.tokens[-1:]
    heir, *others = sorted(runs, key=lambda x: x.label != old_label) or [_Piece(old_label, [])]
    for piece in others:
        _label(editor, editor.add(annotation.layer, piece.rows, annotation), feature, piece)
    editor.move(annotation, heir.rows)
    if heir.label != old_label:
        _label(editor, annotation, feature, heir)


def _label(editor: Editor, annotation: Annotation, feature: Feature, piece: _Piece) -> None:
    """A span with no value is read with its layer's name as its label."""
    is_bare = piece.label == annotation.layer.short_name
    editor.label(annotation, feature, None if is_bare else piece.label)
