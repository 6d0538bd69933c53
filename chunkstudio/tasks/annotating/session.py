"""The checking loop on one layer of a project's corpus. Nothing here waits for learning."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from chunkstudio.annotation.checking.checks import Checks, Trial
from chunkstudio.annotation.checking.choosing import Reason
from chunkstudio.annotation.checking.plan import GroupName, Plan
from chunkstudio.annotation.checking.rounds import next_question
from chunkstudio.base.arrays import Mask
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import NO_TAG, Kind, Status
from chunkstudio.project.editing.checking import apply_fixes, check_sentence
from chunkstudio.project.editing.relabelling import layer_edit
from chunkstudio.project.edits import Edit
from chunkstudio.project.project import Project
from chunkstudio.project.provenance import layer_identity, resets_given, settled_after, trace
from chunkstudio.scoring.agreement import Differences, differing_stretches
from chunkstudio.tasks.annotating.learner import Learner, Snapshot
from chunkstudio.tasks.annotating.memory import Memory
from chunkstudio.tasks.annotating.report import ChangeReport
from chunkstudio.tasks.trail import Trail


class Session:
    """Call `follow` after each change that others make to the corpus."""

    def __init__(self, project: Project, name: str, layer: str) -> None:
        self._project, self._memory = project, Memory(project, _key(project, name, layer))
        self.place = self._memory.place()
        self.learner = Learner(project, self._memory, self._snapshot)
        self._resets: list[Edit] | None = None
        self._trail = Trail()
        # What was suggested for each sentence that was shown, by its id.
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
        if self.place.is_started and self.sentence is None:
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
        suggested = Column.from_strings(trial.suggested)
        changes = self._differences(own, suggested)
        changes = changes.take(changes.sums(self._settled[start:stop]) == 0)
        return own.overlaid(suggested, changes.mask(len(own))).strings()

    def first_doubt(self) -> tuple[int, int]:
        """The first stretch in which `labels` are not the given ones, or else the first word."""
        labels = Column.from_strings(self.labels())
        given = self._given.column.take(slice(*self.corpus.bounds(self._required())))
        changes = self._differences(given, labels)
        return (changes[0].start, changes[0].stop) if len(changes) else (0, 1)

    def is_about(self, sentence: int) -> bool:
        """Whether the last change, such as an undo, touched the labels of this sentence alone."""
        before, now = self._earlier, self.checks.layer
        if len(before.column) != len(now.column) or len(before.statuses) != len(now.statuses):
            return False
        touched = before.statuses != now.statuses
        touched[self.corpus.sentences_with(~now.column.matches(before.column))] = True
        return bool(touched[sentence] and touched.sum() == 1)

    def as_suggested(self) -> Corpus:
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

    def also_ask(self, other: str) -> None:
        """Hear another layer, or none. Its labels join this one's, to be suggested."""
        if other:
            layer, names = self.checks.layer, self.corpus.layer(other).label_set.names
            label_set, what = layer.label_set.including(names), f"Add the labels of {other}"
            self._project.apply(self.corpus.name, layer_edit(layer, what, label_set=label_set))
            self._catch_up()
        self.change(other_layer=other)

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
        self._show(self._trail.back(self.corpus, self.sentence), None)

    def go_to(self, sentence: int) -> None:
        if sentence != self.sentence:
            self._leave()
            self._show(sentence, None)

    def go_on(self) -> None:
        self._leave()
        if not self.checks.askable.any():
            self.change(skipped=frozenset())
        question = next_question(self.checks, self.learner.round)
        if question is None:
            self.change(sentence=None, reason=None, shown=None)
        else:
            self._show(*question)

    def apply(self, plan: Plan, unticked: Iterable[GroupName]) -> int:
        """Carry out the plan as one step, and give the number of sentences that it changed."""
        self.change(unticked=frozenset(unticked))
        labels, sentences = plan.outcome(self.place.unticked)
        edit = apply_fixes(self.corpus, plan.corpus, plan.layer, labels, sentences)
        changed = np.union1d(self.corpus.sentences_of(edit.tokens), edit.sentences)
        self._project.apply(self.corpus.name, edit)
        self._catch_up()
        return len(changed)

    def reporting(self) -> Callable[[], ChangeReport]:
        """Work for any thread."""
        return partial(ChangeReport.of, self.corpus, self._given.name, self._edits)

    def _differences(self, one: Column, other: Column) -> Differences:
        """Between two labellings of one sentence."""
        offsets = np.array([0, len(one)], dtype=np.int32)
        return differing_stretches(one, other, offsets, self._given.kind)

    def _snapshot(self) -> Snapshot:
        return Snapshot(self.checks, self._edits, self.place)

    def _catch_up(self) -> None:
        if self.corpus is not self._project.corpora[self.corpus.name]:
            self.follow(self.corpus.name, self._given.name)

    def _required(self) -> int:
        if (sentence := self.sentence) is None:
            raise ChunkStudioError("There is no sentence on screen to check.")
        return sentence

    def _trial(self) -> Trial | None:
        """What was suggested, unless the sentence's words or the layer's labels have changed."""
        shown, (start, stop) = self.place.shown, self.corpus.bounds(self._required())
        return shown if shown is not None and shown.fits(stop - start, self.checks.layer) else None

    def _finish(self, labels: Sequence[str]) -> None:
        if self._given.kind is Kind.TAGS and NO_TAG in labels:
            raise ChunkStudioError("Give each word a tag first, or skip the sentence.")
        self.check(labels)
        self.go_on()

    def _leave(self) -> None:
        if self.place.sentence is not None:
            self._trail.leave(self.place.sentence)
            self._shown[self.place.sentence] = self.place.shown

    def _show(self, sentence: int, reason: Reason | None) -> None:
        """The suggestion is fixed here, so that it does not change under the user's eyes."""
        corpus, sentence_id = self.corpus, int(self.corpus.info.ids[sentence])
        trial = self._shown.get(sentence_id) if reason is None else None
        if trial is None and (latest := self.learner.round) is not None:
            trial = latest.trial(corpus, sentence, was_asked=reason is not None)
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
