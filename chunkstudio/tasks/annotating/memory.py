"""What a project keeps of the loop on one layer. All else follows from the corpus's history."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from chunkstudio.annotation.checking.checks import Trial
from chunkstudio.annotation.checking.choosing import Reason
from chunkstudio.annotation.checking.plan import GroupName
from chunkstudio.project.project import Project
from chunkstudio.project.store.records import CHOICES, RecordChange

_PLACES = f"checking {CHOICES}"


@dataclass(frozen=True)
class Place:
    """Where the user is, and what they have chosen. Sentences go by id."""

    is_started: bool = False
    sentence: int | None = None
    # None for a sentence that the user went to.
    reason: Reason | None = None
    # What is suggested for it.
    shown: Trial | None = None
    skipped: frozenset[int] = frozenset()
    unticked: frozenset[GroupName] = frozenset()
    encoder: str = ""
    # The layer that holds another model's predictions.
    other_layer: str = ""
    # Whether suspects were listed. The list is not stored, and is made again on reopening.
    has_suspects: bool = False


class Memory:
    def __init__(self, project: Project, key: str) -> None:
        self._project, self._key, self._trials = project, key, f"checking trials {key}"

    def place(self) -> Place:
        # A record that cannot be understood costs the place, and must not cost the work.
        with suppress(KeyError, TypeError, ValueError):
            stored = self._project.records(_PLACES)[self._key]
            return Place(
                is_started=stored["started"],
                sentence=stored["sentence"],
                reason=stored["reason"] and Reason(stored["reason"]),
                shown=stored["shown"] and _trial(stored["shown"]),
                skipped=frozenset(stored["skipped"]),
                unticked=frozenset((change, phrase) for change, phrase in stored["unticked"]),
                encoder=stored["encoder"],
                other_layer=stored["other layer"],
                has_suspects=stored.get("has suspects", False),
            )
        return Place()

    def keep(self, place: Place) -> None:
        stored = {
            "started": place.is_started,
            "sentence": place.sentence,
            "reason": place.reason,
            "shown": place.shown and _stored(place.shown),
            "skipped": sorted(place.skipped),
            "unticked": sorted(place.unticked),
            "encoder": place.encoder,
            "other layer": place.other_layer,
            "has suspects": place.has_suspects,
        }
        self._project.put_record(_PLACES, self._key, stored)

    def stored_trials(self) -> Mapping[str, Any]:
        """For `trials_from`, which any thread may call."""
        return self._project.records(self._trials)

    def noting(self, sentence_id: int, trial: Trial) -> RecordChange:
        """Goes with the edit that checks the sentence, so undo takes both back."""
        key = str(sentence_id)
        return RecordChange(self._trials, key, self.stored_trials().get(key), _stored(trial))


def trials_from(stored: Mapping[str, Any]) -> dict[int, Trial]:
    return {int(key): _trial(each) for key, each in stored.items()}


def _stored(trial: Trial) -> dict[str, Any]:
    return {
        "learnt": trial.learnt,
        "asked": trial.was_asked,
        "given": trial.given,
        "suggested": trial.suggested,
        "odds": trial.odds,
    }


def _trial(stored: Mapping[str, Any]) -> Trial:
    given, suggested, odds = (tuple(stored[key]) for key in ("given", "suggested", "odds"))
    return Trial(stored["learnt"], stored["asked"], given, suggested, odds)
