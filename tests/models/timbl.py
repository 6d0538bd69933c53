"""Runs TiMBL, the program that Osborne used, on the features of mbl."""

import subprocess

from chunkstudio.models.mbl.features import tagged_features


def write_instances(corpus, path):
    columns = [*tagged_features(corpus, pos_behind=3, pos_ahead=2), corpus.chunks]
    # The prefix keeps the empty value outside a sentence from vanishing.
    rows = zip(*(column.map("={}".format).strings() for column in columns), strict=True)
    path.write_text("".join(" ".join(row) + "\n" for row in rows), encoding="utf-8")
    return path


def run_timbl(train_file, test_file, k):
    out = test_file.with_suffix(".out")
    options = [f"-k{k}", "-w1", "-FColumns", "+vS"]
    command = ["timbl", *options, "-f", train_file, "-t", test_file, "-o", out]
    subprocess.run(command, check=True, capture_output=True)
    return [line.split()[-1][1:] for line in out.read_text(encoding="utf-8").splitlines()]
