"""The studies of a project: setting one up, running it into the project, and what it found."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.experiments.command import study_arguments
from chunkstudio.experiments.corpora import corpus_with
from chunkstudio.experiments.label_sets import label_warning
from chunkstudio.experiments.predictions import pack_labels
from chunkstudio.experiments.results import Result, write_rows
from chunkstudio.experiments.runs import Failure, Run
from chunkstudio.experiments.study import Study
from chunkstudio.experiments.sweep import run_sweep
from chunkstudio.models.registry import ModelSpec
from chunkstudio.noise.noisy import NoiseSettings
from chunkstudio.noise.registry import noise_model
from chunkstudio.project.project import Project
from chunkstudio.project.studies import StoredStudy, StudyStore
from chunkstudio.project.study_choices import StudyChoices
from chunkstudio.tasks.adding_noise import chosen_labelling
from chunkstudio.tasks.experiments.sweeping import plan_study
from chunkstudio.tasks.plugins import absent_plugins, edited_plugins

# A result with its packed labels, on its way from a job's thread to the project.
Finished = tuple[Result, bytes]
Work = Callable[[Progress, Callable[[Finished], None]], list[Failure]]

TESTS_ON_TRAINING = "The models would be tested on what they train on."
_DROPPED = {"keep": (False,), "remove": (True,), "compare": (False, True)}
_STALE = (
    "These results are stale: a corpus was edited or removed since. Run again, or undo the change."
)


class Outlook(NamedTuple):
    """What running the choices would do."""

    runs: int
    done: int
    # Whether the runs that are left are the rest of the current study.
    resumes: bool


class Experiments:
    """A project's studies, of which one is current. Use it from the project's thread."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.store = StudyStore(project)
        self.current = self._newest()

    def results(self) -> list[Result]:
        return self.store.results_of(self.current.runs) if self.current else []

    def outlook(self, choices: StudyChoices) -> Outlook:
        """Raises if the choices make no study."""
        keys = [run.key for run in chosen_study(choices, self.project.corpora).runs()]
        done = sum(key in self.store.results for key in keys)
        is_current = self.current is not None and keys == [run.key for run in self.current.runs]
        resumes = is_current and done < len(keys)
        return Outlook(len(keys), done, resumes)

    def warning(self, choices: StudyChoices) -> str:
        """What speaks against running the choices, if anything."""
        if choices.trained_on == choices.test:
            return TESTS_ON_TRAINING
        return label_warning(chosen_study(choices, self.project.corpora).corpora)

    def encoders(self, choices: StudyChoices) -> list[str]:
        """Those that the runs which are left to do would use."""
        runs = chosen_study(choices, self.project.corpora).runs()
        models = {run.model for run in runs if run.key not in self.store.results}
        return sorted({ModelSpec.parse(model).encoder for model in models} - {""})

    def start(self, choices: StudyChoices, scheduler: str = "") -> Work | None:
        """Make the study current, and give the work that is left, if any, for another thread.

        What the work publishes goes to `keep`, and what it returns to `finish`.
        """
        study = chosen_study(choices, self.project.corpora)
        stored = StoredStudy(choices, tuple(study.runs()))
        self.store.put_study(stored)
        self.current = stored
        done = self.results()
        return None if len(done) == len(stored.runs) else partial(_run, study, done, scheduler)

    def keep(self, finished: Finished) -> None:
        self.store.put_result(*finished)

    def finish(self, study: StoredStudy, failures: Sequence[Failure]) -> str:
        """Store why any runs failed, and say so."""
        if not failures:
            return ""
        failed = replace(study, failures={run.key: cause for run, cause in failures})
        self.store.put_study(failed)
        self.current = failed if self.current is study else self.current
        return f"{len(failures):,} of {len(study.runs):,} runs failed. {failures[0]}"

    def forget(self) -> None:
        """Delete the current study, and turn to the newest that is left."""
        if self.current is not None:
            try:
                self.store.remove_study(self.current)
            finally:  # The study may be gone although its results are not.
                if self.current.key not in self.store.studies:
                    self.current = self._newest()

    def is_stale(self, study: StoredStudy) -> bool:
        return self._has_stale_corpus(study) or bool(edited_plugins(study.plugins))

    def _has_stale_corpus(self, study: StoredStudy) -> bool:
        return any(run.is_stale(self.project.corpora.values()) for run in study.by_noise)

    def trained_and_tested(self, run: Run) -> tuple[Corpus | None, Corpus | None]:
        """The project's corpora, each if it is still as the run saw it."""
        return self._find(run.train_fingerprint, run), self._find(run.test_fingerprint, run)

    def choices_of(self, study: StoredStudy) -> StudyChoices:
        """The study's choices, with the present names of corpora that were renamed since."""
        run, choices = study.runs[0], study.choices
        then = {
            run.train: run.train_fingerprint,
            run.added: run.added_fingerprint,
            run.test: run.test_fingerprint,
        }

        def now(name: str) -> str:
            renamed = None if name in self.project.corpora else self._find(then.get(name, ""), run)
            return name if renamed is None else renamed.name

        labels, corpora = choices.noise_labels, self.project.corpora
        if labels not in corpora:
            found = (each.other_labels(corpora.values()) for each in study.by_noise)
            labels = next((each.name for each in found if each is not None), labels)
        return replace(
            choices,
            train=now(choices.train),
            other=now(choices.other),
            test=now(choices.test),
            noise_labels=labels,
        )

    def caveat(self, *, is_running: bool) -> str:
        """What a reader of the current study's results should know, if anything."""
        if (study := self.current) is None:
            return ""
        if self._has_stale_corpus(study):
            return _STALE
        if edited := edited_plugins(study.plugins):
            return (
                f"The results of {', '.join(edited)} are stale: the plug-in was edited since. "
                "Run again to redo just those."
            )
        if (done := len(self.results())) < len(study.runs) and not is_running:
            failed = f", and {len(study.failures):,} failed" if study.failures else ""
            return f"{done:,} of {len(study.runs):,} runs are done{failed}."
        if absent := absent_plugins(study.plugins):
            return f"To run {', '.join(absent)} again, load the plug-in from the File menu."
        run = study.runs[0]
        if run.test_fingerprint in (run.train_fingerprint, run.added_fingerprint):
            return "The models were tested on what they trained on. Split the corpus in Corpus."
        if run.added_fingerprint == run.train_fingerprint:
            return "The corpus was added to itself. Choose another one after Add."
        return ""

    def command(self, choices: StudyChoices, scheduler: str = "") -> list[str | Corpus]:
        """The arguments of ``chunkstudio`` that run the same study."""
        words = study_arguments(chosen_study(choices, self.project.corpora))
        return [*words, *(("--scheduler", scheduler) if scheduler else ()), "--out", "results.csv"]

    def export_results(self, path: Path) -> None:
        write_rows(path, self.results())

    def _find(self, fingerprint: str, run: Run) -> Corpus | None:
        return corpus_with(fingerprint, run.layer, self.project.corpora.values())

    def _newest(self) -> StoredStudy | None:
        return next(reversed(self.store.studies.values()), None)


