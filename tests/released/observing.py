"""Running commands, and describing results as JSON, with the public API alone."""

import hashlib
import io
import json
import runpy
import shlex
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pandas as pd

V1 = Path(__file__).with_name("v1")
INPUTS = V1 / "inputs"

SWEEP = (
    "sweep --train train.conll --test test.conll --noise white --noise all --rates 0,40 --seeds 2"
    " --parser baseline --parser maxent:iterations=20 --parser mbl:k=5 --parser tnt"
    " --parser vote-mbl --parser crf --out results.csv"
)


class Output(NamedTuple):
    code: int
    out: str
    err: str


def run(line):
    """`python -m chunkstudio LINE`, in this process."""
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    code = 0
    arguments = mock.patch("sys.argv", ["chunkstudio", *shlex.split(line)])
    with arguments, redirect_stdout(out), redirect_stderr(err):
        try:
            runpy.run_module("chunkstudio", run_name="__main__")
        except SystemExit as exit_:
            code = exit_.code or 0
    return Output(code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())


def recorded(name):
    return json.loads((V1 / name).read_text(encoding="utf-8"))


def digest(path):
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()[:16]


def labels(corpus, layer):
    """A line of labels for each sentence."""
    return [" ".join(each.chunks if layer == "chunk" else each.pos) for each in corpus]


def table(source):
    if isinstance(source, pd.DataFrame):
        return source
    if source.endswith(".xlsx"):
        return pd.read_excel(source)
    return pd.read_csv(source, sep="\t" if source.endswith(".tsv") else ",")


def column_types(source):
    """A file does not tell 25 from 25.0, so only a frame keeps whole numbers apart."""
    merged = {} if isinstance(source, pd.DataFrame) else {"integer": "floating"}
    frame = table(source).dropna(axis=1, how="all")
    kinds = {name: pd.api.types.infer_dtype(frame[name]) for name in frame}
    columns = {name: {} for name in table(source)}
    return columns | {name: {"type": merged.get(kind, kind)} for name, kind in kinds.items()}


def column_values(source):
    """The types, with the values of all columns but those that differ from one run to the next."""
    frame = table(source).drop(columns=["seconds", "version"], errors="ignore")
    values = json.loads(frame.to_json(orient="split", double_precision=4))["data"]
    columns = column_types(source)
    for number, name in enumerate(frame):
        columns[name]["values"] = [row[number] for row in values]
    return columns


def as_far_as(pinned, seen):
    """What was seen, less the keys that were added since it was pinned."""
    if isinstance(pinned, dict) and isinstance(seen, dict):
        return {key: as_far_as(pinned[key], seen[key]) for key in pinned if key in seen}
    if isinstance(pinned, list) and isinstance(seen, list) and len(pinned) == len(seen):
        return list(map(as_far_as, pinned, seen))
    return seen


def as_json(value):
    return json.loads(json.dumps(value))
