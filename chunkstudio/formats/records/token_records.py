"""Records of tokens with lists of labels."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from chunkstudio.base.errors import InputError
from chunkstudio.base.limits import MAX_SENTENCE_TOKENS
from chunkstudio.corpus.layer import CHUNK, NO_TAG, POS, Kind
from chunkstudio.formats.collecting import bad_record, collect, sentence_rows, sentence_too_long
from chunkstudio.formats.grid import UNLABELLED, Grid, quoted
from chunkstudio.formats.layer_columns import ColumnPlan, ColumnSample, LayerColumn
from chunkstudio.formats.layer_names import is_label_header
from chunkstudio.formats.options import (
    DECLARATION_KEY,
    SENTENCE,
    WORD,
    columns_text,
    declared_choices,
)
from chunkstudio.formats.records.given_tokens import located
from chunkstudio.formats.records.label_names import NAMES_OPTION
from chunkstudio.formats.records.numbered_tags import has_role
from chunkstudio.formats.records.record import (
    CHUNK_KEY,
    POS_KEY,
    Record,
    document_key,
    filled_keys,
    key_title,
    unread_keys,
)
from chunkstudio.formats.roles import named_roles, plain_name
from chunkstudio.formats.sentence_breaks import Row
from chunkstudio.formats.sentence_facts import ANNOTATOR_NAMES, About, Fact
from chunkstudio.formats.standoff.record_documents import RecordDocuments, has_lone_surrogate

SAMPLE_RECORDS = 200
_FACT_NAMES = dict.fromkeys(("id", "sentid", "sentenceid"), About.ID)
_FACT_NAMES |= dict.fromkeys(ANNOTATOR_NAMES, About.ANNOTATOR)


def late_layers(first: Sequence[Record], every: Callable[[], Iterable[Record]]) -> list[Record]:
    """Samples of the layers that are null in all the first records, and labelled further on."""
    spelled = {key for each in first for key in each.values if is_label_header(key)}
    found: dict[str, list[Record]] = {key: [] for key in sorted(spelled - {*filled_keys(first)})}
    for record in every() if found else ():
        for key, sample in found.items():
            if record.values.get(key) and len(sample) < SAMPLE_RECORDS:
                sample.append(record._replace(values={key: record.values[key]}))
    return list(chain.from_iterable(found.values()))


def column_sample(first: Sequence[Record], late: Sequence[Record]) -> ColumnSample:
    """The keys under which there is a string or number for each token, and their values."""
    early = {key: cells for key in filled_keys(first) if (cells := _flat_values(first, key))}
    later = {k: cells for k in filled_keys(late) if (cells := _flat_values(late, k))}
    for key in _repeating_keys(first, early):
        del early[key]
    # Layers that start late get a role by their names alone, and come after those with one.
    known = early | {key: cells for key, cells in later.items() if has_role(key)}
    guessed = named_roles(list(known), list(known.values()))
    if (sentence := guessed.pop(SENTENCE, None)) is not None:
        guessed.setdefault(WORD, sentence)
    every = known | later
    declared = declared_choices(first[0].values.get(DECLARATION_KEY)) if first else []
    return ColumnSample(list(every), list(every.values()), guessed, declared=declared)


def read_tokens(
    every: Iterable[Record | InputError],
    plan: ColumnPlan,
    sample: ColumnSample,
    first: Sequence[Record],
) -> Grid:
    names, filled = sample.names, filled_keys(first)
    word_key, id_key = names[plan.roles[WORD]], document_key(filled)
    has_text = "text" in filled and "text" not in names
    known, documents = {*filled, *names}, RecordDocuments()
    faults: dict[LayerColumn, InputError] = {}
    facts: list[Fact] = []
    fact_keys = {_FACT_NAMES[x]: key for key in filled if (x := plain_name(key)) in _FACT_NAMES}

    def sentence(number: int, record: Record | InputError) -> Iterable[Row]:
        try:
            if isinstance(record, InputError):
                raise record
            _check_no_new_layer(record, known)
            words = _strings(record, word_key, record.values.get(word_key))
            if len(words) > MAX_SENTENCE_TOKENS and not plan.splits:
                raise sentence_too_long(record.line)
            # Keys that are no layer hold their places with the words.
            columns = [words] * len(names)
            for layer in plan.layers:
                columns[layer.place] = _labels(record, layer, len(words), faults)
        except InputError as fault:
            return bad_record(fault, record.line or 1)
        facts.extend(Fact(number, about, record.name(key)) for about, key in fact_keys.items())
        if id_key or has_text:
            text = text if isinstance(text := record.values.get("text"), str) else ""
            starts, key = located(words, text), id_key or "id"
            metadata = record.metadata(key, None if starts is None else text)
            documents.add(number, len(words), record.name(key), metadata, text, starts)
        else:
            documents.add_bare(number, len(words))
        return sentence_rows(record.line, *columns)

    rows = chain.from_iterable(sentence(*each) for each in enumerate(every))
    grid = documents.put_in(collect(rows, plan).with_faults(faults))
    grid = grid.checked(has_lone_surrogate, "has half of a surrogate pair.")
    used = {*names, POS_KEY, CHUNK_KEY, *[DECLARATION_KEY] * bool(sample.declared)}
    keys = {role: names[place] for role, place in plan.roles.items()}
    return replace(
        grid.checked(lambda text: not text, "is an empty word or tag."),
        facts=facts,
        options={"columns": columns_text(keys, (WORD, POS, CHUNK))},
        column_titles=dict(enumerate(map(key_title, names))),
        extras=tuple(unread_keys(first, used, documents=bool(grid.documents))),
    )


def _flat_values(sample: Sequence[Record], key: str) -> list[str]:
    lists = (items for each in sample if isinstance(items := each.values.get(key), list))
    return [str(item) for items in lists for item in items[:100] if isinstance(item, str | int)]


def _repeating_keys(first: Sequence[Record], cells: Mapping[str, list[str]]) -> Iterator[str]:
    """The keys that we add after a record's own, for older programs, are no layers of their own."""
    earlier: list[str] = []
    for key in list(cells):
        is_added = key in (POS_KEY, CHUNK_KEY)
        if is_added and any(
            all(x.values.get(key) == x.values.get(k) for x in first) for k in earlier
        ):
            yield key
        elif not is_added and (has_role(key) or named_roles([key], [cells[key]])):
            earlier.append(key)


