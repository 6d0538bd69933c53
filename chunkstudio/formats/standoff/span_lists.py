"""What brat, PubTator and WebAnno share: files of lines, which list the spans of their texts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from chunkstudio.base.errors import InputError
from chunkstudio.corpus.spans import OUTSIDE
from chunkstudio.formats.export import Export
from chunkstudio.formats.layer_names import lost_names
from chunkstudio.formats.standoff.annotated_text import AnnotatedText, Mark
from chunkstudio.formats.standoff.record_tokens import RecordTokens
from chunkstudio.formats.standoff.revisions import Revision
from chunkstudio.formats.standoff.span_groups import main_group, span_groups

Text = AnnotatedText | InputError


def starts_of(pieces: Sequence[str]) -> list[int]:
    """Where each piece starts, when one character stands between them."""
    return list(accumulate((len(piece) + 1 for piece in pieces), initial=0))[:-1]


def unlabelled_if_bare(texts: Sequence[Text]) -> list[Text]:
    """Where no text has a span, nobody has begun. Elsewhere a text may truly have none."""
    sound = [text for text in texts if isinstance(text, AnnotatedText)]
    if any(marks for text in sound for marks in text.spans.values()):
        return list(texts)
    return [replace(x, spans={}) if isinstance(x, AnnotatedText) else x for x in texts]


def held_layers(export: Export) -> list[str]:
    """The main spans. Without any, a new file would say that nothing is labelled."""
    names = main_group(export)
    has_spans = any(export.corpus.column(x).where(OUTSIDE.__ne__).any() for x in names)
    return names if has_spans or export.splices else []


def sole_marks(text: AnnotatedText) -> Sequence[Mark] | None:
    """Those of a text's one group, or None if it is unlabelled."""
    return next(iter(text.spans.values()), None)


def revised_marks(revision: Revision) -> Sequence[Mark] | None:
    """The same after the edits, which may have put another layer in the place of the file's."""
    if not revision.spans:
        return sole_marks(revision.text)
    return next((marks for marks in revision.spans.values() if marks is not None), None)


def name_losses(export: Export) -> Iterator[str]:
    yield from lost_names(layers[0].name for layers in span_groups(export).values())


def unlabelled_losses(export: Export) -> Iterator[str]:
    """For a corpus's own file that keeps its unlabelled texts, and cannot say that they are."""
    corpus = export.corpus
    records = RecordTokens(corpus).records[corpus.offsets[:-1]]
    for layer in corpus.all_layers:
        if count := int((~np.isin(records, records[layer.labelled])).sum()):
            yield (
                f"that some sentences are unlabelled in {layer.name} ({count:,}), "
                "which will seem to have no annotations"
            )
