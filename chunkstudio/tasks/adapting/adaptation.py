"""A project's adaptation: its inputs, its answers and, once the taggers are trained, its loop."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from chunkstudio.adaptation.adapter import Adapter
from chunkstudio.adaptation.answers import Answers, Subject, described
from chunkstudio.adaptation.domains import Mappings
from chunkstudio.adaptation.lists import write_lexicon
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.project.adaptation import AdaptationStore
from chunkstudio.project.project import Project
from chunkstudio.tasks.adapting.inputs import Inputs
from chunkstudio.tasks.adapting.questions import QuestionLoop
from chunkstudio.tasks.adapting.tagging import Tagged, tag_target


class Adaptation:
    """`training` and `tagging` give slow work that any thread may do."""

    def __init__(self, project: Project) -> None:
        self.store = AdaptationStore(project)
        self.inputs: Inputs | None = None
        self.loop: QuestionLoop | None = None
        self._last_trained: Adapter | None = None

    @property
    def stamp(self) -> str:
        return "" if self.inputs is None else self.inputs.stamp

    @property
    def was_under_way(self) -> bool:
        """Whether the user has replied to questions about these very inputs."""
        return bool(self.store.replies and self.store.curve(self.stamp))

    def required_inputs(self) -> Inputs:
        if self.inputs is None:
            raise ChunkStudioError("Open a corpus first, and choose it here.")
        return self.inputs

    def required_loop(self) -> QuestionLoop:
        if self.loop is None:
            raise ChunkStudioError("Press Start first, to train the taggers.")
        return self.loop

    def choose(self, inputs: Inputs | None) -> None:
        """The loop goes on if they differ only in what it does not read, such as other layers."""
        before, self.inputs = self.stamp, inputs
        if self.stamp != before:
            self.loop = None

    def map_tags(self, tags: Mapping[str, str]) -> None:
        self.required_inputs().check_tag_map(tags)
        self._set_mappings(replace(self.store.mappings, tags=tags))

    def map_spellings(self, spellings: Mapping[str, str]) -> None:
        self._set_mappings(replace(self.store.mappings, spellings=spellings))

    def training(self) -> Callable[[Progress], Adapter]:
        """Give its result to `start`, unless the `stamp` has changed since."""
        return partial(self.required_inputs().train, earlier=self._last_trained)

    def start(self, adapter: Adapter) -> QuestionLoop:
        self._last_trained = adapter
        self.loop = QuestionLoop(adapter, self.store, self.stamp)
        return self.loop

    def tagging(self) -> Callable[[Progress], Tagged]:
        loop = self.required_loop()
        return partial(tag_target, self.required_inputs(), loop.answers, adapter=loop.adapter)

    def withdraw(self, subject: Subject) -> None:
        replies = {other: tags for other, tags in self.store.replies.items() if other != subject}
        self._replace(replies, f"Withdraw the answer for {described(subject)}")

    def withdraw_all(self) -> None:
        self._replace({}, "Withdraw all answers")

    def import_answers(self, path: Path) -> tuple[int, str]:
        """Add a list's answers, in place of any for the same. Gives how many, and any warning."""
        inputs = self.required_inputs()
        read = inputs.read_answers(path)
        kept = {each: tags for each, tags in self.store.replies.items() if tags or each not in read}
        self._replace(kept | dict(read), f"Import answers from {path.name}")
        return len(read), inputs.answers_warning(read)

    def exporting_answers(self) -> Callable[[Path], None]:
        """Refuses at once, before the user is asked for a file, if there is nothing to write."""
        if not (answers := self.store.answers):
            raise ChunkStudioError("There are no answers to export yet.")
        return partial(write_lexicon, answers)

    def _set_mappings(self, mappings: Mappings) -> None:
        self.store.set_mappings(mappings)
        if self.inputs is not None:
            self.choose(replace(self.inputs, mappings=mappings))

    def _replace(self, replies: Answers, description: str) -> None:
        if replies != self.store.replies:
            self.store.set_replies(replies, description)
            if self.loop is not None:
                self.loop.follow_replies()
