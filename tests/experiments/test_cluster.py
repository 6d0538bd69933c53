import json
import logging
import socket
import subprocess
import sys
import threading
import time
from dataclasses import replace

import psutil
import pytest

from chunkstudio.base.errors import Cancelled, ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.experiments.sweep import run_sweep
from chunkstudio.experiments.workers import Workers
from tests.tasks.layered import layered

distributed = pytest.importorskip("distributed")
from chunkstudio.experiments import cluster  # noqa: E402
from tests.experiments.loopback import loopback_cluster  # noqa: E402


@pytest.fixture
def own_port():
    """A loopback port that is ours, and refuses connections until it is told to listen."""
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield bound, f"tcp://127.0.0.1:{bound.getsockname()[1]}"


@pytest.fixture(autouse=True)
def no_thread_is_left():
    yield
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("scheduler")]


def untimed(outcome):
    assert not outcome.failures
    return [replace(row, seconds=None) for row in outcome.results]


def test_a_cluster_gives_the_same_rows_though_a_worker_is_killed(study_of, monkeypatch):
    train, test = map(layered, (study_of().train, study_of().test))
    study, results = study_of(train=train, test=test, layer="ner", seeds=4), []
    expected = untimed(run_sweep(study, jobs=1))
    with loopback_cluster(2, processes=True) as local:
        victim = psutil.Process(local.workers[0].pid)
        sockets = [*victim.net_connections(), *psutil.Process().net_connections()]
        assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
        victim_state = local.scheduler.workers[local.workers[0].worker_address]

        # Frozen once it has the corpora, the victim cannot finish the batches that it is given.
        def freeze_before_first_batch(*arguments):
            victim.suspend()
            return Workers(*arguments)

        def kill_at_first_result(result, _):
            if not results:
                # A result can come back before the scheduler has handed out the other batches.
                deadline = time.monotonic() + 30
                while not victim_state.processing and time.monotonic() < deadline:
                    time.sleep(0.01)
                assert victim_state.processing
                victim.kill()
            results.append(result)

        monkeypatch.setattr(cluster, "Workers", freeze_before_first_batch)
        outcome = run_sweep(
            study, scheduler=local.scheduler_address, on_result=kill_at_first_result
        )
    assert untimed(outcome) == expected
    assert len(results) == len(expected)


def test_a_run_that_kills_its_workers_fails_alone(study_of):
    def make_one_run_fatal():
        import os

        from chunkstudio.experiments import cluster

        def perform(batch, *arguments, perform=cluster.perform):
            if batch.condition.rate and "mbl:k=1" in map(str, batch.models):
                os._exit(1)
            return perform(batch, *arguments)

        cluster.perform = perform

    # The two values of k share a batch, and the other batches are waiting on the same worker.
    study = study_of(models=["mbl:k=1", "mbl:k=5", "baseline"], noises=["white"], rates=[0, 50])
    study = replace(study, seeds=1)
    expected = untimed(run_sweep(study))
    with loopback_cluster(1, processes=True) as local:
        local.scheduler.allowed_failures = 0
        with distributed.Client(local, set_as_default=False) as client:
            client.register_worker_callbacks(make_one_run_fatal)
        outcome = run_sweep(study, scheduler=local.scheduler_address)
    (failure,) = outcome.failures
    assert str(failure) == "mbl:k=1, white 50, seed 1: Each worker that tried this run died."
    survivors = [row for row in expected if row.key != failure.run.key]
    assert untimed(replace(outcome, failures=[])) == survivors


def test_a_late_worker_gets_the_corpora_once_and_nothing_is_left_behind(study_of, monkeypatch):
    study, arrivals, messages = study_of(), [], []
    setup = cluster.CorporaPlugin.setup

    def counting_setup(plugin, worker):
        arrivals.append(worker.address)
        setup(plugin, worker)

    monkeypatch.setattr(cluster.CorporaPlugin, "setup", counting_setup)
    with loopback_cluster(0) as local:

        def add_workers_when_missed(_, message):
            messages.append(message)
            if "waiting for a worker" in message:
                local.scale(2)

        progress = Progress(add_workers_when_missed)
        outcome = run_sweep(study, progress, scheduler=local.scheduler_address)
        assert sorted(arrivals) == sorted(local.scheduler.workers)
        assert not [name for name in local.scheduler.worker_plugins if "chunkstudio" in name]
    assert "Sweep: waiting for a worker to join, 0 of 40 runs" in messages
    assert untimed(outcome) == untimed(run_sweep(study))


def test_losing_the_scheduler_ends_the_sweep_with_a_message(study_of):
    with loopback_cluster(0) as local:

        def close_once_waiting(_, message):
            if "waiting" in message:
                local.close()

        with pytest.raises(ChunkStudioError, match="Lost the scheduler"):
            run_sweep(study_of(), Progress(close_once_waiting), scheduler=local.scheduler_address)


def test_a_killed_scheduler_leaves_a_message_and_no_traceback(
    study_of, tmp_path, caplog, monkeypatch
):
    monkeypatch.setattr(logging.getLogger("distributed"), "propagate", True)
    details = tmp_path / "scheduler.json"
    private = ("--host", "127.0.0.1", "--port", "0", "--dashboard-address", "127.0.0.1:0")
    start = [sys.executable, "-m", "dask", "scheduler", "--no-dashboard", *private]
    with subprocess.Popen([*start, "--scheduler-file", details]) as scheduler:
        try:
            while scheduler.poll() is None and not (details.exists() and details.stat().st_size):
                time.sleep(0.05)
            progress = Progress(lambda _, message: "waiting" in message and scheduler.kill())
            with pytest.raises(ChunkStudioError, match="Lost the scheduler"):
                run_sweep(
                    study_of(), progress, scheduler=json.loads(details.read_text())["address"]
                )
        finally:
            scheduler.kill()
    assert "Traceback" not in caplog.text


@pytest.mark.parametrize("accepts", [False, True])
def test_a_scheduler_that_does_not_answer_gets_a_message(study_of, own_port, accepts, monkeypatch):
    bound, address = own_port
    if accepts:
        bound.listen()
    monkeypatch.setattr(cluster, "ANSWER_SECONDS", 0.5)
    with pytest.raises(ChunkStudioError, match=f"No answer from the scheduler at {address}"):
        run_sweep(study_of(), scheduler=address)


def test_connecting_can_be_cancelled(study_of, own_port, monkeypatch):
    bound, address = own_port
    bound.listen()
    monkeypatch.setattr(cluster, "ANSWER_SECONDS", 3600)
    progress = Progress()
    threading.Timer(0.3, progress.cancel).start()
    with pytest.raises(Cancelled):
        run_sweep(study_of(), progress, scheduler=address)


def test_a_malformed_address_gets_a_message(study_of, own_port):
    with pytest.raises(ChunkStudioError, match="Cannot use the scheduler at tpc://"):
        run_sweep(study_of(), scheduler=own_port[1].replace("tcp", "tpc"))


def test_a_worker_of_another_version_is_refused():
    with pytest.raises(ChunkStudioError, match=r"this is 0\.9"):
        cluster.perform_on_worker(None, "plugin", "0.9")


def test_without_dask_the_extra_is_named(study_of, own_port, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ChunkStudioError, match=r"\[cluster\]"):
        run_sweep(study_of(), scheduler=own_port[1])
