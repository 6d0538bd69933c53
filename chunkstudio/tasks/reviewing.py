"""Finding the likely errors in a layer, and deciding them one by one."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from chunkstudio.annotation.checking.rounds import Round
from chunkstudio.annotation.suspects.beliefs import Advice
from chunkstudio.annotation.suspects.finding import Review, review_corpus
from chunkstudio.annotation.suspects.queue import Decision, Grouping, ReviewQueue
from chunkstudio.annotation.suspects.rejections import REJECTIONS
from chunkstudio.annotation.suspects.suggestions import Suggestion
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Status
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.project.decisions import Decisions
from chunkstudio.project.project import Change, Project
from chunkstudio.tasks.annotating.session import Session
from chunkstudio.tasks.choosing_layers import labelled_layer
from chunkstudio.tasks.files.predictions import OtherModel


def find_errors(
    corpus: Corpus,
    layer: str | None = None,
    progress: Progress = SILENT,
    *,
    encoder: str = "",
    predictions: OtherModel | Probabilities | None = None,
    learnt: Round | None = None,
) -> Review:
    """Rank the labels of a layer, by default the main one, by how likely each is to be wrong.

    What the checking loop has `learnt` of the same words has a say, and so have `predictions`.
    """
    if (main := corpus.main_layer) is None:
        raise ChunkStudioError(f"{corpus.name} has no labels to review.")
    name = labelled_layer(corpus, layer or main.name)
    kind, advice = corpus.layer(name).kind, []
    if isinstance(predictions, OtherModel):
        predictions = predictions.probabilities(corpus, corpus.layer(name))
    if predictions is not None:
        advice.append(Advice.of_a_model(predictions, kind))
    if learnt is not None:
        advice.append(Advice.of_checks(learnt.probabilities, kind, learnt.learnt))
    return review_corpus(corpus, name, progress, encoder, advice)


class OpenReview:
    """A queue, and the place in it that the user has reached."""

    def __init__(self, project: Project, queue: ReviewQueue) -> None:
        self.queue = queue
        self.place = 0
        # The place of a suggestion that the last change opened again, as an undo does.
        self.reopened: int | None = None
        # The user goes through these groups in turn, or with None through the queue.
        self.grouping: Grouping | None = None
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
        status = None if self.decision is Decision.ACCEPTED else Status.PREDICTED
        return corpus.with_column(suggestion.layer, column, status=status)

    def accept(self) -> None:
        self._decisions.accept(self.place)
        self.skip()

    def reject(self) -> None:
        self._decisions.reject(self.place)
        self.skip()

    def group(self, grouping: Grouping) -> list[int]:
        """The open places that go with this one. Checked sentences are spared, but for its own."""
        queue = self.queue
        places = np.array(queue.groups(grouping)[grouping.key(self.suggestion)])
        checked = (
            queue.corpus.layer(queue.layer).statuses[queue.sentences(places)] == Status.CHECKED
        )
        is_open = queue.decisions[places] == Decision.OPEN
        return list(places[is_open & (~checked | (places == self.place))].tolist())

    def decide_group(self, grouping: Grouping, *, accept: bool) -> int:
        """Gives how many suggestions were decided, in one step."""
        if not (places := self.group(grouping)):
            raise ChunkStudioError("No suggestion of this group is open.")
        self._decisions.decide_all(places, accept=accept)
        self.skip(whole_group=True)
        return len(places)

    def skip(self, *, whole_group: bool = False) -> None:
        queue = self.queue
        if self.grouping is None:
            place = queue.next_open(self.place)
        else:
            own = queue.groups(self.grouping)[self.grouping.key(self.suggestion)]
            order = np.concatenate(queue.ranked_groups(self.grouping))
            last = np.flatnonzero(order == (own[-1] if whole_group else self.place))[0]
            order = np.roll(order, -1 - last)
            place = next(iter(order[queue.decisions[order] == Decision.OPEN].tolist()), None)
        if place is not None:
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
        self, name: str, layer: str | None = None, encoder: str = "", session: Session | None = None
    ) -> Callable[[Progress], ReviewQueue]:
        """The slow work of finding errors, which any thread may do. Give its result to `open`.

        It learns from the checks of the layer's `session`, and from any other model that has.
        """
        corpus = self._project.corpora[name]
        rejections = list(self._project.records(REJECTIONS).values())
        predictions = session.learner.predictions() if session else None
        learn = session.learner.learning() if session and session.learner.has_examples else None

        def search(progress: Progress) -> ReviewQueue:
            learnt = learn(progress.part(0, 0.2)).round if learn else None
            rest = progress.part(0.2 * bool(learn), 1)
            found = find_errors(
                corpus, layer, rest, encoder=encoder, predictions=predictions, learnt=learnt
            )
            return ReviewQueue(found, rejections)

        return search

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


def review_command(session: Session, encoder: str) -> list[str | Corpus]:
    """The arguments of ``chunkstudio review``, which hears no checks and knows no rejections."""
    corpus, other = session.corpus, session.place.other_layer
    options: list[str | Corpus] = ["--layer", session.checks.given.name]
    options += ["--encoder", encoder] if encoder else []
    if other in session.learner.other_layers():
        options += ["--predictions", replace(corpus, all_layers=(corpus.layer(other),))]
    return ["review", corpus, *options, "--out", "review.csv"]
