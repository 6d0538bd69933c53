"""What a project keeps of an adaptation: answers, mappings, choices and results."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from chunkstudio.adaptation.answers import Answers, subject_from_record, subject_record
from chunkstudio.adaptation.domains import Mappings
from chunkstudio.adaptation.rows import AgreementRow, AskRow
from chunkstudio.project.project import Project
from chunkstudio.project.store.records import CHOICES, RecordChange

_WORK = "adaptation"
# The choices, and the curve that the answers give. Release 1 kept these among the work.
_SHOWN = f"adaptation {CHOICES}"


def stamp(*parts: object) -> str:
    """A short name for whatever a result depends on."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


class CurvePoint(NamedTuple):
    """What was measured after so many of the user's answers."""

    answers: int
    measures: dict[str, float]
    # A stamp of those answers. Release 1 kept none.
    given: str = ""


class AdaptationStore:
    """Each change is durable when its method returns. Results are found by a `stamp`."""

    def __init__(self, project: Project) -> None:
        self._project = project

    @property
    def replies(self) -> Answers:
        """All that the user has replied to, in order. What they skipped has no tags."""
        return {subject_from_record(each): tuple(tags) for each, tags in self._get("replies", [])}

    @property
    def answers(self) -> Answers:
        """The replies, without what was skipped."""
        return {subject: tags for subject, tags in self.replies.items() if tags}

    def set_replies(self, replies: Answers, description: str) -> None:
        """This is a step of the project's history."""
        new = [[subject_record(subject), list(tags)] for subject, tags in replies.items()]
        change = RecordChange.of_list(_WORK, "replies", self._get("replies", []), new)
        self._project.change_record(description, change)

    def tag_keys(self, tagset: str) -> dict[str, str]:
        """The tag that each key gives."""
        return dict(self._get(f"keys {tagset}", {}))

    def set_tag_keys(self, tagset: str, keys: Mapping[str, str]) -> None:
        if keys != self.tag_keys(tagset):
            self._put(f"keys {tagset}", keys, _SHOWN)

    @property
    def mappings(self) -> Mappings:
        return Mappings.from_record(self._get("mappings", Mappings().record()))

    def set_mappings(self, mappings: Mappings) -> None:
        self._put("mappings", mappings.record())

    @property
    def choices(self) -> dict[str, Any]:
        return dict(self._get("choices", {}))

    def set_choices(self, choices: Mapping[str, Any]) -> None:
        if choices != self.choices:
            self._put("choices", choices, _SHOWN)

    def curve(self, inputs: str) -> list[CurvePoint]:
        return [CurvePoint(*point) for point in self._get(f"curve {inputs}", [])]

    def set_curve(self, inputs: str, curve: Sequence[CurvePoint]) -> None:
        self._put(f"curve {inputs}", curve, _SHOWN)

    def agreement_rows(self, inputs: str) -> list[AgreementRow]:
        return [AgreementRow.from_record(row) for row in self._get(f"agreement {inputs}", [])]

    def set_agreement_rows(self, inputs: str, rows: Sequence[AgreementRow]) -> None:
        self._put(f"agreement {inputs}", [row.record() for row in rows])

    def simulated_rows(self, inputs: str) -> list[AskRow]:
        return [AskRow.from_record(row) for row in self._get(f"simulation {inputs}", [])]

    def set_simulated_rows(self, inputs: str, rows: Sequence[AskRow]) -> None:
        self._put(f"simulation {inputs}", [row.record() for row in rows])

    def _get(self, key: str, default: Any) -> Any:
        return {**self._project.records(_WORK), **self._project.records(_SHOWN)}.get(key, default)

    def _put(self, key: str, value: Any, kind: str = _WORK) -> None:
        self._project.put_record(kind, key, value)
