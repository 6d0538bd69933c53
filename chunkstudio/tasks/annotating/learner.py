"""What one session has learnt, and the slow work that is due."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from chunkstudio.annotation.checking.checks import Checks
from chunkstudio.annotation.checking.evidence import encoder_knowledge
from chunkstudio.annotation.checking.outcome import model_of
from chunkstudio.annotation.checking.plan import Plan
from chunkstudio.annotation.checking.rounds import Round
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.layer import Layer
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.models.storage import save_model
from chunkstudio.project.editing.checking import apply_fixes
from chunkstudio.project.edits import Author, Edit, Marking, Relabelling
from chunkstudio.project.project import Project
from chunkstudio.scoring.agreement import is_same_text
from chunkstudio.tasks.annotating.lessons import Encoded, Lesson, RoundInputs
from chunkstudio.tasks.annotating.memory import Memory, Place
from chunkstudio.tasks.annotating.other_models import probabilities_of


class Snapshot(NamedTuple):
    """A session at one moment."""

    checks: Checks
    edits: Sequence[Edit]
    place: Place


class Learner:
    """Its methods give slow work for any thread. Lessons and vectors come back through `take`."""

    def __init__(self, project: Project, memory: Memory, snapshot: Callable[[], Snapshot]) -> None:
        self._project, self._memory, self._snapshot = project, memory, snapshot
        self.lesson: Lesson | None = None
        self._encoded: Encoded | None = None
        self._predictions: tuple[Layer, Probabilities] | None = None

    @property
    def round(self) -> Round | None:
        """The last one, unless the given labels have since been replaced or renamed."""
        if self.lesson is None:
            return None
        old, new = self.lesson.round.checks, self._snapshot().checks
        is_same = old.given is new.given or old.starts_like(new)
        return self.lesson.round if is_same or not is_same_text(old.corpus, new.corpus) else None

    @property
    def plan(self) -> Plan | None:
        """The last one, unless it has been applied or undone, or there is more to go by."""
        lesson = self.lesson
        return lesson.plan if lesson and lesson.sources == self._sources() else None

    @property
    def has_examples(self) -> bool:
        """Whether some sentences are checked, and others could learn from them."""
        checked = self._snapshot().checks.checked
        return bool(checked.any() and not checked.all())

    @property
    def needs_learning(self) -> bool:
        lesson, checked = self.lesson, int(self._snapshot().checks.checked.sum())
        return lesson is None or lesson.sources != self._sources() or lesson.round.is_over(checked)

    @property
    def needs_encoding(self) -> bool:
        (checks, _, place), encoded = self._snapshot(), self._chosen_encoder
        return bool(place.encoder) and (encoded is None or encoded.basis.given is not checks.given)

    def learning(self) -> Callable[[Progress], Lesson]:
        """It learns from every check so far, unless the last lesson already has."""
        (checks, edits, _), lesson = self._snapshot(), self.lesson
        if lesson and not self.needs_learning and _labelling(edits) == _labelling(lesson.edits):
            return lambda _: lesson
        return RoundInputs(
            checks,
            self._memory.stored_trials(),
            edits,
            lesson.own_evidence if lesson else None,
            self._chosen_encoder,
            self.predictions(),
            self._sources(),
        )

    def encoding(self) -> Callable[[Progress], Encoded]:
        (checks, _, place), old = self._snapshot(), self._chosen_encoder

        def encode(progress: Progress) -> Encoded:
            if old is not None and old.basis.starts_like(checks):
                return old._replace(basis=checks)
            return Encoded(
                place.encoder, checks, encoder_knowledge(checks, place.encoder, progress)
            )

        return encode

    def take(self, result: Lesson | Encoded) -> None:
        if isinstance(result, Encoded):
            self._encoded = result
        else:
            self.lesson = result

    def saving_model(self, path: Path, encoder: str) -> Callable[[Progress], None]:
        """A model of the layer as Apply would leave it."""
        (checks, _, place), learn = self._snapshot(), self.learning()

        def save(progress: Progress) -> None:
            plan = learn(progress.part(0, 0.2)).plan
            edit = apply_fixes(plan.corpus, plan.corpus, plan.layer, *plan.outcome(place.unticked))
            corpus, rest = edit.apply(plan.corpus), progress.part(0.2, 1)
            save_model(model_of(corpus, plan.layer, encoder, checks.seed, rest), path)

        return save

    def other_layers(self) -> list[str]:
        """Those that could hold another model's predictions."""
        checks = self._snapshot().checks
        kindred = checks.corpus.layers_of(checks.given.kind)
        return [x.name for x in kindred if x.name != checks.given.name and x.labelled.any()]

    def predictions(self) -> Probabilities | None:
        if (layer := self._other_layer) is None:
            return None
        if self._predictions is None or self._predictions[0] is not layer:
            corpus = self._snapshot().checks.corpus
            self._predictions = layer, probabilities_of(self._project, corpus, layer)
        return self._predictions[1]

    @property
    def _chosen_encoder(self) -> Encoded | None:
        encoded = self._encoded
        return encoded if encoded and encoded.name == self._snapshot().place.encoder else None

    @property
    def _other_layer(self) -> Layer | None:
        checks, _, place = self._snapshot()
        is_there = place.other_layer in self.other_layers()
        return checks.corpus.layer(place.other_layer) if is_there else None

    def _sources(self) -> tuple[object, ...]:
        """All but the checks that a lesson depends on. Each part is compared by identity."""
        (checks, edits, _), encoded = self._snapshot(), self._chosen_encoder
        applied = [x for x in edits if isinstance(x, Relabelling) and x.author is Author.LOOP]
        return checks.given, encoded and encoded.basis, self._other_layer, applied


def _labelling(edits: Sequence[Edit]) -> list[Edit]:
    return [edit for edit in edits if not isinstance(edit, Marking)]
