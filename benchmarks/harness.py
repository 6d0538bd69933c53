"""What benchmarks share: their data, a clock, a memory gauge and one way to report."""

import hashlib
import os
import statistics
import sys
import time
from pathlib import Path

DATA_VARIABLE = "CHUNKSTUDIO_DATA"


def data_path(relative):
    path = Path(os.environ.get(DATA_VARIABLE, ""), relative)
    if not path.exists():
        sys.exit(f"Set {DATA_VARIABLE} to a folder that has {relative}: see docs/benchmarks.md.")
    return path


def timed(function, *arguments):
    """The function's result, and the seconds it took."""
    start = time.perf_counter()
    result = function(*arguments)
    return result, time.perf_counter() - start


def median_seconds(function, repeats=5):
    return statistics.median(timed(function)[1] for _ in range(repeats))


def peak_megabytes():
    """The most memory that this process has held (Linux)."""
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def state(corpora):
    """A digest of their words, labels and statuses."""
    digest = hashlib.sha256()
    for corpus in corpora:
        digest.update(corpus.fingerprint.encode())
        for layer in corpus.all_layers:
            digest.update(layer.column.hashes().data)
            digest.update(layer.statuses.data)
    return digest.hexdigest()


def report(measure, value, unit="", *, at_least=None, at_most=None):
    """Print a row of a Markdown table, with the goal if there is one."""
    goal = ""
    if at_least is not None:
        goal = f"≥ {at_least:g}" + ("" if value >= at_least else " (missed)")
    if at_most is not None:
        goal = f"≤ {at_most:g}" + ("" if value <= at_most else " (missed)")
    shown = f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"
    print(f"| {measure} | {f'{shown} {unit}'.strip()} | {goal} |", flush=True)
