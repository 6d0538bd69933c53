"""Accepting and rejecting a review's suggestions, as steps that can be undone."""

import uuid
from dataclasses import replace

import numpy as np

from chunkstudio.annotation.suspects.queue import Decision, ReviewQueue
from chunkstudio.annotation.suspects.rejections import REJECTIONS, rejection_record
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
        # Where the rejection at each place of the queue is stored, if it still stands.
        self._keys: dict[int, str] = {}

    def accept(self, place: int) -> None:
        if self.queue.decision(place) != Decision.ACCEPTED:
            self._decide(place, self.queue[place].suggested, "Accept a suggestion", None)

    def reject(self, place: int) -> None:
        if self.queue.decision(place) != Decision.REJECTED:
            rejection = rejection_record(self.queue.corpus, self.queue[place])
            self._decide(place, self.queue[place].given, "Reject a suggestion", rejection)

    def follow(self, corpus: Corpus) -> None:
        stored = self._project.records(REJECTIONS)
        self.queue.follow(corpus, [place for place, key in self._keys.items() if key in stored])

    def _decide(
        self, place: int, labels: tuple[str, ...], description: str, rejection: object
    ) -> None:
        if self.queue.decision(place) == Decision.EDITED:
            raise ChunkStudioError("These words have been edited, so the suggestion has lapsed.")
        corpus, suggestion = self.queue.corpus, self.queue[place]
        tokens = np.arange(suggestion.start, suggestion.stop, dtype=np.int32)
        edit = relabel(corpus, suggestion.layer, tokens, labels, description)
        if edit.is_empty:  # A rejection must still be a step, and undo must know where it was.
            kept = edit.old._replace(labels=Column.from_strings(labels))
            edit = replace(edit, tokens=tokens, old=kept, new=kept)
        key = self._keys.setdefault(place, uuid.uuid4().hex)
        before = self._project.records(REJECTIONS).get(key)
        change = None if before == rejection else RecordChange(REJECTIONS, key, before, rejection)
        self._project.apply(corpus.name, edit, change)
