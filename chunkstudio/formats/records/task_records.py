"""Label Studio's tasks: data with a text, and each annotator's results."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

from chunkstudio.base.errors import InputError
from chunkstudio.formats.grid import quoted
from chunkstudio.formats.options import WORD, ReadOptions
from chunkstudio.formats.records.record import (
    RELEASED_KEYS,
    Record,
    Values,
    as_number,
    document_key,
    items_in,
    objects_in,
    spelled_key,
)
from chunkstudio.formats.records.relations import without_relations_of
from chunkstudio.formats.records.shapes import (
    LABEL_STUDIO,
    Drafts,
    Entry,
    Group,
    Shape,
    group_names,
)
from chunkstudio.formats.records.span_items import (
    ItemChanges,
    ItemKey,
    is_span,
    item_marks,
    placed,
    revised_items,
)
from chunkstudio.formats.records.span_records import with_given_tokens
from chunkstudio.formats.records.task_texts import (
    Labelled,
    is_address,
    likely_text_key,
    other_targets,
)
from chunkstudio.formats.standoff.annotated_text import AnnotatedText, Mark
from chunkstudio.formats.standoff.revisions import Revision

# A model's results are read only from a file that has no person's.
_ANNOTATIONS, _, _PREDICTIONS = _RESULT_KEYS = ("annotations", "completions", "predictions")


class _Annotation(NamedTuple):
    place: int
    annotator: str
    results: list[Any]


def is_task(record: Record) -> bool:
    return isinstance(record.values.get("data"), dict) and "text" not in record.values


def new_result(mark: Mark, salt: object, control: str = "label", target: str = "text") -> Values:
    """Its id is as unlikely to be taken as one that Label Studio draws, and always the same."""
    name = hashlib.sha256(ascii((salt, mark[:3])).encode()).hexdigest()[:10]
    value = {"start": mark.start, "end": mark.stop, "text": mark.quotation, "labels": [mark.label]}
    return {"id": name, "from_name": control, "to_name": target, "type": "labels", "value": value}


class TaskRecords(Shape):
    """Annotators get a group each if any task has several, and so do controls that overlap."""

    tool = LABEL_STUDIO

    def __init__(self, records: Sequence[Record | InputError], options: ReadOptions) -> None:
        self._sound = {n: each for n, each in enumerate(records) if isinstance(each, Record)}
        tasks = self._sound.values()
        filled = (key for key in _RESULT_KEYS if any(objects_in(x.values.get(key)) for x in tasks))
        self._key = next(filled, _ANNOTATIONS)
        self._annotations = {n: list(self._submitted(each)) for n, each in self._sound.items()}
        self._has_annotators = any(len(each) > 1 for each in self._annotations.values())
        labelled = [
            Labelled(_data(self._sound[number]), _spans_of(annotations))
            for number, annotations in self._annotations.items()
        ]
        self._text_key = options.chosen_roles().get(WORD, "").lower() or likely_text_key(labelled)
        self._other_texts = other_targets(labelled, self._text_key)
        every = [each.results for annotations in self._annotations.values() for each in annotations]
        self._has_controls = any(_overlap(list(filter(self._is_read, each))) for each in every)
        self.entries = [Entry(self._text(n, each), [n]) for n, each in enumerate(records)]
        self.names = group_names(self.entries)
        if self._key == _PREDICTIONS:
            self.names = {key: name or "prediction" for key, name in self.names.items()}
        has_more = not all(self._is_read(result) for results in every for result in results)
        self.used_keys = {*RELEASED_KEYS, *[self._key] * (not has_more)}
        self.notices = [
            f"Spans on {quoted(name)} are not read, since the text is {quoted(self._text_key)}. "
            "To read those, name their text's key."
            for name in self._other_texts
        ]

    def revise(self, entry: Entry, revision: Revision, drafts: Drafts) -> None:
        (number,) = entry.records
        for key, marks in revision.spans.items():
            group = Group.parse(key) if key in self.names else Group()
            place, annotation = self._draft(number, group, drafts)
            if marks is None and not group.kind:
                annotation["was_cancelled"] = True
                continue

            def blank(mark: Mark, group: Group = group) -> Values:
                return new_result(mark, (number, group), *self._control(mark, group))

            old, results = revision.text.spans.get(key, ()), items_in(annotation.get("result"))
            changes = revised_items(results, place, old, marks or (), blank)
            kept = without_relations_of(changes.items, changes)
            drafts.lost_relations += len(changes.items) - len(kept)
            annotation["result"] = list(_with_regions_followed(kept, changes))

    def _submitted(self, task: Record) -> Iterator[_Annotation]:
        """Those that were not skipped. One person's second annotation counts as another's."""
        seen: Counter[str] = Counter()
        for place, each in enumerate(items_in(task.values.get(self._key))):
            if isinstance(each, dict) and not (each.get("was_cancelled") or each.get("skipped")):
                who = each.get("completed_by") or each.get("model_version") or 1
                who = str(who.get("email") or who.get("id") if isinstance(who, dict) else who)
                seen[who] += 1
                results = items_in(each.get("result"))
                yield _Annotation(place, f"{who}-{seen[who]}" if seen[who] > 1 else who, results)

    def _is_read(self, result: object) -> bool:
        is_elsewhere = isinstance(result, dict) and str(result.get("to_name")) in self._other_texts
        return is_span(result) and not is_elsewhere

    def _text(self, number: int, task: Record | InputError) -> AnnotatedText | InputError:
        if isinstance(task, InputError):
            return task
        data = Record.of(task.line, _data(task))
        if not isinstance(text := data.values.get(self._text_key), str):
            cause = (
                f"the task's data has no text under {self._text_key!r}. Name the key of its text."
            )
            return InputError(cause, line=task.line, option="--columns word=KEY")
        id_key, metadata = document_key(data.values), task.metadata("id", text)
        metadata.pop(spelled_key(metadata, id_key or ""), None)
        name = data.name(id_key) if id_key else task.name("id")
        try:
            spans = self._spans(self._annotations[number])
            if is_address(text) and any(spans.values()):
                raise InputError(f"the task has the address {quoted(text)} in place of its text.")
            return with_given_tokens(AnnotatedText(task.line, text, spans, name, metadata), task)
        except InputError as fault:
            return fault.at(None, task.line)

    def _spans(self, annotations: Sequence[_Annotation]) -> dict[str, list[Mark]]:
        spans: dict[str, list[Mark]] = {}
        for place, annotator, results in annotations:
            who = annotator if self._has_annotators else ""
            controls = (
                dict.fromkeys(name for name, _, _ in self._controls) if self._has_controls else [""]
            )
            spans |= {Group(control, who).key: [] for control in controls}
            _check_no_taxonomy(results)
            for at, result in enumerate(results):
                if _is_labelling(result) and str(result.get("to_name")) not in self._other_texts:
                    marks = list(item_marks(result, ItemKey(place, at)))
                    control = str(result.get("from_name")) if self._has_controls else ""
                    spans[Group(control, who).key] += marks
        return spans

    @cached_property
    def _controls(self) -> Counter[tuple[str, str, str]]:
        """How often each control gave each label, with the name of the text that it labels."""
        results = (x for y in self._annotations.values() for z in y for x in objects_in(z.results))
        return Counter(
            (str(result.get("from_name")), str(result.get("to_name")), mark.label)
            for result in filter(self._is_read, results)
            for mark in item_marks(result, ItemKey(0, 0))
        )

    def _control(self, mark: Mark, group: Group) -> tuple[str, str]:
        """Where the project offers a label."""
        offers = [x for x, _ in self._controls.most_common() if group.kind in ("", x[0])]
        offers.sort(key=lambda offer: offer[2] != mark.label)
        return offers[0][:2] if offers else ("label", self._text_key)

    def _draft(self, number: int, group: Group, drafts: Drafts) -> tuple[int, Values]:
        """The annotation that has a group's spans, and its place. A task may need a new one."""
        task = drafts.of(number)
        key = spelled_key(task, self._key)
        for place, annotator, _ in self._annotations[number]:
            if group.annotator in ("", annotator):
                return place, task[key][place]
        annotation: Values = {"result": []}
        if isinstance(user := as_number(group.annotator), int):
            annotation["completed_by"] = user
        task[key] = [*items_in(task.get(key)), annotation]
        self._annotations[number].append(_Annotation(len(task[key]) - 1, group.annotator, []))
        return len(task[key]) - 1, annotation