def chosen_study(choices: StudyChoices, corpora: Mapping[str, Corpus]) -> Study:
    """Each kind of study takes its own choices, and ignores those that the form hides."""

    def corpus(name: str) -> Corpus:
        if name not in corpora:
            raise ChunkStudioError("Open a labelled corpus first, and choose it here.")
        return corpora[name]

    is_noisy = choices.kind == "noise"
    if is_noisy and not choices.noises:
        raise ChunkStudioError("Choose at least one noise model.")
    train, test = corpus(choices.trained_on), corpus(choices.test)
    add = corpus(choices.train) if choices.kind in ("mix", "learning") else None
    is_paired = is_noisy and any(noise_model(name).is_paired for name in choices.noises)
    settings = NoiseSettings.parse(choices.noise_settings if is_noisy else "").without_labels()
    layer = _common_name(choices.layer, train, [test, add or test])
    other = corpora.get(choices.noise_labels) if is_paired else None
    if labels := chosen_labelling(train, layer, other, choices.noise_layer):
        settings = replace(settings, labels_layer=labels.layer)
    return plan_study(
        None if choices.kind == "learning" else train,
        test,
        choices.models,
        add=add,
        steps=choices.steps,
        layer=layer,
        noises=choices.noises if is_noisy else (),
        rates=choices.rates if is_noisy else None,
        noise_settings=settings.changed(),
        noise_in=choices.noise_in if is_noisy else "train",
        noise_labels=None if labels is None else labels.corpus,
        seeds=choices.seeds,
        variations=[choices.variation] if choices.variation else [],
        held_out=choices.held_out if choices.variation else 0,
        drop_interjections=_DROPPED[choices.interjections if choices.crosses_domains else "keep"],
    )


def _common_name(layer: str, train: Corpus, others: Sequence[Corpus]) -> str:
    """One corpus's ``xpos`` is another's ``pos``, so the alias serves where the name does not."""
    names = filter(None, (layer, train.layer(layer).alias))
    return next((name for name in names if all(c.find_layer(name) for c in others)), layer)


def _run(
    study: Study,
    done: list[Result],
    scheduler: str,
    progress: Progress,
    publish: Callable[[Finished], None],
) -> list[Failure]:
    return run_sweep(
        study,
        progress,
        on_result=lambda result, analysis: publish((result, pack_labels(analysis.predicted))),
        done=done,
        scheduler=scheduler or None,
    ).failures
