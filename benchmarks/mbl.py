"""mbl beside TiMBL, training on CoNLL-2000 and labelling its test set."""

import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import data_path, median_seconds, report, timed
from chunkstudio.formats.reading import read_corpus
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.trained import train_model
from tests.models.timbl import run_timbl, write_instances


def main():
    if not shutil.which("timbl"):
        sys.exit("This benchmark needs the program timbl: apt install timbl.")
    files = [data_path(f"corpora/conll2000/{part}.txt") for part in ("train", "test")]
    train, test = map(read_corpus, files)

    def ours(train=train, test=test):
        return train_model(ModelSpec("mbl", "ties=timbl"), train).label(test).chunks.strings()

    labels = ours()
    seconds = median_seconds(ours)
    # TiMBL reads its instances from files, so it is only fair to show what reading costs us.
    from_files = median_seconds(lambda: ours(*map(read_corpus, files)))
    with tempfile.TemporaryDirectory() as folder:
        train_file = write_instances(train, Path(folder, "train"))
        test_file = write_instances(test, Path(folder, "test"))
        peer_labels, peer_seconds = timed(run_timbl, train_file, test_file, 3)

    report("mbl with TiMBL's tie rule, training and labelling", seconds, "s")
    report("The same, reading both files too", from_files, "s")
    report("TiMBL", peer_seconds, "s")
    report("mbl's speed over TiMBL's", peer_seconds / seconds, "×", at_least=100)
    differences = sum(a != b for a, b in zip(labels, peer_labels, strict=True))
    report(f"Labels that differ from TiMBL's, of {len(labels):,}", differences, at_most=0)


if __name__ == "__main__":
    main()
