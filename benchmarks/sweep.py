"""Osborne's four graphs: time, memory, nearness to the paper, threads and shared work."""

from functools import partial

from benchmarks.harness import data_path, median_seconds, peak_megabytes, report, timed
from benchmarks.tolerances import RATES, TOLERANCES, tolerance
from chunkstudio.experiments.axes import vary
from chunkstudio.experiments.published import published_f1
from chunkstudio.experiments.study import Study
from chunkstudio.experiments.summary import points
from chunkstudio.experiments.sweep import run_sweep
from chunkstudio.formats.reading import read_corpus

PARSERS = ("baseline", "maxent", "mbl", "tnt", "vote-maxent", "vote-mbl", "vote-tnt")
NOISES = ("white", "filled", "repeat", "all")


def rows_of(study, jobs=2):
    outcome = run_sweep(study, jobs=jobs)
    assert not outcome.failures, outcome.failures
    return outcome.results


def report_distances(rows, runs):
    """For each parser and rate, the largest distance from the paper over the noise models."""
    distances = {}
    for point in points(rows):
        row = point.first
        published = published_f1(row.parser, "", row.noise, row.rate)
        if row.parser in TOLERANCES and row.rate in RATES and published is not None:
            distance = abs(point.mean() - published), row.noise
            distances.setdefault((row.parser, row.rate), []).append(distance)
    for (parser, rate), found in sorted(distances.items()):
        distance, noise = max(found)
        where = f"at rate {rate:g} (furthest: {noise})" if rate else "on clean data"
        measure = f"{parser} from the paper {where}, {runs}"
        report(measure, round(distance, 2), "F", at_most=tolerance(parser, rate))


def four_graphs(study):
    rows, seconds = timed(rows_of, study(PARSERS, NOISES, range(0, 101, 5)))
    report("84 conditions, 7 parsers, two threads", seconds, "s", at_most=300)
    report("Peak memory", peak_megabytes(), "MB", at_most=2000)
    report_distances([row for row in rows if row.parser != "baseline"], "seed 1")
    report_distances(rows_of(study(["baseline"], NOISES, RATES, seeds=10)), "mean of 10 seeds")
    # One draw of the noise moves mbl by about 0.5, which is much of its tolerance.
    report_distances(rows_of(study(["mbl"], NOISES, RATES[1:], seeds=10)), "mean of 10 seeds")


def threads(study):
    some = study(PARSERS, NOISES, (20, 50, 80))
    (alone, one), (together, two) = (timed(rows_of, some, jobs) for jobs in (1, 2))
    report("Two threads' speed over one's, 12 conditions", one / two, "×", at_least=1.7)
    differing = sum(a.f1 != b.f1 for a, b in zip(alone, together, strict=True))
    report("Rows that differ between them", differing, at_most=0)


def shared_work(study):
    for parser, variation, goal in (
        ("mbl", "k=1,3,5,7,9,11", 2),
        ("maxent", "iterations=20,40,60,80,100", 1.5),
    ):
        specs = vary([parser], variation)
        every, largest = (
            median_seconds(partial(rows_of, study(chosen), 1)) for chosen in (specs, specs[-1:])
        )
        report(f"{parser} with {variation} over the largest", every / largest, "×", at_most=goal)


def main():
    train, test = (read_corpus(data_path(f"corpora/conll2000/{p}.txt")) for p in ("train", "test"))
    rows_of(Study(train.select(range(100)), test, PARSERS))
    for measure in (four_graphs, threads, shared_work):
        measure(partial(Study, train, test))


if __name__ == "__main__":
    main()
