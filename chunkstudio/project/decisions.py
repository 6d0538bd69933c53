"""Accepting and rejecting a review's suggestions, as steps that can be undone."""

import uuid
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chunkstudio.annotation.suspects.queue import Decision, ReviewQueue
from chunkstudio.annotation.suspects.rejections import REJECTIONS, rejection_record
from chunkstudio.annotation.suspects.suggestions import Suggestion
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.project.editing.relabelling import relabel
from chunkstudio.project.project import Project
from chunkstudio.project.store.records import RecordChange


class Decisions:
    """The project alone knows what was decided. Call `follow` whenever it changes.

    A decision is about a few words, so it leaves the status of their sentence as it is.
    """

    def __init__(self, project: Project, queue: ReviewQueue) -> None:
        self.queue = queue
        self._project = project
        # For each place of the queue, the records that have rejected it. Undo may remove any.
        self._keys: dict[int, list[str]] = {}

    def accept(self, place: int) -> None:
        if self.queue.decision(place) != Decision.ACCEPTED:
            self.decide_all([place], accept=True)

    def reject(self, place: int) -> None:
        if self.queue.decision(place) != Decision.REJECTED:
            self.decide_all([place], accept=False)

    def decide_all(self, places: Sequence[int], *, accept: bool) -> None:
        """In one step. Several places at once must all be open."""
        if any(self.queue.decision(place) == Decision.EDITED for place in places):
            raise ChunkStudioError("These words have been edited, so the suggestion has lapsed.")
        corpus, suggestions = self.queue.corpus, [self.queue[place] for place in places]
        tokens = np.concatenate([np.arange(x.start, x.stop, dtype=np.int32) for x in suggestions])
        labels = [label for x in suggestions for label in (x.suggested if accept else x.given)]
        what = "a suggestion" if len(places) == 1 else f"{len(places):,} suggestions"
        description = f"{'Accept' if accept else 'Reject'} {what}"
        edit = relabel(corpus, self.queue.layer, tokens, labels, description)
        if edit.is_empty:  # A rejection must still be a step, and undo must know where it was.
            kept = edit.old._replace(labels=Column.from_strings(labels))
            edit = replace(edit, tokens=tokens, old=kept, new=kept)
        change = self._withdrawal(places[0]) if accept else self._rejection(places, suggestions)
        self._project.apply(corpus.name, edit, change)

    def follow(self, corpus: Corpus) -> None:
        stored = self._project.records(REJECTIONS).keys()
        rejected = [place for place, keys in self._keys.items() if not stored.isdisjoint(keys)]
        self.queue.follow(corpus, rejected)

    def _rejection(self, places: Sequence[int], suggestions: list[Suggestion]) -> RecordChange:
        key = uuid.uuid4().hex
        for place in places:
            self._keys.setdefault(place, []).append(key)
        return RecordChange(
            REJECTIONS, key, None, rejection_record(self.queue.corpus, *suggestions)
        )

    def _withdrawal(self, place: int) -> RecordChange | None:
        """A record that rejected a whole group stays, for the rest of the group."""
        stored = self._project.records(REJECTIONS)
        shared = {key for at, keys in self._keys.items() if at != place for key in keys}
        own = (key for key in self._keys.get(place, ()) if key in stored and key not in shared)
        return next((RecordChange(REJECTIONS, key, stored[key], None) for key in own), None)
