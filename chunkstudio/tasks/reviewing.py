"""Finding the likely errors in a layer, and deciding them one by one."""

from collections.abc import Callable

import numpy as np

from chunkstudio.annotation.suspects.finding import Review, review_corpus
from chunkstudio.annotation.suspects.queue import Decision, ReviewQueue
from chunkstudio.annotation.suspects.rejections import REJECTIONS
from chunkstudio.annotation.suspects.suggestions import Suggestion
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.project.decisions import Decisions
from chunkstudio.project.project import Change, Project
from chunkstudio.tasks.choosing_layers import labelled_layer


def find_errors(
    corpus: Corpus, layer: str | None = None, progress: Progress = SILENT, *, encoder: str = ""
) -> Review:
    """Rank the labels of a layer, by default the main one, by how likely each is to be wrong."""
    if (main := corpus.main_layer) is None:
        raise ChunkStudioError(f"{corpus.name} has no labels to review.")
    return review_corpus(corpus, labelled_layer(corpus, layer or main.name), progress, encoder)


class OpenReview:
    """A queue, and the place in it that the user has reached."""

    def __init__(self, project: Project, queue: ReviewQueue) -> None:
        self.queue = queue
        self.place = 0
        # The place of a suggestion that the last change opened again, as an undo does.
        self.reopened: int | None = None
        self._decisions = Decisions(project, queue)

    @property
    def suggestion(self) -> Suggestion:
        return self.queue[self.place]

    @property
    def decision(self) -> Decision:
        return self.queue.decision(self.place)

    @property
    def sentence(self) -> int:
        return self.queue.corpus.sentence_of(self.suggestion.start)

    @property
    def is_finished(self) -> bool:
        return not self.queue.count(Decision.OPEN)

    def alternative(self) -> Corpus | None:
        """The corpus with the labels that it lacks: the suggested or, once accepted, the given."""
        if self.decision is Decision.EDITED:
            return None
        corpus, suggestion = self.queue.corpus, self.suggestion
        labels = suggestion.given if self.decision is Decision.ACCEPTED else suggestion.suggested
        tokens = np.arange(suggestion.start, suggestion.stop)
        column = corpus.layer(suggestion.layer).column.with_strings(tokens, labels)
        return corpus.with_column(suggestion.layer, column)

    def accept(self) -> None:
        self._decisions.accept(self.place)
        self.skip()

    def reject(self) -> None:
        self._decisions.reject(self.place)
        self.skip()

    def skip(self) -> None:
        if (place := self.queue.next_open(self.place)) is not None:
            self.go_to(place)

    def back(self) -> None:
        self.go_to(max(self.place - 1, 0))

    def go_to(self, place: int) -> None:
        self.place, self.reopened = place, None

    def follow(self, corpus: Corpus) -> None:
        was_closed = self.queue.decisions != Decision.OPEN
        self._decisions.follow(corpus)
        reopened = np.flatnonzero(was_closed & (self.queue.decisions == Decision.OPEN))
        # Many open at once when a removed layer comes back, and then the place is as good as any.
        stays = not len(reopened) or self.place in reopened
        self.reopened = None if stays else int(reopened[0])


class Reviews:
    """An open review for each corpus and layer of a project that was reviewed.

    They follow edits and renaming. One whose layer is removed waits, in case that is undone.
    """

    def __init__(self, project: Project, on_change: Callable[[], object] = lambda: None) -> None:
        self._project = project
        self._on_change = on_change
        self._open: dict[tuple[str | None, str | None], OpenReview] = {}
        project.subscribe(self._notice)

    def of(self, name: str | None, layer: str | None) -> OpenReview | None:
        review = self._open.get((name, layer))
        return review if review is not None and review.queue.has_layer else None

    def search(
        self, name: str, layer: str | None = None, encoder: str = ""
    ) -> Callable[[Progress], ReviewQueue]:
        """The slow work of finding errors, which any thread may do. Give its result to `open`."""
        corpus = self._project.corpora[name]
        rejections = list(self._project.records(REJECTIONS).values())
        return lambda progress: ReviewQueue(
            find_errors(corpus, layer, progress, encoder=encoder), rejections
        )

    def open(self, queue: ReviewQueue) -> None:
        """Start on the queue, in place of any earlier one of its corpus and layer."""
        self._follow(OpenReview(self._project, queue))

    def forget_rejections(self) -> int:
        """Let every rejected suggestion be made again. Gives how many there were."""
        count = len(self._project.records(REJECTIONS))
        self._project.delete_records(REJECTIONS)
        for review in self._open.values():
            review.follow(review.queue.corpus)
        self._follow()
        return count

    def _notice(self, change: Change) -> None:
        if change.kind in ("edit", "corpora"):
            self._follow()

    def _follow(self, *new: OpenReview) -> None:
        # Of two that come to have one name the later stays, so those that wait go first.
        reviews = [*sorted(self._open.values(), key=lambda each: each.queue.has_layer), *new]
        self._open = {}
        for review in reviews:
            review.reopened = None
            if (corpus := self._revision_of(review.queue.corpus)) is not None:
                if corpus is not review.queue.corpus:
                    review.follow(corpus)
                self._open[corpus.name, review.queue.layer] = review
        self._on_change()

    def _revision_of(self, old: Corpus) -> Corpus | None:
        corpora = self._project.corpora
        renamed = (
            each
            for each in corpora.values()
            if each.words is old.words and each.all_layers is old.all_layers
        )
        return corpora.get(old.name, next(renamed, None))
