"""Records of any shape as a grid: tokens with lists of labels, or texts with spans."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.layer import CHUNK, Kind
from chunkstudio.formats.grid import Grid
from chunkstudio.formats.layer_columns import ColumnSample
from chunkstudio.formats.options import CHARACTERS, UTF16, WORD, ReadOptions
from chunkstudio.formats.records.added_keys import (
    first_disagreement,
    has_added_keys,
    has_room_for_keys,
)
from chunkstudio.formats.records.label_names import Names
from chunkstudio.formats.records.numbered_tags import NumberedTags
from chunkstudio.formats.records.paragraph_records import ParagraphRecords, has_paragraphs
from chunkstudio.formats.records.record import RELEASED_KEYS, Record, unread_keys
from chunkstudio.formats.records.shapes import DOCCANO, TOOLS, Shape
from chunkstudio.formats.records.span_records import SpanRecords, has_spans
from chunkstudio.formats.records.task_records import TaskRecords, is_task
from chunkstudio.formats.records.token_records import (
    SAMPLE_RECORDS,
    column_sample,
    late_layers,
    read_tokens,
)
from chunkstudio.formats.sources import ADVICE, WHOLE_RECORDS
from chunkstudio.formats.standoff.text_reader import read_texts

# Keys of `Source.options`: what the user said of a text's keys, and the tool whose shape it is.
CHOSEN, TOOL = "chosen", "tool"
# Another, for texts whose records take no further keys: the kinds of layer that they have room for.
ROOM = "room"

# Gives a file's records from the start, as often as it is called. An error stands for a bad one.
Records = Callable[[Progress], Iterable[Record | InputError]]


def records_grid(
    records: Records,
    options: ReadOptions,
    progress: Progress,
    find_names: Callable[[], Names] = dict,
) -> Grid:
    """`find_names` is called if there are integer tags."""
    rest = iter(records(progress))
    head = list(islice(rest, SAMPLE_RECORDS))
    if not (sound := list(_sound(head))):
        faults = (each for each in head if isinstance(each, InputError))
        raise next(faults, InputError("there are no sentences in the file."))
    late = _late(sound, records)
    numbered = NumberedTags([*sound, *late], find_names, options)
    first = list(_sound(map(numbered.named, sound))) or sound
    sample = column_sample(first, list(_sound(map(numbered.named, late))))
    every: Iterable[Record | InputError] = chain(head, rest)
    notices, how = numbered.notices, {**numbered.options, WHOLE_RECORDS: "yes"}
    if _are_texts(first, sample, options):
        every = list(every)
        return _read_texts(every, shape_of(every, options), options, progress)
    if any(map(has_added_keys, first)) and not options.columns:
        every = list(every)
        shape = shape_of(every, options)
        if (line := first_disagreement(shape, every)) is None:
            return _read_texts(every, shape, options, progress)
        notices.append(
            f"At line {line} the spans differ from the lists of labels, which are what is read. "
            "To read the spans, name the tool's format."
        )
        how[ADVICE] = f"--from {shape.tool or DOCCANO}"
    grid = read_tokens(map(numbered.named, every), sample.plan(options), sample, first)
    extras = (*grid.extras, *(f"the integer tags under {key}" for key in numbered.unnamed))
    return replace(grid, options={**grid.options, **how}, notices=notices, extras=extras)


def key_sample(records: Records) -> ColumnSample:
    """The keys that have a value for each token."""
    first = list(_sound(islice(records(SILENT), SAMPLE_RECORDS)))
    return column_sample(first, _late(first, records))


def shape_of(records: Sequence[Record | InputError], options: ReadOptions) -> Shape:
    first = next(_sound(records))
    if is_task(first):
        return TaskRecords(records, options)
    return ParagraphRecords(records) if has_paragraphs(first) else SpanRecords(records, options)


def _late(first: Sequence[Record], records: Records) -> list[Record]:
    may_have_more = len(first) > SAMPLE_RECORDS // 2
    return late_layers(first, lambda: _sound(records(SILENT))) if may_have_more else []


def _are_texts(first: Sequence[Record], sample: ColumnSample, options: ReadOptions) -> bool:
    chosen = options.chosen_roles()
    if (options.file_format or "").lower() in TOOLS:
        return True
    if WORD in chosen:
        key = chosen[WORD].lower()
        if any(is_task(each) or isinstance(each.values.get(key), str) for each in first):
            return True
    elif WORD not in sample.guessed:
        return True
    has_lists = CHUNK in chosen or CHUNK in sample.plan(options).roles
    return not has_lists and any(is_task(each) or has_spans(each) for each in first)


def _read_texts(
    records: Sequence[Record | InputError], shape: Shape, options: ReadOptions, progress: Progress
) -> Grid:
    named = (options.file_format or "").lower()
    grid = read_texts(
        (entry.text for entry in shape.entries),
        options,
        progress,
        split=options.split_sentences,
        likelier_unit=UTF16 if named == DOCCANO else CHARACTERS,
        names=shape.names,
    )
    sound = list(_sound(records))
    takes_keys = shape.takes_keys and all(map(has_room_for_keys, sound))
    used = shape.used_keys if takes_keys else {*shape.used_keys} - {*RELEASED_KEYS}
    how = {
        ROOM: "" if takes_keys else " ".join([Kind.SPANS, *[Kind.TAGS] * shape.takes_tags]),
        WHOLE_RECORDS: "yes",
        CHOSEN: options.columns,
        TOOL: shape.tool or named * (named in TOOLS),
    }
    return replace(
        grid,
        options={**grid.options, **{key: value for key, value in how.items() if value}},
        notices=[*grid.notices, *shape.notices],
        extras=tuple(unread_keys(sound, used, documents=True)),
    )


def _sound(records: Iterable[Record | InputError]) -> Iterator[Record]:
    return (each for each in records if isinstance(each, Record))
