"""A Dask cluster of the tests' own, which listens on the loopback address alone."""

import time
from contextlib import contextmanager

import distributed


@contextmanager
def loopback_cluster(workers, *, processes=False):
    # With no dashboard, each node still serves a health page, by default on every interface.
    private = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        n_workers=0,
        threads_per_worker=1,
        processes=processes,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs=private,
    ) as local:
        local.new_spec["options"].update(private)
        if workers:
            local.scale(workers)
            local.wait_for_workers(workers)
        # The scheduler hears of a worker a moment before the cluster lists it.
        while len(local.workers) < workers:
            time.sleep(0.01)
        yield local
