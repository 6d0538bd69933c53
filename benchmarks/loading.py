"""How long a corpus takes to load and to export, beside pandas, and the memory it needs."""

import csv
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.harness import data_path, median_seconds, peak_megabytes, report, timed
from chunkstudio.formats.reading import read_corpus
from chunkstudio.formats.writing import write_corpus

COPIES = 10


def read_with_pandas(path):
    """Interned columns as ours are, but with no sentences, checks or detection."""
    import pandas as pd

    options = {"header": None, "quoting": csv.QUOTE_NONE, "na_filter": False}
    return pd.read_csv(path, sep=" ", dtype="category", **options)


def main():
    train = data_path("corpora/conll2000/train.txt")
    with tempfile.TemporaryDirectory() as folder:
        copies = Path(folder, "copies.conll")
        with copies.open("wb") as file:
            file.writelines([train.read_bytes()] * COPIES)

        before = peak_megabytes()
        corpus, seconds = timed(read_corpus, copies)
        report(f"Load {corpus.token_count:,} tokens", seconds, "s", at_most=5)
        report("Memory that this adds", peak_megabytes() - before, "MB", at_most=500)

        edited = corpus.with_column("chunk", corpus.chunks.with_strings([0], ["B-LST"]))
        report("Export them after one edit", timed(write_corpus, edited, copies)[1], "s")

    report("Load CoNLL-2000 train", median_seconds(partial(read_corpus, train)), "s", at_most=0.5)
    report("Its bare columns with pandas", median_seconds(partial(read_with_pandas, train)), "s")


if __name__ == "__main__":
    main()
