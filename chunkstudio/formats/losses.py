"""What a written file lacks of a corpus. Each loss is worded to follow "This loses"."""

from collections.abc import Iterator, Sequence

import numpy as np

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.document import NO_DOCUMENT
from chunkstudio.corpus.layer import CHUNK, Kind, Layer, layer_title
from chunkstudio.corpus.schemes import touching_chunks
from chunkstudio.corpus.spans import ill_formed
from chunkstudio.formats.export import Export


def unlabelled_loss(layers: Sequence[Layer], sentences: int) -> str:
    names = " or ".join(layer_title(layer.name) for layer in layers)
    return f"the sentences that are unlabelled in {names} ({sentences:,}), which are left out"


def layer_losses(corpus: Corpus, written: Corpus) -> Iterator[str]:
    for layer in corpus.all_layers:
        title = layer_title(layer.name)
        if layer.name in written.layers:
            continue
        if layer.labelled.any():
            yield f"the {title} {'tags' if layer.kind is Kind.TAGS else 'labels'}"
        else:
            yield f"the {title} layer, in which no sentence is labelled"


def spelling_losses(export: Export) -> Iterator[str]:
    offsets = export.corpus.offsets
    for layer in export.layers:
        if layer.respelling is None:
            continue
        labels = export.corpus.column(layer.name)
        spans = "chunks" if layer.name == CHUNK else f"{layer.name} spans"
        if strays := int(ill_formed(labels, offsets).sum()):
            yield f"stray I- labels ({strays:,}), which will open {spans}"
        if layer.respelling == "io" and (touching := len(touching_chunks(labels, offsets))):
            yield f"boundaries between neighbouring {spans} of one type ({touching:,})"


def annotation_losses(corpus: Corpus, *, keeps_documents: bool = False) -> Iterator[str]:
    """Documents, notes and flags, which only a project holds."""
    places = np.unique(corpus.info.documents)
    documents = [corpus.documents[place] for place in places[places != NO_DOCUMENT].tolist()]
    if documents and not keeps_documents:
        parts = {
            "metadata": any(each.metadata for each in documents),
            "original text and offsets": any(each.text for each in documents),
        }
        held = ", ".join(part for part, is_held in parts.items() if is_held)
        if len(documents) > 1:
            yield f"the division into {len(documents):,} documents" + f", and their {held}" * bool(
                held
            )
        elif held:
            yield f"the document's {held}"
    if notes := int(corpus.info.notes.where(bool).sum()):
        yield f"the notes on sentences ({notes:,})"
    if flags := int(corpus.info.flags.sum()):
        yield f"the flags on sentences ({flags:,})"


def source_losses(corpus: Corpus) -> list[str]:
    """What a file lacks if it is written afresh, and not into the lines of the original."""
    extras = corpus.source.extras if corpus.source else ()
    return [f"{extra} of the original file" for extra in extras]
