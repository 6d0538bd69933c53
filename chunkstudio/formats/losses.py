"""What a written file lacks of a corpus. Each loss is worded to follow "This loses"."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import numpy as np

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.document import NO_DOCUMENT
from chunkstudio.corpus.layer import CHUNK, Kind, Layer, layer_title
from chunkstudio.corpus.schemes import touching_spans
from chunkstudio.corpus.spans import ill_formed
from chunkstudio.formats.export import Export
from chunkstudio.formats.format import Aspect

_TREEBANK_QUOTES = ("``", "''")


def is_respelled(word: str, original: str) -> bool:
    """Whether a word differs from the text at its place, by more than the reading of a quote."""
    return word != original and not (original == '"' and word in _TREEBANK_QUOTES)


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


def spelling_losses(export: Export, holds: Collection[Aspect]) -> Iterator[str]:
    offsets, has_schemes = export.corpus.offsets, Aspect.TOKEN_LABELS in holds
    for layer in export.layers:
        if layer.kind is Kind.TAGS or (has_schemes and layer.respelling is None):
            continue
        labels = export.corpus.column(layer.name)
        spans = "chunks" if layer.name == CHUNK else f"{layer.name} spans"
        if strays := int(ill_formed(labels, offsets).sum()):
            yield f"stray I- labels ({strays:,}), which will open {spans}"
        is_io = has_schemes and layer.respelling == "io"
        if is_io and (touching := len(touching_spans(labels, offsets))):
            yield f"boundaries between neighbouring {spans} of one type ({touching:,})"


def document_losses(corpus: Corpus, holds: Collection[Aspect]) -> Iterator[str]:
    places = np.unique(corpus.info.documents)
    documents = {at: corpus.documents[at] for at in places[places != NO_DOCUMENT].tolist()}
    # Reading gives these to documents that have no id.
    file_name = Path(corpus.source.path).name if corpus.source else ""
    has_ids = any(each.id not in (str(at + 1), file_name) for at, each in documents.items())
    parts = {
        "ids" if len(documents) > 1 else "id": has_ids and Aspect.DOCUMENT_IDS not in holds,
        "metadata": any(x.metadata for x in documents.values()) and Aspect.METADATA not in holds,
        "original text and offsets": any(x.text for x in documents.values())
        and Aspect.TEXT not in holds,
    }
    lost = ", ".join(part for part, is_lost in parts.items() if is_lost)
    if len(documents) > 1 and Aspect.DOCUMENTS not in holds:
        yield f"the division into {len(documents):,} documents" + f", and their {lost}" * bool(lost)
    elif lost:
        yield f"the documents' {lost}" if len(documents) > 1 else f"the document's {lost}"
    if corpus.extents is not None and Aspect.TEXT not in holds:
        is_one_letter = corpus.extents[:, 1] - corpus.extents[:, 0] == 1
        if quotes := int((corpus.words.where(_TREEBANK_QUOTES.__contains__) & is_one_letter).sum()):
            yield f"the straight quotes ({quotes:,}), which become `` and ''"


def annotation_losses(corpus: Corpus) -> Iterator[str]:
    """Notes and flags, which only a project holds."""
    if notes := int(corpus.info.notes.where(bool).sum()):
        yield f"the notes on sentences ({notes:,})"
    if flags := int(corpus.info.flags.sum()):
        yield f"the flags on sentences ({flags:,})"


def source_losses(corpus: Corpus) -> list[str]:
    """What a file lacks if it is written afresh, and not into the lines of the original."""
    extras = corpus.source.extras if corpus.source else ()
    return [f"{extra} of the original file" for extra in extras]
