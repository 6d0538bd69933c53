import threading
from dataclasses import replace

import pytest

from chunkstudio.base.errors import Cancelled, ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.experiments import workers
from chunkstudio.experiments.summary import best_settings
from chunkstudio.experiments.sweep import run_sweep
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from chunkstudio.noise.registry import apply_noise
from chunkstudio.scoring.chunks import score_labels


def untimed(rows):
    return [replace(row, seconds=None) for row in rows]


@pytest.fixture
def intercept(monkeypatch):
    """Call a function with the learners of each task, before the task is performed."""

    def install(before):
        def predict_all(learners, *arguments):
            before([str(learner) for learner in learners])
            return real(learners, *arguments)

        monkeypatch.setattr(workers, "predict_all", predict_all)

    real = workers.predict_all
    return install


def test_each_row_is_what_training_that_parser_alone_gives(plan_of):
    plan, results = plan_of(), []
    outcome = run_sweep(plan, on_result=results.append)
    assert [row.key for row in outcome.rows] == [run.key for run in plan.runs()]
    assert len(results) == 40
    for row, labels in results:
        noisy = apply_noise(plan.train, row.noise, row.rate, row.seed).corpus
        alone = ModelSpec.parse(row.model).fit(Training(noisy, seed=row.seed)).predict(plan.test)
        scores = score_labels(plan.test.chunks, alone, plan.test.offsets)
        assert labels == alone
        assert (row.precision, row.recall, row.f1, row.accuracy) == pytest.approx(
            (scores.precision, scores.recall, scores.f1, scores.accuracy), abs=1e-4
        )


def test_one_thread_two_threads_and_a_resumed_sweep_give_the_same_rows(plan_of):
    plan, progress, before, after = plan_of(), Progress(), [], []

    def stop_after_some(result):
        before.append(result.row)
        if len(before) == 13:
            progress.cancel()

    with pytest.raises(Cancelled):
        run_sweep(plan, progress, on_result=stop_after_some)
    resumed = run_sweep(plan, done=before, on_result=lambda result: after.append(result.row))
    assert after
    assert sorted(row.key for row in before + after) == sorted(run.key for run in plan.runs())
    one, two = (untimed(run_sweep(plan, jobs=jobs).rows) for jobs in (1, 2))
    assert one == two == untimed(resumed.rows)


def test_equal_conditions_votes_and_settings_share_their_work(plan_of, intercept):
    tasks = []
    intercept(tasks.append)
    parsers = ["mbl", "mbl:k=3", "mbl:k=5", "tnt", "vote-tnt", "vote-mbl"]
    plan = plan_of(parsers=parsers, noises=["white", "filled", "all"], rates=[0], seeds=1)
    assert len(run_sweep(plan).rows) == 18
    assert sorted(tasks) == [["maxent"], ["mbl", "mbl:k=5"], ["tnt"]]


def test_a_single_condition_uses_several_threads(plan_of, intercept):
    all_three_at_once = threading.Barrier(3, timeout=60)
    intercept(lambda _: all_three_at_once.wait())
    outcome = run_sweep(plan_of(parsers=["vote-mbl"], noises=[], rates=[0], seeds=1), jobs=3)
    assert (len(outcome.rows), outcome.failures) == (1, [])


def test_a_failed_run_takes_only_its_votes_with_it(plan_of, intercept):
    def break_tnt(learners):
        if learners == ["tnt"]:
            raise MemoryError

    intercept(break_tnt)
    outcome = run_sweep(plan_of(noises=["white"], rates=[30], seeds=1))
    assert [row.model for row in outcome.rows] == ["baseline", "mbl:k=1", "mbl:k=5"]
    assert sorted(map(str, outcome.failures)) == [
        "tnt, white 30, seed 1: MemoryError()",
        "vote-mbl:iterations=10, white 30, seed 1: MemoryError()",
    ]


def test_a_row_that_cannot_be_stored_ends_the_sweep_and_its_threads(plan_of):
    def full_disk(_):
        raise ChunkStudioError("No space left.")

    with pytest.raises(ChunkStudioError, match="No space"):
        run_sweep(plan_of(), on_result=full_disk)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("sweep")]


def test_progress_names_the_noise_and_counts_runs(plan_of):
    reports = []
    run_sweep(plan_of(), Progress(lambda *report: reports.append(report)), jobs=1)
    assert reports[0] == (0, "Sweep: white, 0 of 40 runs")
    assert reports[-1] == (1, "Sweep: 40 of 40 runs")
    assert any(message.startswith("Sweep: all, ") for _, message in reports)


def test_settings_are_picked_on_held_out_sentences_whatever_the_test_set(plan_of, dialogue):
    plan = plan_of(parsers=["mbl:k=1", "mbl:k=7"], noises=["white"], rates=[0, 60], held_out=20)
    rows, elsewhere = run_sweep(plan).rows, run_sweep(replace(plan, test=dialogue)).rows
    assert [row.held_out_f1 for row in rows] == [row.held_out_f1 for row in elsewhere]
    assert [row.f1 for row in rows] == [row.f1 for row in run_sweep(replace(plan, held_out=0)).rows]
    assert [(best.first.rate, best.first.settings) for best in best_settings(rows)] == [
        (0, "k=1"),
        (60, "k=7"),
    ]


def test_a_learning_curve_rises(plan_of):
    plan = plan_of(parsers=["tnt"], noises=[], rates=[0], seeds=1, shares=[5, 30, 100])
    small, medium, whole = run_sweep(plan).rows
    assert small.f1 < medium.f1 < whole.f1
    assert small.train_tokens < medium.train_tokens < whole.train_tokens == plan.train.token_count