def _check_no_new_layer(record: Record, known: set[str]) -> None:
    """The first records chose the keys, so labels that start later would be lost."""
    for key in record.values.keys() - known:
        if record.values[key] and has_role(key):
            raise InputError(f"the record has {quoted(key)}, as others do not.", line=record.line)


def _labels(
    record: Record, layer: LayerColumn, length: int, faults: dict[LayerColumn, InputError]
) -> list[str]:
    """Null says that the sentence is unlabelled. So does a further layer's key by its absence."""
    key = layer.column
    labels = record.values.get(key)
    if labels is None and (key in record.values or not layer.alias):
        return [UNLABELLED] * length
    if isinstance(labels, list) and None in labels:
        if labels.count(None) == len(labels):
            labels = [UNLABELLED] * len(labels)
        elif layer.kind is Kind.TAGS:
            labels = [NO_TAG if each is None else each for each in labels]
    try:
        labels = _strings(record, key, labels)
        if len(labels) != length:
            cause = f"there are {length} tokens, but {len(labels)} in {quoted(key)}."
            raise InputError(cause, line=record.line)
    except InputError as fault:
        if layer.is_required:
            raise
        faults.setdefault(layer, fault)
        return [UNLABELLED] * length
    return labels


def _strings(record: Record, key: str, values: object) -> list[str]:
    if not isinstance(values, list):
        raise InputError(f"the record has no list {quoted(key)}, as others do.", line=record.line)
    if not set(map(type, values)) <= {str}:
        wrong = next(value for value in values if not isinstance(value, str))
        shown = quoted(json.dumps(wrong, default=str))
        cause = f"{quoted(key)} holds {shown}, which is not a string."
        if not isinstance(wrong, int):
            raise InputError(cause, line=record.line)
        advice = "Labels are read by their names, not their numbers. List the names, from 0."
        raise InputError(f"{cause} {advice}", line=record.line, option=NAMES_OPTION)
    return values
