"""The queues of the open project, and the decisions on them."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from chunkstudio.annotation.suspects.finding import review_corpus
from chunkstudio.annotation.suspects.queue import Decision, ReviewQueue
from chunkstudio.annotation.suspects.rejections import REJECTIONS
from chunkstudio.gui.studio import Studio
from chunkstudio.project.decisions import Decisions

_JOB = "review"


@dataclass(eq=False)
class Walk:
    """The decisions on a queue, and the place in it that the user has reached."""

    studio: Studio
    decisions: Decisions
    place: int = 0

    @property
    def queue(self) -> ReviewQueue:
        return self.decisions.queue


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

    def walk(self, name: str | None, layer: str) -> Walk | None:
        for walk in self._walks:
            if (walk.queue.corpus.name, walk.queue.layer) == (name, layer):
                return walk
        return None

    def build(self, name: str, layer: str) -> None:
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
        for walk in self._walks:
            walk.decisions.follow(walk.queue.corpus)
        self.changed.emit()
        self._studio.inform(f"Rejections forgotten: {count:,}. Find errors again to see them.")

    def _add(self, queue: ReviewQueue) -> None:
        replaced = self.walk(queue.corpus.name, queue.layer)
        self._walks = [walk for walk in self._walks if walk is not replaced]
        self._walks.append(Walk(self._studio, Decisions(self._studio.project, queue)))
        self._follow_names()

    def _follow_edit(self, name: str) -> None:
        for walk in self._walks:
            if walk.queue.corpus.name == name:
                closed = walk.queue.decisions != Decision.OPEN
                walk.decisions.follow(self._studio.project.corpora[name])
                reopened = closed & (walk.queue.decisions == Decision.OPEN)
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
                walk.decisions.follow(corpus)
        self.changed.emit()

    def _drop_all(self) -> None:
        self._walks.clear()
        self.changed.emit()
