"""Settling a merged corpus of a project. Nothing here waits for merging."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from chunkstudio.annotation.merging.team import Team
from chunkstudio.base.arrays import Ints, Longs
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.plurals import counted
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Layer, Status
from chunkstudio.project.editing.checking import apply_fixes, check_sentence
from chunkstudio.project.edits import Author
from chunkstudio.project.project import Project
from chunkstudio.project.store.records import CHOICES
from chunkstudio.scoring.agreement import differing_stretches, is_same_text
from chunkstudio.tasks.merging.findings import Findings
from chunkstudio.tasks.merging.merging import Merging, Roster
from chunkstudio.tasks.merging.recipes import LayerKey, Recipe, keep_merged, recipe_for
from chunkstudio.tasks.trail import Trail

_PLACES = f"settling {CHOICES}"


class Reading(NamedTuple):
    """One way of labelling a sentence, and who chose it."""

    labels: list[str]
    annotators: list[str]


class Session:
    """The corpus and its layer are read from the project, so it follows every edit and undo."""

    def __init__(self, project: Project, recipe: Recipe, findings: Findings | None = None) -> None:
        self._project, self.recipe, self.findings = project, recipe, findings
        self._key, self._trail = str(recipe.result.corpus), Trail()
        # These go by id.
        place = project.records(_PLACES).get(self._key, {})
        self._sentence: int | None = place.get("sentence")
        self._skipped: set[int] = set(place.get("skipped", ()))
        self._team: Team | None = None
        self._known: Layer | None = None if findings is None else self.layer
        if findings is not None:
            self.go_on()

    @property
    def corpus(self) -> Corpus:
        return self.recipe.merged(self._project).corpus

    @property
    def layer(self) -> Layer:
        corpus, name = self.recipe.merged(self._project)
        return corpus.layer(name)

    @property
    def team(self) -> Team:
        """Its ballots fit today's sentences. Its labels and checks may be older."""
        assert self.findings is not None
        corpus, team = self.corpus, self._team
        if (
            team is None
            or team.corpus.words is not corpus.words
            or team.corpus.offsets is not corpus.offsets
        ):
            team = self._team = self.findings.merged.roster.team.on_revision(
                corpus, self.layer.name
            )
        return team

    @property
    def needs_merging(self) -> bool:
        return self._known is not self.layer or not self._has_same_sources()

    def merging(self) -> Callable[[Progress], Findings]:
        """Work for any thread, whose result goes to `take`."""
        corpus, layer = self.recipe.merged(self._project)
        choice = self.recipe.choice(self._project)
        roster = self.findings.merged.roster if self.findings and self._has_same_sources() else None
        edits, merging = self._project.edits(corpus.name), self.recipe.merging

        def work(progress: Progress) -> Findings:
            own = roster or Roster.of(choice, progress.part(0, 0.1))
            merged = own.merged(merging, progress.part(0.1, 1), own.team.on_revision(corpus, layer))
            return Findings.later(choice, merged, edits)

        return work

    def take(self, findings: Findings) -> None:
        self.findings, self._team = findings, None
        self._known = findings.merged.consensus.team.merged
        if self.sentence is None:
            self.go_on()

    @property
    def sentence(self) -> int | None:
        """The number of the one on screen. None when nothing is left to settle."""
        return None if self._sentence is None else self.corpus.info.number_of(self._sentence)

    def queue(self) -> Longs:
        """The disputed sentences that are not settled, the most doubtful first."""
        assert self.findings is not None
        consensus, info = self.findings.merged.consensus, self.corpus.info
        known = consensus.team.corpus.info
        doubts = np.zeros(max(info.next_id, known.next_id))
        doubts[known.ids] = consensus.doubts
        left = np.flatnonzero(self.team.disputed & (self.layer.statuses != Status.CHECKED))
        return left[np.argsort(-doubts[info.ids[left]], kind="stable")]

    def readings(self) -> list[Reading]:
        """Of the sentence on screen, the commonest first."""
        people: dict[tuple[str, ...], list[str]] = {}
        for annotator, labels in self.team.ballots_on(self._required()).items():
            people.setdefault(tuple(labels), []).append(self.team.names[annotator])
        found = (Reading(list(labels), names) for labels, names in people.items())
        return sorted(found, key=lambda each: -len(each.annotators))

    def labels(self) -> list[str]:
        return self.layer.column.strings(*self.corpus.bounds(self._required()))

    def disputes(self) -> list[range]:
        """The stretches of the sentence in which any reading differs from the merged labels."""
        stretches = sorted(
            (x for each in self.readings() for x in self._differences(each)), key=lambda x: x.start
        )
        joined = stretches[:1]
        for each in stretches[1:]:
            if each.start < joined[-1].stop:
                joined[-1] = range(joined[-1].start, max(joined[-1].stop, each.stop))
            else:
                joined.append(each)
        return joined

    def accept(self) -> None:
        self._settle(self.labels(), "")
        self.go_on()

    def take_reading(self, reading: Reading) -> None:
        self._settle(reading.labels, f" as {reading.annotators[0]} has it")
        self.go_on()

    def take_stretch(self, reading: Reading, start: int, stop: int) -> None:
        """Take the reading's labels wherever a difference touches these words, and stay."""
        labels = self.labels()
        for each in self._differences(reading):
            if each.start < stop and start < each.stop:
                labels[each.start : each.stop] = reading.labels[each.start : each.stop]
        self._settle(labels, f" in part as {reading.annotators[0]} has it")

    def skip(self) -> None:
        """It comes round again when no other sentence is left."""
        self._skipped.add(int(self.corpus.info.ids[self._required()]))
        self.go_on()

    def back(self) -> None:
        self._show(self._trail.back(self.corpus, self.sentence))

    def go_to(self, sentence: int | None) -> None:
        self._trail.leave(self._sentence)
        self._show(sentence)

    def return_to(self, sentence: int) -> None:
        """After an undo or a redo there, if it is one that was shown."""
        if sentence != self.sentence and int(self.corpus.info.ids[sentence]) in self._trail:
            self.go_to(sentence)

    def go_on(self) -> None:
        queue = self.queue()
        fresh = queue[~np.isin(self.corpus.info.ids[queue], list(self._skipped))]
        if not len(fresh):
            self._skipped.clear()
            fresh = np.append(queue[queue != self.sentence], queue)
        self.go_to(int(fresh[0]) if len(fresh) else None)

    def outdated(self) -> Ints:
        """The sentences that `update` would change."""
        if self.findings is None or not is_same_text(self.corpus, self.findings.merged.corpus):
            return np.empty(0, dtype=np.int32)
        consensus, layer = self.findings.merged.consensus, self.layer
        edited = self.corpus.sentences_with(~layer.column.matches(consensus.team.merged.column))
        sentences = np.setdiff1d(self.findings.outdated, edited)
        return np.asarray(sentences[layer.statuses[sentences] != Status.CHECKED], dtype=np.int32)

    def update(self) -> int:
        """Give those the labels that they would now be merged to, as one step. Says how many."""
        if count := len(sentences := self.outdated()):
            assert self.findings is not None
            corpus, labels = self.corpus, self.findings.merged.consensus.labels
            edit = apply_fixes(corpus, corpus, self.layer.name, labels, sentences)
            description = f"Merge {counted(count, 'sentence')} again"
            # As the merge's labels, they are what Annotate takes as given.
            edit = replace(edit, description=description, author=Author.LABELLER)
            self._project.apply(corpus.name, edit)
        return count

    def _show(self, sentence: int | None) -> None:
        self._sentence = None if sentence is None else int(self.corpus.info.ids[sentence])
        place = {"sentence": self._sentence, "skipped": sorted(self._skipped)}
        # The place is not the user's work, so a project that cannot be written can be looked at.
        with suppress(ChunkStudioError):
            self._project.put_record(_PLACES, self._key, place)

    def _has_same_sources(self) -> bool:
        now = self.recipe.choice(self._project)
        return self.findings is not None and self.findings.choice.is_same(now)

    def _required(self) -> int:
        if (sentence := self.sentence) is None:
            raise ChunkStudioError("There is no sentence on screen to settle.")
        return sentence

    def _differences(self, reading: Reading) -> list[range]:
        own, theirs = Column.from_strings(self.labels()), Column.from_strings(reading.labels)
        offsets = np.array([0, len(own)], dtype=np.int32)
        found = differing_stretches(own, theirs, offsets, self.layer.kind)
        return [found[number] for number in range(len(found))]

    def _settle(self, labels: Sequence[str], how: str) -> None:
        corpus, sentence = self.corpus, self._required()
        description = f"Settle sentence {sentence + 1:,}{how}"
        edit = check_sentence(corpus, self.layer.name, sentence, labels, description)
        self._project.apply(corpus.name, edit)


class Sessions:
    """One for each merge of a project that is asked for, kept while the project is open."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._open: dict[LayerKey, Session] = {}

    def of(self, name: str) -> Session | None:
        """Of the merge that made this corpus, or else of the latest that drew on it."""
        if (recipe := recipe_for(self.project, name)) is None:
            return None
        if recipe.result not in self._open:
            self._open[recipe.result] = Session(self.project, recipe)
        return self._open[recipe.result]

    def begin(self, sources: Sequence[LayerKey], merging: Merging, findings: Findings) -> Session:
        """Add a new merge to the project."""
        recipe = keep_merged(self.project, sources, merging, findings.merged)
        session = self._open[recipe.result] = Session(self.project, recipe, findings)
        return session
