"""Looking over the current study as a whole: its figure and its tables."""

import importlib
from collections.abc import Sequence

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import CHUNK, POS, Kind
from chunkstudio.experiments.corpora import studied
from chunkstudio.experiments.published import published_rows
from chunkstudio.experiments.results import Result
from chunkstudio.figures.description.arrangement import MEASURES, Arrangement, Place
from chunkstudio.figures.description.edits import NO_EDITS, Edits
from chunkstudio.figures.description.figure import Figure
from chunkstudio.figures.description.measuring import Measuring
from chunkstudio.figures.description.results import results_figure
from chunkstudio.figures.tables.analysis import label_shift_table
from chunkstudio.figures.tables.results import (
    best_settings_table,
    results_table,
    significance_table,
)
from chunkstudio.figures.tables.table import Table
from chunkstudio.formats.datasets.public import is_conll2000
from chunkstudio.project.study_choices import StudyChoices
from chunkstudio.tasks.experiments.project_studies import Experiments

_ENOUGH_SEEDS = 5


def read_ahead() -> None:
    """Load what would otherwise double the wait for the first figure and table."""
    published_rows(CHUNK)
    importlib.import_module("scipy.special")


class Survey:
    """Of the study that was current when it was made. Its results fill in as they are kept."""

    def __init__(self, experiments: Experiments) -> None:
        self._experiments = experiments
        self.study = experiments.current
        self._runs = self.study.runs if self.study else ()
        self._arranged = Arrangement(self._runs)

    def is_of(self, experiments: Experiments) -> bool:
        """Whether it is still of the current study."""
        return experiments is self._experiments and experiments.current is self.study

    @property
    def results(self) -> list[Result]:
        return self._experiments.store.results_of(self._runs)

    @property
    def measures(self) -> Sequence[str]:
        return ["accuracy"] if self._arranged.kinds == {Kind.TAGS} else list(MEASURES)

    @property
    def is_stale(self) -> bool:
        return self.study is not None and self._experiments.is_stale(self.study)

    @property
    def varies_a_setting(self) -> bool:
        return self.study is not None and bool(self.study.choices.variation)

    @property
    def has_rivals(self) -> bool:
        return len(self._arranged.curves) > 1

    @property
    def advice(self) -> str:
        """For whoever reads the tests on screen, and not for a paper's caption."""
        is_weak = self.has_rivals and self.study and 1 < self.study.choices.seeds < _ENOUGH_SEEDS
        return f"Below {_ENOUGH_SEEDS} seeds, even a large gap may not pass." if is_weak else ""

    @property
    def has_failures(self) -> bool:
        return self.study is not None and bool(self.study.failures)

    @property
    def has_label_shift(self) -> bool:
        return self._domains() is not None

    def repeats_osborne(self, measure: str) -> bool:
        """Whether he published this measure, against noise, of these very labels."""
        if (
            measure != "f1"
            or self._arranged.axis.varies != "rate"
            or self._arranged.noise_in != "train"
        ):
            return False
        return (corpora := self._corpora()) is not None and is_conll2000(*corpora)

    def figure(self, measuring: Measuring, *, with_published: bool = False) -> Figure | None:
        if self.study is None:
            return None
        published: Sequence[Result] = ()
        if with_published and self.repeats_osborne(measuring.measure):
            published = published_rows(self._runs[0].layer)
        return results_figure(
            self.results, published=published, measuring=measuring, arrangement=self._arranged
        )

    def table(self, measuring: Measuring, edits: Edits = NO_EDITS) -> Table | None:
        if not (results := self.results):
            return None
        return results_table(results, measuring=measuring, arrangement=self._arranged, edits=edits)

    def tests(self, measuring: Measuring, edits: Edits = NO_EDITS) -> Table | None:
        if not (rows := self.results):
            return None
        return significance_table(
            rows, measuring=measuring, arrangement=self._arranged, edits=edits
        )

    def best_settings(self) -> Table | None:
        return best_settings_table(results) if (results := self.results) else None

    def label_shift(self) -> Table | None:
        domains = self._domains()
        return None if domains is None else label_shift_table(*domains, self._runs[0].layer)

    def failures(self) -> Table:
        causes = self.study.failures if self.study else {}
        rows = [[run.title, causes[run.key]] for run in self._runs if run.key in causes]
        return Table(
            ["Run", "Cause"], rows, "The other runs are kept. Running again retries these."
        )

    def place_of(self, result: Result) -> Place | None:
        """Where the figure has a result, which it has not of an imported one."""
        is_ours = any(run.key == result.key for run in self._runs)
        return self._arranged.place(result) if is_ours else None

    def place_of_cell(self, row: int, column: int, width: int) -> Place | None:
        """The place of a score in `table`. Its first columns hold none."""
        places = self._arranged.by_point()[row]
        curve = column - (width - len(places))
        return places[curve] if curve >= 0 else None

    def result_at(self, place: Place) -> Result | None:
        """That of the first seed."""
        return next(iter(self._arranged.gather(self.results).get(place, ())), None)

    def _corpora(self) -> tuple[Corpus, Corpus] | None:
        """The training and test corpora as the runs saw them, if the project still has both."""
        if not self._runs:
            return None
        run = self._runs[0]
        train, test = self._experiments.trained_and_tested(run)
        if train is None or test is None:
            return None
        return studied(train, run.layer), studied(test, run.layer)

    def _domains(self) -> tuple[Corpus, Corpus] | None:
        """The corpora of a study across domains, if both have POS tags beside its layer."""
        if self.study is None or not self.study.choices.crosses_domains:
            return None
        if (corpora := self._corpora()) is None:
            return None
        layer = self._runs[0].layer
        has_tags = (each.find_layer(POS) not in (None, each.layer(layer)) for each in corpora)
        return corpora if all(has_tags) else None


def seed_advice(choices: StudyChoices) -> str:
    """What is better known before a study is run."""
    is_weak = len(choices.models) > 1 and 1 < choices.seeds < _ENOUGH_SEEDS
    return f"Significance needs {_ENOUGH_SEEDS} seeds or more." if is_weak else ""
