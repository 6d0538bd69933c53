"""Giving one label to everything that was found, after seeing what would change."""

from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Integers, Ints, Mask
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind, Layer
from chunkstudio.corpus.search import Matches, Query
from chunkstudio.corpus.spans import OUTSIDE, find_spans
from chunkstudio.project.editing import labelling
from chunkstudio.project.editing.relabelling import Effect
from chunkstudio.project.edits import Edit, LayerChange, Relabelling
from chunkstudio.scoring.agreement import Differences
from chunkstudio.tasks.editing.labelling import first_labels


@dataclass(frozen=True)
class LabelAll:
    """What to do with the matches, which `what` names. A `label` of None clears them."""

    what: str
    # With no layer, the labels begin one of spans.
    layer: str | None
    label: str | None
    # Change the type of each span that a match touches, and move no boundary.
    whole_spans: bool = False
    spare_checked: bool = True
    # Spare a match that begins or ends within a span.
    spare_parts: bool = False
    # Tokens that the user has taken out. Whatever starts at one is spared.
    left_out: frozenset[int] = frozenset()
    # The first token of the occurrence that the user is on. Being checked does not spare it.
    example: int | None = None


@dataclass(frozen=True, eq=False)
class Preview:
    """`starts` and `stops` are those of every occurrence, or with `whole_spans` every span."""

    edit: Edit | None
    result: Corpus
    layer: str | None
    starts: Integers
    stops: Integers
    # The tokens of those that are not spared.
    chosen: Mask
    changing: int
    spared_as_checked: int
    # Those with a change, or with something left out that may be taken in again.
    sentences: Ints


def means_whole_spans(corpus: Corpus, query: Query, matches: Matches, layer: Layer) -> bool:
    """Whether the search was for spans, as ``label:ORG`` is, though it finds them word by word."""
    if layer.kind is not Kind.SPANS or layer.name not in query.layers_named(corpus):
        return False
    return not layer.column.take(matches.mask(corpus.token_count)).where(OUTSIDE.__eq__).any()


def preview_label_all(corpus: Corpus, matches: Matches, request: LabelAll) -> Preview:
    layer = None if request.layer is None else corpus.layer(request.layer)
    has_spans = layer is not None and layer.kind is Kind.SPANS
    whole_spans = has_spans and request.whole_spans
    starts, stops = matches.starts, matches.starts + matches.length
    if layer is not None and whole_spans:
        spans = find_spans(layer.column, corpus.offsets)
        touched = _holding(matches.mask(corpus.token_count), spans.starts, spans.stops)
        starts, stops = spans.starts[touched], spans.stops[touched]
    left_out = np.isin(starts, list(request.left_out))
    checked, taken = np.zeros_like(left_out), ~left_out
    if layer is not None and request.spare_checked:
        checked = labelling.in_checked_sentences(corpus, layer.name, starts)
        if request.example is not None:
            checked &= (starts > request.example) | (stops <= request.example)
    if layer is not None and has_spans and request.spare_parts and not whole_spans:
        taken &= ~labelling.cutting_spans(corpus, layer.name, starts, matches.length)
    taken &= ~checked
    chosen = Differences(starts[taken], stops[taken]).mask(corpus.token_count)

    edit: Edit | None = None
    if taken.any() and layer is not None and whole_spans:
        edit = labelling.retype_spans(corpus, layer.name, chosen, request.label, request.what)
    elif taken.any():
        how = (starts[taken], matches.length, request.label, request.what, Effect.FILLS)
        if layer is None:
            edit = first_labels(corpus, Kind.SPANS, *how)
        else:
            edit = labelling.label_stretches(corpus, layer.name, *how)

    name, changed = request.layer, np.zeros(corpus.token_count, dtype=bool)
    if isinstance(edit, LayerChange) and edit.new is not None:
        name, changed = edit.new.name, chosen.copy()
    elif isinstance(edit, Relabelling):
        changed[edit.tokens] = True
    # The token after a stretch changes too, if the stretch cuts its span.
    reach = stops + (has_spans and not whole_spans) * ~np.isin(stops, corpus.offsets)
    changing = int(_holding(changed, starts[taken], reach[taken]).sum())
    changed[starts[left_out]] = True
    return Preview(
        edit=edit if changing else None,
        result=edit.apply(corpus) if edit is not None and changing else corpus,
        layer=name,
        starts=starts,
        stops=stops,
        chosen=chosen,
        changing=changing,
        spared_as_checked=int(checked.sum()),
        sentences=corpus.sentences_with(changed),
    )


def _holding(tokens: Mask, starts: Integers, stops: Integers) -> Mask:
    """Which stretches have a marked token."""
    marked = np.flatnonzero(tokens)
    return np.asarray(marked.searchsorted(stops) > marked.searchsorted(starts))
