"""The commands that work on the current corpus as a whole."""

from collections.abc import Callable
from functools import partial

from chunkstudio.gui.actions import Command
from chunkstudio.gui.corpus.editor import Editor
from chunkstudio.gui.corpus.split_dialog import SplitDialog
from chunkstudio.gui.corpus.word_list_dialog import open_word_lists
from chunkstudio.gui.transfer.exporting import export_corpus
from chunkstudio.gui.wording import noun_of
from chunkstudio.project.editing.labelling import repair

# Is given the names of a corpus, of its copy that a model has labelled, and of the layer.
OfferComparison = Callable[[str, str, str], object]


def commands(editor: Editor, offer_comparison: OfferComparison) -> list[Command]:
    studio, prelabel = editor.studio, partial(_prelabel, editor, offer_comparison)
    return [
        Command(
            "Repair", partial(_repair, editor), icon="auto-fix", tip="Turn each stray I- into B-"
        ),
        Command("Pre-label…", prelabel, icon="robot-outline", tip="Label by a model"),
        Command("Word lists…", partial(open_word_lists, studio), icon="format-list-bulleted"),
        Command(
            "Split or sample…",
            lambda: SplitDialog(studio, studio.required_corpus()).open(),
            icon="call-split",
        ),
        Command("Export…", lambda: export_corpus(studio, studio.required_corpus()), icon="export"),
    ]


def _repair(editor: Editor) -> None:
    corpus, layer = editor.studio.required_corpus(), editor.studio.required_layer()
    edit = repair(corpus, layer.name)
    editor.apply(corpus.name, edit)
    done = (
        f"Stray I- labels turned into B-: {len(edit.tokens):,}. The {noun_of(layer)}s are the same."
    )
    editor.studio.inform("No label is ill-formed." if edit.is_empty else done)


def _prelabel(editor: Editor, offer_comparison: OfferComparison) -> None:
    # The dialog brings in the models, which browsing has no need of.
    from chunkstudio.gui.corpus.prelabel_dialog import PrelabelDialog

    corpus = editor.studio.required_corpus()
    PrelabelDialog(editor, corpus, partial(offer_comparison, corpus.name)).open()
