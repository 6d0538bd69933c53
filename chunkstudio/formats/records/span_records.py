"""Records of a text and lists of spans: doccano's, Prodigy's, spaCy's, Label Studio's short one."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from typing import Any

from chunkstudio.base.errors import InputError
from chunkstudio.corpus.layer import CHUNK, POS
from chunkstudio.formats.options import NO_COLUMN, WORD, ReadOptions
from chunkstudio.formats.records.blank_items import BlankItems
from chunkstudio.formats.records.given_tokens import token_extents
from chunkstudio.formats.records.record import (
    POS_KEY,
    RELEASED_KEYS,
    Record,
    Values,
    as_number,
    document_key,
    filled_keys,
    items_in,
    spelled_key,
)
from chunkstudio.formats.records.relations import follow_spans
from chunkstudio.formats.records.shapes import (
    Drafts,
    Entry,
    Group,
    Shape,
    group_names,
)
from chunkstudio.formats.records.span_items import (
    SPAN_KEYS,
    ItemKey,
    is_span,
    item_marks,
    revised_items,
)
from chunkstudio.formats.records.span_notices import span_notices
from chunkstudio.formats.records.tool_signs import tool_of
from chunkstudio.formats.standoff.annotated_text import AnnotatedText, Mark
from chunkstudio.formats.standoff.revisions import Revision

_TEXT_KEYS = ("text", "data")
_ANNOTATOR_KEYS = ("_annotator_id", "_session_id", "annotator", "annotator_id")
_ACCEPT, _REFUSALS = "accept", ("reject", "ignore")
# Prodigy's interfaces that ask about a text as a whole.
_OTHER_VIEWS = ("classification", "choice", "text", "text_input", "html", "compare", "diff")


def has_spans(record: Record) -> bool:
    lists = [items for key in SPAN_KEYS if isinstance(items := record.values.get(key), list)]
    return any(not items or isinstance(items[0], list | dict) for items in lists)


class SpanRecords(Shape):
    """Records of one text by several annotators make one entry, with a group for each of them."""

    def __init__(self, records: Sequence[Record | InputError], options: ReadOptions) -> None:
        self._sound = {n: each for n, each in enumerate(records) if isinstance(each, Record)}
        self._keys = filled_keys(self._sound.values())
        chosen = {role: key.lower() for role, key in options.chosen_roles().items()}
        self._id_key = document_key(self._keys) or "id"
        self._kinds = self._span_keys(chosen.get(CHUNK))
        self._text_keys = [chosen[WORD]] if WORD in chosen else self._likely_text_keys()
        self._annotator_key = next((key for key in _ANNOTATOR_KEYS if key in self._keys), "")
        homes = self._shared_texts()
        self._has_annotators = bool(homes) or any(
            map(self._has_several_users, self._sound.values())
        )
        merged = {number for numbers in homes.values() for number in numbers[1:]}
        self.entries = [
            Entry(each, [n]) if isinstance(each, InputError) else self._entry(homes.get(n, [n]))
            for n, each in enumerate(records)
            if n not in merged
        ]
        self.names = group_names(self.entries)
        self.used_keys = {*self._text_keys, *self._kinds, *RELEASED_KEYS}
        self.notices = list(span_notices(list(self._sound.values())))
        self.takes_keys = not any(record.is_pair for record in self._sound.values())
        self.tool = tool_of(self._keys, self._kinds, self._items()) if self.takes_keys else ""

    def revise(self, entry: Entry, revision: Revision, drafts: Drafts) -> None:
        for key, marks in revision.spans.items():
            group = Group.parse(key) if key in self.names else Group()
            number, values = self._draft(entry, group, drafts)
            keys = [key for key, kind in self._kinds.items() if kind == group.kind] or ["spans"]
            old = revision.text.spans.get(key)
            if "answer" in self._keys and (old is None or marks is None):
                drafts.lost_answers += values.get("answer") in _REFUSALS
                values["answer"] = _ACCEPT if old is None else "ignore"
            if marks is None and "answer" in self._keys:
                continue
            home = next((each for each in keys if each in self._sound[number].values), keys[0])
            for each in keys:
                name = spelled_key(values, each)
                # What a rejected record suggested is no part of the labels that it now gets.
                is_new = old is None and "answer" in self._keys
                items = [] if is_new else items_in(values.get(name))
                blank = (
                    (lambda _, at=each, by=group: self._blanks.make(at, by.annotator))
                    if each == home
                    else None
                )
                changes = revised_items(items, (number, each), old or (), marks or (), blank)
                if marks is None and not changes.items:
                    values.pop(name, None)
                elif changes.items or name in values or each == home:
                    values[name] = changes.items
                drafts.lost_relations += follow_spans(values, changes, marks or (), old or ())

    def _span_keys(self, chosen: str | None) -> dict[str, str]:
        """The kind of the spans under each key. Those under the usual keys are one, unnamed."""
        lists = [
            (key, items)
            for record in self._sound.values()
            for key, items in record.values.items()
            if isinstance(items, list)
        ]
        if chosen not in (None, NO_COLUMN) and chosen in self._keys:
            return {chosen: ""}
        usual = {key: "" for key, _ in lists if key in SPAN_KEYS}
        # Beside its spans, a text may have classes as a whole.
        if any(x and is_span(x[0]) for _, x in lists):
            classes = {key for key, x in lists if x and isinstance(x[0], str)}
            usual = {key: "" for key in usual if key not in classes}
        own = {key: key for key, x in lists if x and key != "tokens" and is_span(x[0])} | usual
        return dict.fromkeys(own, "") if len(own) == 1 else usual | own

    def _likely_text_keys(self) -> list[str]:
        """Label Studio's projects name their own. It is the one that the spans quote."""
        if any(key in self._keys for key in _TEXT_KEYS):
            return list(_TEXT_KEYS)
        for record in self._sound.values():
            items = (x for key in self._kinds for x in _list(record, key) if is_span(x))
            if marks := [mark for item in items for mark in item_marks(item, ItemKey(0, 0))]:
                return quoted_keys(record.values, marks)[:1] or list(_TEXT_KEYS)
        return list(_TEXT_KEYS)

    def _shared_texts(self) -> dict[int, list[int]]:
        """The records of each text that several annotators have, by the first of them."""
        texts: dict[tuple[str, str], dict[str, int]] = {}
        for number, record in self._sound.items() if self._annotator_key else ():
            if (text := self._text(record)) and (annotator := record.name(self._annotator_key)):
                texts.setdefault((text, record.name(self._id_key)), {}).setdefault(
                    annotator, number
                )
        shared = (list(each.values()) for each in texts.values() if len(each) > 1)
        return {numbers[0]: numbers for numbers in shared}

    def _has_several_users(self, record: Record) -> bool:
        return len({_user(item) for key in self._kinds for item in _list(record, key)} - {""}) > 1

    def _text(self, record: Record) -> str | None:
        return next(
            (x for key in self._text_keys if isinstance(x := record.values.get(key), str)), None
        )

    def _entry(self, numbers: Sequence[int]) -> Entry:
        record, spans = self._sound[numbers[0]], dict[str, list[Mark]]()
        try:
            text = self._bare_text(record)
            for number in numbers:
                record = self._sound[number]
                self._add_spans(number, spans)
        except InputError as fault:
            return Entry(fault.at(None, record.line), numbers)
        return Entry(replace(text, spans=spans), numbers)

    def _bare_text(self, record: Record) -> AnnotatedText:
        if (text := self._text(record)) is None:
            if "tokens" in record.values:
                raise InputError('the record has no "text" for the offsets of spans to count in.')
            raise InputError(
                'the record has neither "tokens" nor "text". Name the key of its words.',
                option="--columns word=KEY",
            )
        metadata = record.metadata(self._id_key, text)
        return with_given_tokens(
            AnnotatedText(record.line, text, {}, record.name(self._id_key), metadata), record
        )

    def _add_spans(self, number: int, spans: dict[str, list[Mark]]) -> None:
        record = self._sound[number]
        answer, who = record.values.get("answer"), record.name(self._annotator_key)
        has_list = any(isinstance(record.values.get(key), list) for key in self._kinds)
        was_asked = (answer == _ACCEPT or who) and record.name("_view_id") not in _OTHER_VIEWS
        if answer in _REFUSALS or not (has_list or was_asked):
            return
        users = [_user(item) for key in self._kinds for item in _list(record, key)]
        for user in dict.fromkeys(filter(None, users)) or [who]:
            for kind in self._kinds.values():
                spans.setdefault(self._group(kind, user).key, [])
        for key, kind in self._kinds.items():
            for place, item in enumerate(_list(record, key)):
                if not (isinstance(item, dict) and item.get("answer") in _REFUSALS):
                    marks = item_marks(item, ItemKey((number, key), place))
                    group = self._group(kind, _user(item) or who)
                    spans.setdefault(group.key, []).extend(
                        x._replace(line=record.line) for x in marks
                    )

    def _group(self, kind: str, annotator: str) -> Group:
        return Group(kind, annotator if self._has_annotators else "")

    def _draft(self, entry: Entry, group: Group, drafts: Drafts) -> tuple[int, Values]:
        """The record that has a group's spans. An annotator who has none gets one."""
        key, first = self._annotator_key, entry.records[0]
        for number in entry.records:
            if not (key and group.annotator) or self._sound[number].name(key) == group.annotator:
                return number, drafts.of(number)
        drafts.of(first)
        values = deepcopy(dict(self._sound[first].as_spelled))
        values = {k: v for k, v in values.items() if k.lower() not in (*self._kinds, "relations")}
        values[spelled_key(values, key)] = as_number(group.annotator)
        drafts.replacements[first].append(values)
        return first, values

    @cached_property
    def _blanks(self) -> BlankItems:
        return BlankItems(self._items(), has_tokens="tokens" in self._keys)

    def _items(self) -> Iterator[tuple[str, Any]]:
        return (
            (k, x) for each in self._sound.values() for k in self._kinds for x in _list(each, k)
        )


def quoted_keys(values: Any, marks: Sequence[Mark]) -> list[str]:
    """The keys whose strings have what the marks quote."""
    said = [mark.quotation for mark in marks if mark.quotation]
    return [
        k for k, x in values.items() if said and isinstance(x, str) and all(q in x for q in said)
    ]


def with_given_tokens(text: AnnotatedText, record: Record) -> AnnotatedText:
    if not (tokens := _list(record, "tokens")):
        return text
    extents, tags = list(token_extents(text.text, tokens)), _list(record, POS_KEY)
    kept = [place for place, (start, stop) in enumerate(extents) if start < stop]
    has_tags = len(tags) == len(tokens) and all(isinstance(tag, str) and tag for tag in tags)
    return replace(
        text,
        tokens=[extents[place] for place in kept],
        tags={POS: [tags[place] for place in kept]} if has_tags else {},
    )


def _list(record: Record, key: str) -> list[Any]:
    return items_in(record.values.get(key))


def _user(item: object) -> str:
    """doccano's early exports say whose each span is."""
    return str(item.get("user") or "") if isinstance(item, dict) else ""
