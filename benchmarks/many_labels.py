"""100 entity types and about 500 tags, each beside the usual labels of the same corpus.

Times are of the processor, summed over threads. Name parts to run just those: crf, review, adapt.
"""

import statistics
import sys
import tempfile
import time
import zlib
from pathlib import Path

from benchmarks.harness import data_path, peak_megabytes, report
from chunkstudio.adaptation.adapter import Adapter
from chunkstudio.adaptation.answers import Use, Uses, heading
from chunkstudio.adaptation.domains import Domains
from chunkstudio.adaptation.profile import profile_of
from chunkstudio.adaptation.simulated_user import simulated_answers
from chunkstudio.corpus.column import Column
from chunkstudio.formats.reading import read_corpus
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.storage import save_model
from chunkstudio.models.trained import train_model
from chunkstudio.scoring.spans import score_labels
from chunkstudio.tasks.reviewing import find_errors

LAYER = "ner"
WAYS = 25
MODELS = {"crf": 3, "crf:epochs=4,dropout=0.4,margin=0,damping=1": 3, "robust": None}
TIMED_ANSWERS = 25


def with_split_types(corpus):
    """Each entity type becomes 25, by a hash of the entity's first word."""
    labels, way = [], 0
    for word, label in zip(corpus.words.strings(), corpus.column(LAYER).strings(), strict=True):
        if label.startswith("B-"):
            way = zlib.crc32(word.encode()) % WAYS
        labels.append(label if label == "O" else f"{label}{way}")
    return corpus.with_column(LAYER, Column.from_strings(labels))


def with_endings(corpus):
    """Each tag gains its word's last character, as a stand-in for morphology."""
    pairs = zip(corpus.words.strings(), corpus.pos.strings(), strict=True)
    return corpus.with_column("pos", Column.from_strings([f"{tag}+{w[-1]}" for w, tag in pairs]))


def worked(function, *arguments, repeats=1):
    """The function's result, and the least processor time that it took."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = function(*arguments)
        seconds.append(time.process_time() - start)
    return result, min(seconds)


def file_megabytes(trained):
    with tempfile.TemporaryDirectory() as folder:
        save_model(trained, path := Path(folder, "model"))
        return path.stat().st_size / 1e6


def entity_corpora():
    usual = read_corpus(data_path("corpora/real_noise/clean.conll"))
    return {"4 types": usual, "100 types": with_split_types(usual)}


def crf():
    corpora = entity_corpora()
    for name, goal in MODELS.items():
        times = []
        for title, corpus in corpora.items():
            cut = len(corpus) * 4 // 5
            train, test = corpus.select(range(cut)), corpus.select(range(cut, len(corpus)))
            trained, seconds = worked(train_model, ModelSpec.parse(name), train, LAYER, repeats=3)
            labels, labelling = worked(trained.model.predict, test, repeats=3)
            _, weighing = worked(trained.model.probabilities, test, repeats=3)
            f1 = score_labels(test.column(LAYER), labels, test.offsets).f1
            report(f"{name}, {title}: training", seconds, "s")
            report(f"{name}, {title}: labelling the last fifth", labelling, "s")
            report(f"{name}, {title}: its probabilities", weighing, "s")
            report(f"{name}, {title}: its F", f1)
            report(f"{name}, {title}: file", file_megabytes(trained), "MB")
            times.append(seconds)
        report(f"{name}: training, 100 types against 4", times[1] / times[0], "×", at_most=goal)


def review():
    times = []
    for title, corpus in entity_corpora().items():
        times.append(worked(find_errors, corpus, LAYER, repeats=2)[1])
        report(f"Suspects, {title}", times[-1], "s")
    report("Suspects, 100 types against 4", times[1] / times[0], "×", at_most=3)


def adapt_with(source, pool, test):
    """Gives the time of the start."""
    Adapter(Domains.of(source.select(range(400)), pool.select(range(50))))
    adapter, seconds = worked(Adapter, Domains.of(source, pool, test))
    title = f"Adapt, {len(adapter.taggers.labels)} tags"
    report(f"{title}: all taggers trained, and the pool tagged", seconds, "s")
    answers = list(simulated_answers(adapter, "impact", 74).items())
    first = adapter.apply({})
    asked = [Uses(heading(each)) if isinstance(each, Use) else each for each, _ in answers]
    asking = [worked(profile_of, adapter, first, topic)[1] for topic in asked[:TIMED_ANSWERS]]

    def scored(count):
        return adapter.accuracies(adapter.apply(dict(answers[:count])))["ensemble"]

    waits = [worked(scored, count + 1)[1] for count in range(TIMED_ANSWERS)]
    report(f"{title}: next question, slowest of 25", max(asking), "s", at_most=0.1)
    report(f"{title}: retagging and scoring, median of 25", statistics.median(waits), "s")
    report(f"{title}: retagging and scoring, slowest of 25", max(waits), "s", at_most=1)
    for count in (0, 10, 74):
        report(f"{title}: accuracy after {count} simulated answers", scored(count), "%")
    report(f"{title}: file", file_megabytes(adapter.tagger(dict(answers))), "MB")
    return seconds


def adapt():
    corpora = [
        read_corpus(data_path(f"corpora/tagging/{name}.conll"))
        for name in ("wsj.pos", "swbd.pool", "swbd.test")
    ]
    # The many go first, since the peak never falls.
    seconds = adapt_with(*map(with_endings, corpora))
    report("Peak memory up to here", peak_megabytes(), "MB", at_most=2000)
    report("Adapt: start, many tags against usual", seconds / adapt_with(*corpora), "×", at_most=3)


PARTS = {"crf": crf, "review": review, "adapt": adapt}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
