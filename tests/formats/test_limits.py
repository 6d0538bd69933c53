"""Each limit is refused by name. Files past the size limit are tried under a 2 GB memory cap."""

import gzip
import json
import subprocess
import sys
import zipfile

import pytest

from chunkstudio.base.errors import InputError
from chunkstudio.base.limits import MAX_FILE_BYTES, MAX_LABELS, MAX_SENTENCE_TOKENS, MAX_TREE_DEPTH

SENTENCES = {
    "a.conll": lambda n: "a NN O\n" * n,
    "a.conllu": lambda n: "".join(f"{i + 1}\ta\t_\tX\t_\t_\t_\t_\t_\t_\n" for i in range(n)),
    "a.pos": lambda n: "a/NN " * n,
    "a.mrg": lambda n: "(S " + "(NN a)" * n + ")",
    "a.csv": lambda n: "sentence,word\n" + "1,a\n" * n,
    "a.jsonl": lambda n: json.dumps({"tokens": ["a"] * n}),
    "b.jsonl": lambda n: json.dumps({"text": "a " * n, "spans": []}),
    "a.txt": lambda n: "some " * n,
}
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))
from chunkstudio.cli.app import main
main(["convert", sys.argv[1], "-"])
"""


@pytest.mark.parametrize("name", SENTENCES)
def test_tokens_in_a_sentence(read, name):
    assert read(SENTENCES[name](MAX_SENTENCE_TOKENS), name).token_count == MAX_SENTENCE_TOKENS
    with pytest.raises(InputError, match="limit of 10,000 tokens"):
        read(SENTENCES[name](MAX_SENTENCE_TOKENS + 1), name)


def test_levels_in_a_tree(read):
    def tree(depth):
        return "(VP (VB go) " * depth + ")" * depth

    assert read(tree(MAX_TREE_DEPTH)).token_count == MAX_TREE_DEPTH
    with pytest.raises(InputError, match="limit of 500 levels"):
        read(tree(MAX_TREE_DEPTH + 1))


@pytest.mark.parametrize("row", ["a T{} O\n", "a NN B-T{}\n"])
def test_labels_in_a_layer(read, row):
    rows = [row.format(number) for number in range(MAX_LABELS + 1)]
    assert read("".join(rows[:-1])).token_count == MAX_LABELS
    with pytest.raises(InputError, match=r":1001: .* limit of 1,000 different labels"):
        read("".join(rows))


def sparse_file(path):
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)


def small_gzip(path):
    path.write_bytes(gzip.compress(b"a" * (MAX_FILE_BYTES // 100)) * 300)


def small_workbook(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", "<sst/>")
        book.filelist[0].file_size = MAX_FILE_BYTES + 1


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space as Linux does")
@pytest.mark.parametrize("make", [sparse_file, small_gzip, small_workbook])
def test_bytes_in_a_file(tmp_path, monkeypatch, make):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    make(path := tmp_path / "big")
    run = subprocess.run([sys.executable, "-c", CAPPED, path], capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (1, "")
    assert run.stderr == f"chunkstudio: {path}: the content is over the limit of 1 GB, unpacked.\n"
