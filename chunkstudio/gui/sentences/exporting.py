"""Saves a sentence, with every version that is stacked on it, as a figure."""

from collections.abc import Iterator, Sequence
from functools import partial

from chunkstudio.corpus.corpus import Sentence
from chunkstudio.corpus.label_set import LabelSet
from chunkstudio.corpus.layer import Kind
from chunkstudio.figures.render.sentence import export_sentences
from chunkstudio.gui.sentences.tiers import Tier, Version, align
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.file_dialogs import ask_save_path


def export_sentence(studio: Studio, tiers: Sequence[Tier], sentence: int) -> None:
    suggested = f"sentence-{sentence + 1}.pdf"
    path = ask_save_path(studio.window, "Export sentence", suggested, "Figures (*.pdf *.svg *.png)")
    if path is not None:
        rows = [row for version in align(tiers, sentence) for row in _figure_rows(version)]
        versions = [(title, shown) for title, shown, _ in rows]
        label_sets = [label_set for *_, label_set in rows]
        studio.write_file(path, partial(export_sentences, versions, path, label_sets=label_sets))


def _figure_rows(version: Version) -> Iterator[tuple[str, Sentence, LabelSet]]:
    """A figure draws a `Sentence`'s POS as text and its chunks as bands, whatever they are."""
    words, rows = version.words.strings(), list(filter(None, (version.main, *version.stacked)))
    pos = None if version.pos is None else version.pos.labels.strings()
    if version.stacked:
        # A name stands beside the top of its tier, so each named row must be a tier.
        rows, pos = list(filter(None, (version.pos, *rows))), None
        yield "", Sentence(words), LabelSet()
    elif not rows:
        yield version.title, Sentence(words, pos), LabelSet()
    for row in rows:
        labels, is_tags = row.labels.strings(), row.kind is Kind.TAGS
        shown = Sentence(words, labels) if is_tags else Sentence(words, pos, labels)
        yield row.title, shown, row.label_set
