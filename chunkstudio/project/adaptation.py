"""What a project keeps of an adaptation: answers, mappings, choices and results."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any

from chunkstudio.adaptation.domains import Mappings
from chunkstudio.adaptation.lists import Answers
from chunkstudio.adaptation.rows import AgreementRow, AskRow
from chunkstudio.project.project import Project
from chunkstudio.project.store.records import CHOICES

_WORK = "adaptation"
# The choices, and the curve that the answers give. Release 1 kept these among the work.
_SHOWN = f"adaptation {CHOICES}"


def stamp(*parts: object) -> str:
    """A short name for whatever a result depends on."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


class AdaptationStore:
    """Each change is durable when its method returns. Results are found by a `stamp`."""

    def __init__(self, project: Project) -> None:
        self._project = project

    @property
    def replies(self) -> Answers:
        """Every word that was asked about, in order. A skipped one has no tags."""
        return {word: tuple(tags) for word, tags in self._get("replies", [])}

    @property
    def answers(self) -> Answers:
        """The replies, without the skipped words."""
        return {word: tags for word, tags in self.replies.items() if tags}

    def set_replies(self, replies: Answers) -> None:
        self._put("replies", list(replies.items()))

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

    def curve(self, inputs: str) -> dict[int, dict[str, float]]:
        """What was measured after each number of answers."""
        return dict(self._get(f"curve {inputs}", []))

    def set_curve(self, inputs: str, curve: Mapping[int, Mapping[str, float]]) -> None:
        self._put(f"curve {inputs}", sorted(curve.items()), _SHOWN)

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
