"""A corpus as WebAnno TSV 3: edits of its own file, or of a new one that has the tokens alone."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, pairwise

from chunkstudio.corpus.layer import NO_TAG, Kind
from chunkstudio.formats.export import Export
from chunkstudio.formats.format import Aspect
from chunkstudio.formats.layer_names import USUAL_KINDS
from chunkstudio.formats.line_ends import joined_lines
from chunkstudio.formats.options import UTF16
from chunkstudio.formats.sources import paired, source_layers
from chunkstudio.formats.standoff.annotated_text import AnnotatedText, Mark
from chunkstudio.formats.standoff.offsets import Offsets
from chunkstudio.formats.standoff.passages import passages
from chunkstudio.formats.standoff.revisions import Revision, revisions
from chunkstudio.formats.standoff.span_groups import span_groups
from chunkstudio.formats.standoff.span_lists import unlabelled_losses
from chunkstudio.formats.standoff.text_losses import text_losses
from chunkstudio.formats.standoff.webanno.edits import Editor
from chunkstudio.formats.standoff.webanno.layers import (
    FEATURES,
    Feature,
    new_feature,
    recorded_features,
)
from chunkstudio.formats.standoff.webanno.model import (
    TEXT_PREFIX,
    escaped_text,
)
from chunkstudio.formats.standoff.webanno.parsing import OPENING, parse
from chunkstudio.formats.standoff.webanno.revising import apply
from chunkstudio.formats.standoff.webanno.texts import texts_of

HOLDS = frozenset({Aspect.WORD_BREAKS, Aspect.SENTENCE_BREAKS, Aspect.TAGS, Aspect.TEXT})


_LINK_DECLARATION = re.compile(r"#T_RL=|\|ROLE_")
_BREAKS_ROW = re.compile(r"[\t\r\n]|^\s*$")


def write(export: Export) -> str:
    editor, original = _edited(export)
    editor.finish()
    return joined_lines(editor.lines(), original)


def held_layers(export: Export) -> list[str]:
    """A new file with no annotation at all says that nothing is labelled."""
    layers = export.corpus.all_layers
    has_labels = any(x.column.where(x.kind.blank.__ne__).any() for x in layers)
    return export.corpus.layers if has_labels or export.splices else []


def losses(export: Export) -> list[str]:
    lost = [*_name_losses(export)]
    if not export.splices:
        return lost + ["the spacing around sentences in the original text"] * _respaces(export)
    edits = text_losses(export, HOLDS, whole_documents=False)
    return [*edits, *unlabelled_losses(export), *lost, *_link_losses(export)]


def _link_losses(export: Export) -> Iterator[str]:
    if _LINK_DECLARATION.search(export.own_file.raw_text):
        for kind, number in _edited(export)[0].finish().items():
            yield f"the {kind} of deleted annotations ({number:,})"


def _respaces(export: Export) -> bool:
    """The file has what is within sentences alone, and is read with line ends between them."""
    if not (texts := [document.text for document in export.corpus.documents if document.text]):
        return False
    pieces = ("\n" * (len(gap) or 1) + change.text.text for gap, change in _new_sentences(export))
    return texts != ["".join(pieces)[1:]]


def _edited(export: Export) -> tuple[Editor, str]:
    """An editor that has been given every change, and the text that it began with."""
    progress, features = export.progress.quiet(), _features(export)
    if export.splices and (source := export.corpus.source):
        original = export.own_file.raw_text
        file = parse(original, progress)
        texts = texts_of(file, recorded_features(source.options[FEATURES]))
        changes = list(_with_removed_tags(export, revisions(export, texts)))
    else:
        export.refuse(_BREAKS_ROW.search, "it is no token there", [export.corpus.words])
        sentences = list(_new_sentences(export))
        file = parse(original := "".join(_bare_lines(sentences)), progress)
        changes = [change for _, change in sentences]
    editor = Editor(file)
    for key in _keys(export):
        editor.layer(features[key])
    apply(editor, file, changes, features)
    return editor, original


def _keys(export: Export) -> dict[str, str]:
    """The name of each layer of tags, and of the first of each group of spans, by its key."""
    origins = paired(export.corpus, source_layers(export.corpus.source)) if export.splices else {}
    names = (layer.name for layer in export.layers if layer.kind is Kind.TAGS)
    tags = {origins[name].column if name in origins else name: name for name in names}
    return tags | {key: layers[0].name for key, layers in span_groups(export).items()}


def _features(export: Export) -> dict[str, Feature]:
    """By key: those of the corpus's own file, and one that is free for each other layer."""
    source = export.corpus.source
    own = recorded_features(source.options[FEATURES]) if source and export.splices else []
    features = {feature.key: feature for feature in own}
    for key, name in _keys(export).items():
        kind = export.corpus.layer(name).kind
        candidates = (new_feature(f"{name}{number or ''}", kind) for number in count())
        taken = {(x.type, x.name * (x.kind is kind is Kind.TAGS)) for x in features.values()}
        free = (x for x in candidates if not {(x.type, x.name), (x.type, "")} & taken)
        features.setdefault(key, next(free))
    return features


def _name_losses(export: Export) -> Iterator[str]:
    features, origins = _features(export), {x.name for x in source_layers(export.corpus.source)}
    for key, name in _keys(export).items():
        is_read_so = name in USUAL_KINDS or (export.splices and name in origins)
        if not is_read_so and features[key].layer_name != name.lower():
            yield f"the name of the {name} layer"


def _with_removed_tags(export: Export, changes: Iterable[Revision]) -> Iterator[Revision]:
    columns = source_layers(export.corpus.source)
    removed = {each.column for each in columns if each.kind is Kind.TAGS} - _keys(export).keys()
    for change in changes:
        blanks = {key: [NO_TAG] * len(change.text.tags[key]) for key in removed}
        yield replace(change, tags={**change.tags, **blanks})


def _new_sentences(export: Export) -> Iterator[tuple[str, Revision]]:
    """Each with what stands before it, as a change that gives a bare sentence all its labels."""
    for whole in passages(export, whole_documents=False):
        tokens = whole.tokens or ()
        firsts = [bisect_left(tokens, (start,)) for start in whole.breaks]
        for first, after in pairwise([*firsts, len(tokens)]):
            start, stop = tokens[first][0], tokens[after - 1][1]
            spans = {
                key: [
                    Mark(mark.start - start, mark.stop - start, mark.label)
                    for mark in each[bisect_left(each, (start,)) : bisect_left(each, (stop,))]
                ]
                for key, each in whole.spans.items()
            }
            tags = {key: each[first:after] for key, each in whole.tags.items()}
            extents = [(a - start, b - start) for a, b in tokens[first:after]]
            text = AnnotatedText(0, whole.text[start:stop], {}, tokens=extents)
            gap = whole.text[tokens[first - 1][1] : start] if first else "\n"
            yield gap, Revision(text, spans, tags)


def _bare_lines(sentences: Sequence[tuple[str, Revision]]) -> Iterator[str]:
    yield f"{OPENING} 3.3\n\n"
    position = 0
    for number, (gap, change) in enumerate(sentences, start=1):
        text, position = change.text.text, position + len(gap) * (number > 1)
        units = Offsets(text, UTF16)
        yield "\n"
        yield from (f"{TEXT_PREFIX}{escaped_text(line)}\n" for line in text.split("\n"))
        for place, extent in enumerate(change.text.tokens or (), start=1):
            start, stop = (position + units.from_characters(each) for each in extent)
            yield f"{number}-{place}\t{start}-{stop}\t{text[slice(*extent)]}\t\n"
        position += units.from_characters(len(text))
