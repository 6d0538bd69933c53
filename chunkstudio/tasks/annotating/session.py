"""The checking loop on one layer of a project's corpus. Nothing here waits for learning."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from chunkstudio.annotation.checking.checks import Checks, Trial
from chunkstudio.annotation.checking.choosing import Reason
from chunkstudio.annotation.checking.evidence import encoder_knowledge
from chunkstudio.annotation.checking.outcome import model_of
from chunkstudio.annotation.checking.plan import FILLING, GroupName, Plan
from chunkstudio.annotation.checking.rounds import next_question
from chunkstudio.annotation.suspects.suggestions import Suggestion
from chunkstudio.base.arrays import Mask
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus, offsets_from_lengths
from chunkstudio.corpus.layer import NO_TAG, Kind, Layer, Status
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.models.storage import save_model
from chunkstudio.project.editing.checking import apply_fixes, check_sentence
from chunkstudio.project.edits import Author, Edit, Marking, Relabelling
from chunkstudio.project.project import Project
from chunkstudio.project.provenance import layer_identity, resets_given, settled_after, trace
from chunkstudio.scoring.agreement import differing_stretches
from chunkstudio.tasks.annotating.lessons import Encoded, Homework, Lesson
from chunkstudio.tasks.annotating.memory import Memory
from chunkstudio.tasks.annotating.other_models import probabilities_of
from chunkstudio.tasks.annotating.report import write_report


class Session:
    """Call `follow` after each change that others make to the corpus.

    `learning` and `encoding` give slow work for any thread, whose results go to `take`.
    """

    def __init__(self, project: Project, name: str, layer: str) -> None:
        self._project, self.key = project, _key(project, name, layer)
        self._memory = Memory(project, self.key)
        self.place = self._memory.place()
        self.lesson: Lesson | None = None
        self._encoded: Encoded | None = None
        self._resets: list[Edit] | None = None
        self._predictions: tuple[Layer, Probabilities] | None = None
        # The ids of the sentences that were shown, and what was suggested for each.
        self._trail: list[int] = []
        self._shown: dict[int, Trial | None] = {}
        self._edits: Sequence[Edit] = ()
        self._layer = project.corpora[name].layer(layer)
        self._settled: Mask
        self.follow(name, layer)

    def follow(self, name: str, layer: str) -> None:
        corpus, edits = self._project.corpora[name], self._project.edits(name)
        resets = list(filter(resets_given, edits))
        if resets == self._resets and edits and edits[:-1] == self._edits:
            self._settled = settled_after(self._settled, layer, edits[-1])
        else:
            history = trace(corpus, layer, edits)
            self._settled = history.settled
            if resets != self._resets:
                self._resets, self._given = resets, history.given
        self._earlier, self._layer, self._edits = self._layer, corpus.layer(layer), edits
        self.checks = Checks(corpus, self._given, skipped=self.place.skipped)
        if self.place.sentence is not None and self.sentence is None:
            self.go_on()

    @property
    def corpus(self) -> Corpus:
        return self.checks.corpus

    @property
    def sentence(self) -> int | None:
        """The number of the sentence on screen. None before the start, and when all are checked."""
        sentence_id = self.place.sentence
        return None if sentence_id is None else self.corpus.info.number_of(sentence_id)

    @property
    def has_suggestion(self) -> bool:
        trial = self._trial()
        return trial is not None and bool(trial.learnt or trial.suggested != trial.given)

    def labels(self) -> list[str]:
        """What is suggested for the sentence, around the labels that the user has decided on."""
        sentence, layer, trial = self._required(), self.checks.layer, self._trial()
        start, stop = self.corpus.bounds(sentence)
        own = layer.column.take(slice(start, stop))
        if self.checks.checked[sentence] or trial is None or not self.has_suggestion:
            return own.strings()
        offsets, suggested = (
            offsets_from_lengths(np.array([len(own)])),
            Column.from_strings(trial.suggested),
        )
        changes = differing_stretches(own, suggested, offsets, layer.kind)
        changes = changes.take(changes.sums(self._settled[start:stop]) == 0)
        return own.overlaid(suggested, changes.mask(len(own))).strings()

    def first_doubt(self) -> tuple[int, int]:
        """The first stretch in which `labels` are not the given ones, or else the first word."""
        labels = Column.from_strings(self.labels())
        given = self._given.column.take(slice(*self.corpus.bounds(self._required())))
        offsets = offsets_from_lengths(np.array([len(labels)]))
        changes = differing_stretches(given, labels, offsets, self._given.kind)
        return (changes[0].start, changes[0].stop) if len(changes) else (0, 1)

    def is_about(self, sentence: int) -> bool:
        """Whether the last change, such as an undo, touched the labels of this sentence alone."""
        before, now = self._earlier, self.checks.layer
        if len(before.column) != len(now.column) or len(before.statuses) != len(now.statuses):
            return False
        touched = before.statuses != now.statuses
        touched[self.corpus.sentences_with(~now.column.matches(before.column))] = True
        return bool(touched[sentence] and touched.sum() == 1)

    def pending(self) -> tuple[list[Suggestion], int]:
        """The fixes that Apply would make, as of the lesson, and the sentences it would label."""
        if self.lesson is None:
            return [], 0
        plan, unticked = self.lesson.plan, self.place.unticked
        return plan.fixes(unticked), len(plan.filled) * (FILLING not in unticked)

    @property
    def is_waiting_for_proof(self) -> bool:
        """Whether some given labels are open, and the guard allows no change to them."""
        is_open = self._given.labelled & ~self.checks.checked
        return bool(is_open.any()) and not (self.lesson and len(self.lesson.round.fixes))

    def draft(self) -> Corpus:
        """The corpus with `labels` in the sentence, which is predicted if they are not its own."""
        sentence, layer, labels = self._required(), self.checks.layer, self.labels()
        start, stop = self.corpus.bounds(sentence)
        if labels == layer.column.strings(start, stop):
            return self.corpus
        statuses = layer.statuses.copy()
        statuses[sentence] = Status.PREDICTED
        column = layer.column.with_strings(np.arange(start, stop), labels)
        return self.corpus.with_layer(replace(layer.with_column(column), statuses=statuses))

    def start(self) -> None:
        self.change(is_started=True)
        if self.sentence is None:
            self.go_on()

    def change(self, **choices: Any) -> None:
        place = replace(self.place, **choices)
        if place != self.place:
            self._memory.keep(place)
            self.place, self.checks = place, replace(self.checks, skipped=place.skipped)

    def check(self, labels: Sequence[str], description: str = "") -> None:
        """Give the sentence its right labels, as one step, and stay on it."""
        sentence, corpus, trial = self._required(), self.corpus, self._trial()
        edit = check_sentence(corpus, self._given.name, sentence, labels, description)
        record = None
        if trial is not None and not self.checks.checked[sentence]:
            record = self._memory.noting(int(corpus.info.ids[sentence]), trial)
        self._project.apply(corpus.name, edit, record)
        self._catch_up()

    def accept(self) -> None:
        self._finish(self.labels())

    def keep_given(self) -> None:
        if not self._given.labelled[sentence := self._required()]:
            raise ChunkStudioError("This sentence came with no labels to keep.")
        self._finish(self._given.column.strings(*self.corpus.bounds(sentence)))

    def skip(self) -> None:
        """It comes round again when no other sentence is left."""
        if not self.checks.checked[sentence := self._required()]:
            self.change(skipped=self.place.skipped | {int(self.corpus.info.ids[sentence])})
        self.go_on()

    def back(self) -> None:
        numbers = (self.corpus.info.number_of(self._trail.pop()) for _ in range(len(self._trail)))
        if (sentence := next((x for x in numbers if x not in (None, self.sentence)), None)) is None:
            raise ChunkStudioError("No sentence was shown before this one.")
        self._show(sentence, None)

    def go_to(self, sentence: int) -> None:
        if sentence != self.sentence:
            self._leave()
            self._show(sentence, None)

    def go_on(self) -> None:
        self._leave()
        if not self.checks.askable.any():
            self.change(skipped=frozenset())
        question = next_question(self.checks, self.lesson.round if self.lesson else None)
        if question is None:
            self.change(sentence=None, reason=None, shown=None)
        else:
            self._show(*question)

    @property
    def has_lessons(self) -> bool:
        """Whether some sentences are checked, and others could learn from them."""
        return bool(self.checks.checked.any() and not self.checks.checked.all())

    @property
    def needs_learning(self) -> bool:
        lesson, checked = self.lesson, int(self.checks.checked.sum())
        return lesson is None or lesson.sources != self._sources() or lesson.round.is_over(checked)

    @property
    def needs_encoding(self) -> bool:
        encoded, name = self._encoded, self.place.encoder
        is_ready = encoded and encoded.name == name and encoded.basis.given is self._given
        return bool(name) and not is_ready

    def learning(self) -> Callable[[Progress], Lesson]:
        """It learns from every check so far, unless the lesson already has."""
        lesson = self.lesson
        if (
            lesson
            and not self.needs_learning
            and _labelling(self._edits) == _labelling(lesson.edits)
        ):
            return lambda _: lesson
        return Homework(
            self.checks,
            self._memory.stored_trials(),
            self._edits,
            lesson.own_evidence if lesson else None,
            self._encoded if self._encoded and self._encoded.name == self.place.encoder else None,
            self.predictions(),
            self._sources(),
        )

    def encoding(self) -> Callable[[Progress], Encoded]:
        name, checks, old = self.place.encoder, self.checks, self._encoded

        def encode(progress: Progress) -> Encoded:
            if old is not None and old.name == name and old.basis.starts_like(checks):
                return old._replace(basis=checks)
            return Encoded(name, checks, encoder_knowledge(checks, name, progress))

        return encode

    def take(self, result: Lesson | Encoded) -> None:
        if isinstance(result, Encoded):
            self._encoded = result
        else:
            self.lesson = result

    def saving_model(self, path: Path, encoder: str) -> Callable[[Progress], None]:
        """A model of the layer as Apply would leave it."""
        learn, place, seed = self.learning(), self.place, self.checks.seed

        def save(progress: Progress) -> None:
            plan = learn(progress.part(0, 0.2)).plan
            edit = apply_fixes(plan.corpus, plan.corpus, plan.layer, *plan.outcome(place.unticked))
            corpus, rest = edit.apply(plan.corpus), progress.part(0.2, 1)
            save_model(model_of(corpus, plan.layer, encoder, seed, rest), path)

        return save

    def reporting(self, path: Path) -> Callable[[], None]:
        return partial(write_report, self.corpus, self._given.name, self._edits, path)

    def predictions(self) -> Probabilities | None:
        if (layer := self._other_layer) is None:
            return None
        if self._predictions is None or self._predictions[0] is not layer:
            self._predictions = layer, probabilities_of(self._project, self.corpus, layer)
        return self._predictions[1]

    def other_layers(self) -> list[str]:
        """Those that could hold another model's predictions."""
        kindred = self.corpus.layers_of(self._given.kind)
        return [x.name for x in kindred if x.name != self._given.name and x.labelled.any()]

    def apply(self, plan: Plan, unticked: Iterable[GroupName]) -> int:
        """Carry out the plan as one step, and give the number of sentences that it changed."""
        self.change(unticked=frozenset(unticked))
        labels, sentences = plan.outcome(self.place.unticked)
        edit = apply_fixes(self.corpus, plan.corpus, plan.layer, labels, sentences)
        changed = np.union1d(self.corpus.sentences_of(edit.tokens), edit.sentences)
        self._project.apply(self.corpus.name, edit)
        self._catch_up()
        return len(changed)

    @property
    def _other_layer(self) -> Layer | None:
        name = self.place.other_layer
        return self.corpus.layer(name) if name in self.other_layers() else None

    def _catch_up(self) -> None:
        if self.corpus is not self._project.corpora[self.corpus.name]:
            self.follow(self.corpus.name, self._given.name)

    def _sources(self) -> tuple[object, ...]:
        encoded = self._encoded if self.place.encoder else None
        applied = [x for x in self._edits if isinstance(x, Relabelling) and x.author is Author.LOOP]
        return self._given, encoded and encoded.basis, self._other_layer, applied

    def _required(self) -> int:
        if (sentence := self.sentence) is None:
            raise ChunkStudioError("There is no sentence on screen to check.")
        return sentence

    def _trial(self) -> Trial | None:
        """What was suggested, unless the sentence's words or first labels have since changed."""
        shown = self.place.shown
        start, stop = self.corpus.bounds(self._required())
        return shown if shown is not None and len(shown.given) == stop - start else None

    def _finish(self, labels: Sequence[str]) -> None:
        if self._given.kind is Kind.TAGS and NO_TAG in labels:
            raise ChunkStudioError("Give each word a tag first, or skip the sentence.")
        self.check(labels)
        self.go_on()

    def _leave(self) -> None:
        if self.place.sentence is not None:
            self._trail.append(self.place.sentence)
            self._shown[self.place.sentence] = self.place.shown

    def _show(self, sentence: int, reason: Reason | None) -> None:
        """The suggestion is fixed here, so that it does not change under the user's eyes."""
        corpus, sentence_id = self.corpus, int(self.corpus.info.ids[sentence])
        trial = self._shown.get(sentence_id) if reason is None else None
        if trial is None and self.lesson is not None:
            trial = self.lesson.round.trial(corpus, sentence, was_asked=reason is not None)
        self.change(sentence=sentence_id, reason=reason, shown=trial)


class Sessions:
    """One for each layer of a project that is asked for, kept while the project is open."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._open: dict[str, Session] = {}

    def of(self, name: str, layer: str) -> Session:
        if (key := _key(self._project, name, layer)) not in self._open:
            self._open[key] = Session(self._project, name, layer)
        elif self._open[key].corpus is not self._project.corpora[name]:
            self._open[key].follow(name, layer)
        return self._open[key]


def _key(project: Project, name: str, layer: str) -> str:
    """It outlasts the renaming of the corpus or the layer."""
    return f"{project.id_of(name)} {layer_identity(layer, project.edits(name))}"


def _labelling(edits: Sequence[Edit]) -> list[Edit]:
    return [edit for edit in edits if not isinstance(edit, Marking)]
