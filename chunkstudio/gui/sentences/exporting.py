"""Saves a sentence, with every version that is stacked on it, as a figure."""

from collections.abc import Sequence
from functools import partial

from chunkstudio.figures.render.sentence import export_sentences
from chunkstudio.gui.sentences.tiers import Tier
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.file_dialogs import ask_save_path


def export_sentence(studio: Studio, tiers: Sequence[Tier], sentence: int) -> None:
    suggested = f"sentence-{sentence + 1}.pdf"
    path = ask_save_path(studio.window, "Export sentence", suggested, "Figures (*.pdf *.svg *.png)")
    if path is not None:
        versions = [(tier.title, tier.corpus[sentence]) for tier in tiers]
        studio.write_file(path, partial(export_sentences, versions, path))