def _data(task: Record) -> Values:
    return data if isinstance(data := task.values.get("data"), dict) else {}


def _spans_of(annotations: Sequence[_Annotation]) -> list[Values]:
    return [x for each in annotations for x in objects_in(each.results) if is_span(x)]


def _is_labelling(result: object) -> bool:
    """A region may also carry a choice or a remark, or no label at all."""
    value = result.get("value") if isinstance(result, dict) else None
    return (
        isinstance(value, dict)
        and "end" in value
        and any(map(value.get, ("labels", "label", "hypertextlabels")))
    )


def _check_no_taxonomy(results: Sequence[Any]) -> None:
    """One that refines a span's label shares its id. Any other is a span that would be missed."""
    labelled = [each.get("id") for each in results if _is_labelling(each)]
    for each in objects_in(results):
        match each:
            case {"value": {"end": _, "taxonomy": [_, *_]}} if each.get("id") not in labelled:
                raise InputError("a span is labelled from a taxonomy. Only Labels are read.")


def _overlap(results: Sequence[Any]) -> bool:
    """Whether spans of two controls do."""
    spans = [each for each in objects_in(results) if is_span(each)]
    if len({str(each.get("from_name")) for each in spans}) < 2:
        return False
    marks = [(x.get("from_name"), next(item_marks(x, ItemKey(0, 0)))) for x in spans]
    return any(
        x != y and a.start < b.stop and b.start < a.stop
        for (x, a), (y, b) in combinations(marks, 2)
    )


def _with_regions_followed(results: Sequence[Any], changes: ItemChanges) -> Iterator[Any]:
    """A choice or remark about a span shares its id, and moves or goes with it."""
    heirs = {old["id"]: new for old, new in changes.replaced if isinstance(old.get("id"), str)}
    for result in results:
        name = result.get("id") if isinstance(result, dict) else None
        if not isinstance(name, str) or name not in heirs or _is_labelling(result):
            yield result
        elif heirs[name] is not None:
            yield placed(result, list(item_marks(heirs[name], ItemKey(0, 0))), relabel=False)
