"""The queues of the open project, and the decisions on them."""

import uuid
from dataclasses import dataclass, field

from PySide6.QtCore import QObject, Signal

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Layer
from chunkstudio.gui.studio import Studio
from chunkstudio.project.edits import relabel
from chunkstudio.review.finding import review_corpus
from chunkstudio.review.queue import ReviewQueue, Status
from chunkstudio.review.rejections import REJECTIONS, rejection_record

_JOB = "review"


@dataclass(eq=False)
class Walk:
    """A queue, the place in it that the user has reached, and their decisions."""

    studio: Studio
    queue: ReviewQueue
    place: int = 0
    _rejection_keys: dict[int, str] = field(default_factory=dict)

    def accept(self) -> None:
        self._relabel(self.queue[self.place].suggested, "Accept a suggestion")
        if key := self._rejection_keys.get(self.place):
            self.studio.project.delete_records(REJECTIONS, [key])
            self.queue.set_rejected(self.place, rejected=False)

    def reject(self) -> None:
        suggestion = self.queue[self.place]
        self._relabel(suggestion.given, "Reject a suggestion")
        key = self._rejection_keys.setdefault(self.place, uuid.uuid4().hex)
        record = rejection_record(self.queue.corpus, suggestion)
        self.studio.project.put_record(REJECTIONS, key, record)
        self.queue.set_rejected(self.place, rejected=True)

    def _relabel(self, labels: tuple[str, ...], description: str) -> None:
        if self.queue.status(self.place) == Status.EDITED:
            raise ChunkStudioError("These words have been edited, so the suggestion has lapsed.")
        corpus, suggestion = self.queue.corpus, self.queue[self.place]
        tokens = range(suggestion.start, suggestion.stop)
        edit = relabel(corpus, suggestion.layer, tokens, labels, description)
        self.studio.project.apply(corpus.name, edit)


class Queues(QObject):
    """One queue for each corpus and layer that was reviewed. They follow edits and renaming."""

    # A queue was made or dropped, or the job that makes one started or ended.
    changed = Signal()
    # An edit reached this `Walk`. Also gives the place of a suggestion that it reopened, or -1.
    edited = Signal(object, int)

    def __init__(self, studio: Studio, parent: QObject) -> None:
        super().__init__(parent)
        self._studio = studio
        self._walks: list[Walk] = []
        studio.corpus_edited.connect(self._follow_edit)
        studio.corpora_changed.connect(self._follow_names)
        studio.project_replaced.connect(self._drop_all)

    @property
    def is_building(self) -> bool:
        return self._studio.jobs.is_running(_JOB)

    def walk(self, name: str | None, layer: Layer) -> Walk | None:
        for walk in self._walks:
            if (walk.queue.corpus.name, walk.queue.layer) == (name, layer):
                return walk
        return None

    def build(self, name: str, layer: Layer) -> None:
        corpus = self._studio.project.corpora[name]
        rejections = list(self._studio.project.records(REJECTIONS).values())
        self._studio.jobs.start(
            _JOB,
            f"Reviewing {name}",
            lambda progress: ReviewQueue(review_corpus(corpus, layer, progress), rejections),
            self._add,
            on_ended=self.changed.emit,
        )
        self.changed.emit()

    def forget_rejections(self) -> None:
        count = len(self._studio.project.records(REJECTIONS))
        self._studio.project.delete_records(REJECTIONS)
        self._studio.inform(f"Rejections forgotten: {count:,}. Find errors again to see them.")

    def _add(self, queue: ReviewQueue) -> None:
        replaced = self.walk(queue.corpus.name, queue.layer)
        self._walks = [walk for walk in self._walks if walk is not replaced]
        self._walks.append(Walk(self._studio, queue))
        self._follow_names()

    def _follow_edit(self, name: str) -> None:
        for walk in self._walks:
            if walk.queue.corpus.name == name:
                closed = walk.queue.statuses != Status.OPEN
                walk.queue.follow(self._studio.project.corpora[name])
                reopened = closed & (walk.queue.statuses == Status.OPEN)
                self.edited.emit(walk, int(reopened.argmax()) if reopened.any() else -1)

    def _follow_names(self) -> None:
        corpora = self._studio.project.corpora
        for walk in list(self._walks):
            old = walk.queue.corpus
            # Renaming keeps a corpus's columns.
            renamed = (
                each
                for each in corpora.values()
                if each.words is old.words and each.chunks is old.chunks and each.pos is old.pos
            )
            if (corpus := corpora.get(old.name, next(renamed, None))) is None:
                self._walks.remove(walk)
            elif corpus is not old:
                walk.queue.follow(corpus)
        self.changed.emit()

    def _drop_all(self) -> None:
        self._walks.clear()
        self.changed.emit()
