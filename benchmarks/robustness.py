"""F on the clean CoNLL-2000 test set after training on noisy data, beside Osborne's best."""

from concurrent.futures import ThreadPoolExecutor

from benchmarks.harness import data_path, report
from chunkstudio.experiments.published import published_rows
from chunkstudio.formats.reading import read_corpus
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from chunkstudio.noise.registry import apply_noise
from chunkstudio.scoring.spans import score_labels

SEED = 1
CONDITIONS = [
    ("white", 0),
    *((noise, rate) for noise in ("white", "filled", "repeat", "all") for rate in (25, 50, 75)),
    ("annotator", 30),
    ("annotator", 50),
]
GOALS = {
    ("white", 0): 94.1,
    ("white", 25): 93.3,
    ("white", 50): 92.5,
    ("white", 75): 91.0,
    ("filled", 50): 91.5,
    ("repeat", 50): 93.0,
    ("all", 25): 92.0,
    ("all", 50): 86.5,
    ("annotator", 30): 93.0,
    ("annotator", 50): 91.8,
}


def published_best(noise, rate):
    """Over every parser and setting of the paper, or None where it has no such condition."""
    scores = [row.f1 for row in published_rows() if (row.noise, row.rate) == (noise, rate)]
    return max(scores, default=None)


def main():
    train, test = (
        read_corpus(data_path(f"corpora/conll2000/{part}.txt")) for part in ("train", "test")
    )

    def measure(condition):
        training = Training(apply_noise(train, *condition, SEED).corpus)
        models = (ModelSpec(name).fit(training) for name in ("crf", "robust"))
        return [score_labels(test.chunks, each.predict(test), test.offsets).f1 for each in models]

    with ThreadPoolExecutor(2) as threads:
        for condition, (crf, robust) in zip(
            CONDITIONS, threads.map(measure, CONDITIONS), strict=True
        ):
            name = "{} {}".format(*condition) if condition[1] else "clean"
            best = published_best(*condition)
            if best is not None:
                report(f"{name}: the paper's best", best)
            report(f"{name}: crf", crf)
            report(f"{name}: robust", robust, at_least=max(GOALS.get(condition, 0), best or 0))


if __name__ == "__main__":
    main()
