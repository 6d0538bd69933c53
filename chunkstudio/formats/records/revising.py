"""The records of a corpus's own file, with whatever has been edited since."""

from collections.abc import Callable, Sequence

from chunkstudio.base.errors import InputError
from chunkstudio.corpus.layer import POS, UPOS, Kind
from chunkstudio.corpus.source import Source
from chunkstudio.formats.bad_records import skipped
from chunkstudio.formats.export import Export
from chunkstudio.formats.options import CHARACTERS, UTF16, ReadOptions
from chunkstudio.formats.records.added_keys import add_keys, keyed_layers
from chunkstudio.formats.records.numbered_tags import source_names
from chunkstudio.formats.records.reader import CHOSEN, ROOM, TOOL, shape_of
from chunkstudio.formats.records.record import RELEASED_KEYS, Record, key_title
from chunkstudio.formats.records.shapes import DOCCANO, PRODIGY, Drafts
from chunkstudio.formats.records.span_items import SPAN_KEYS
from chunkstudio.formats.records.token_revising import revise_tokens
from chunkstudio.formats.sources import source_layers, source_records
from chunkstudio.formats.standoff.annotated_text import AnnotatedText
from chunkstudio.formats.standoff.revisions import revisions
from chunkstudio.formats.standoff.span_groups import main_group, span_groups
from chunkstudio.formats.standoff.text_losses import text_losses


def revised_records(
    export: Export,
    records: Sequence[Record | InputError],
    *,
    adds_keys: bool = False,
    adds_names: bool = False,
    declaration: str = "",
) -> Drafts:
    """What is to replace some of the records that `records_grid` was given. Bad ones go.

    With `adds_keys`, each gets the released keys. With `adds_names`, a label that has no integer
    gets the next, in `Drafts.label_names`, and is otherwise refused.
    """
    source = export.corpus.source
    assert source is not None
    drafts = Drafts(records, source_names(source), adds_names)
    if has_texts(source):
        _revise_texts(export, drafts, adds_keys)
        return drafts
    revise_tokens(export, drafts, adds_keys=adds_keys, declaration=declaration)
    read, lines = set(source_records(source)[1].tolist()), {each.line for each in skipped(source)}
    bad = (n for n, each in enumerate(records) if n not in read and each.line in lines)
    drafts.replacements |= {number: [] for number in bad}
    return drafts


def has_texts(source: Source) -> bool:
    """Whether its records were read as texts with spans, and not as lists of tokens."""
    return "columns" not in source.options


def own_span_layers(export: Export) -> list[str]:
    """The layers for which a file of texts has a place: those that it had, or else the main one."""
    if not export.splices:
        return main_group(export)
    known = {each.column for each in source_layers(export.corpus.source)}
    groups = span_groups(export)
    return [x.name for key in groups if key in known for x in groups[key]] or main_group(export)


def held_layers(export: Export) -> list[str]:
    """All, unless they go into a file of texts that can take no lists of tokens and labels."""
    corpus, source = export.corpus, export.corpus.source
    if not export.splices or source is None or ROOM not in source.options:
        return corpus.layers
    tags = map(corpus.find_layer, (POS, UPOS) if Kind.TAGS in source.options[ROOM] else ())
    return [*own_span_layers(export), *(layer.name for layer in tags if layer)]


def _revise_texts(export: Export, drafts: Drafts, adds_keys: bool) -> None:
    corpus, source = export.corpus, export.corpus.source
    assert source is not None
    shape = shape_of(drafts.originals, ReadOptions(columns=source.options.get(CHOSEN, "")))
    sound = [entry for entry in shape.entries if isinstance(entry.text, AnnotatedText)]
    unit = UTF16 if source.options.get(TOOL) == DOCCANO else CHARACTERS
    texts, layers, kept = [each.text for each in shape.entries], keyed_layers(export), set[int]()
    # With no labels to show that they are texts, each annotator's tokens would be a sentence.
    adds_keys &= bool(export.layers) or all(len(entry.records) == 1 for entry in sound)
    found = revisions(export, texts, unit, span_layers=own_span_layers(export))
    for entry, revision in zip(sound, found, strict=True):
        if revision.is_gone:
            continue
        kept.update(entry.records)
        if revision.spans or revision.tags:
            shape.revise(entry, revision, drafts)
        for number in entry.records if revision.tokens else ():
            record = drafts.originals[number]
            assert isinstance(record, Record)
            has_keys = all(key in record.values for key in RELEASED_KEYS)
            if ROOM not in source.options and (has_keys or adds_keys):
                drafts.of(number)
                for values in drafts.replacements[number]:
                    add_keys(values, corpus, layers, revision)
    drafts.replacements |= {n: [] for n in range(len(drafts.originals)) if n not in kept}


def revision_losses(export: Export, revise: Callable[[], Drafts]) -> list[str]:
    """What the corpus's own file cannot take of the edits. `revise` may take long."""
    source = export.corpus.source
    assert source is not None
    if not has_texts(source):
        stale = [key for key in SPAN_KEYS if key_title(key) in source.extras]
        is_edited = bool(stale) and bool(revise().replacements)
        return [f"the match between the labels and {key_title(key)}" for key in stale if is_edited]
    losses = text_losses(export, (), whole_documents=False)
    if source.extras or source.options.get(TOOL) == PRODIGY:
        drafts = revise()
        if relations := drafts.lost_relations:
            losses.append(f"the relations of spans that were deleted ({relations:,})")
        if answers := drafts.lost_answers:
            losses.append(f"the answers reject and ignore of records now labelled ({answers:,})")
    return losses
