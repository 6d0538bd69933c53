"""The CRF on CoNLL-2000 beside CRFsuite on the same features, and on ten copies of it."""

import tempfile
from pathlib import Path

import pycrfsuite

from benchmarks.harness import data_path, peak_megabytes, report, timed
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.formats.reading import read_corpus
from chunkstudio.models.crf.features import NO_ROW, Features
from chunkstudio.models.parts import parts_of
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from chunkstudio.scoring.spans import score_labels

CRF = ModelSpec("crf")
# L-BFGS has its defaults. The perceptron's default of 100 passes would flatter us.
PEERS = {"L-BFGS": ("lbfgs", {}, 10), "perceptron": ("ap", {"max_iterations": 10}, 1)}


def attributes(features, corpus):
    """Each sentence's features as CRFsuite takes them: our row numbers, as strings."""
    rows = features.rows(corpus).T
    for sentence in range(len(corpus)):
        tokens = rows[slice(*corpus.bounds(sentence))].tolist()
        yield [[str(row) for row in token if row != NO_ROW] for token in tokens]


def run_crfsuite(algorithm, parameters, features, train, test):
    """Its labels, and the seconds of training alone. Ours include finding the features."""
    trainer = pycrfsuite.Trainer(algorithm, parameters, verbose=False)
    for tokens, sentence in zip(attributes(features, train), train, strict=True):
        trainer.append(tokens, sentence.chunks)
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "model"))
        _, seconds = timed(trainer.train, path)
        tagger = pycrfsuite.Tagger()
        with tagger.open(path):
            labels = [label for each in attributes(features, test) for label in tagger.tag(each)]
    return Column.from_strings(labels), seconds


def main():
    train, test = (
        read_corpus(data_path(f"corpora/conll2000/{part}.txt")) for part in ("train", "test")
    )
    CRF.fit(Training(train.select(range(20)))).predict(test)
    model, seconds = timed(CRF.fit, Training(train))
    megabytes = peak_megabytes()
    f1 = score_labels(test.chunks, model.predict(test), test.offsets).f1
    report("crf: training", seconds, "s")
    report("crf: F", f1, at_least=94.1)
    report("crf: peak memory", megabytes, "MB", at_most=1000)

    _, tenfold_seconds = timed(CRF.fit, Training(Corpus.concatenate([train] * 10)))
    report("Ten times the data: time", tenfold_seconds / seconds, "×", at_most=12)
    report("Ten times the data: peak memory", peak_megabytes() / megabytes, "×", at_most=10)

    (features,) = parts_of(model, Features)
    for name, (algorithm, parameters, goal) in PEERS.items():
        labels, peer_seconds = run_crfsuite(algorithm, parameters, features, train, test)
        report(f"CRFsuite {name}: training", peer_seconds, "s")
        report(
            f"CRFsuite {name}: F", score_labels(test.chunks, labels, test.offsets).f1, at_most=f1
        )
        report(f"crf is faster than {name} by", peer_seconds / seconds, "×", at_least=goal)


if __name__ == "__main__":
    main()
