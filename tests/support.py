"""Corpora for tests: small ones typed in brackets, random ones, and the shared reference data."""

import os
import re
from functools import cache
from pathlib import Path

import pytest
from hypothesis import strategies as st

from chunkstudio.corpus.corpus import Corpus, Sentence

DATA_VARIABLE = "CHUNKSTUDIO_DATA"


def data_path(relative):
    """A file of the reference data. The test is skipped where that is absent."""
    folder = os.environ.get(DATA_VARIABLE)
    if not folder or not Path(folder, relative).exists():
        pytest.skip(f"needs {relative} in the folder that {DATA_VARIABLE} names")
    return Path(folder, relative)


@cache
def read_columns(path):
    """A clean `word POS chunk` file, read without the readers under test."""
    blocks = Path(path).read_text(encoding="utf-8").strip("\n").split("\n\n")
    rows = ([line.split(" ") for line in block.split("\n")] for block in blocks)
    return Corpus.from_sentences((zip(*each, strict=True) for each in rows), Path(path).name)


def bracketed(*sentences, name="typed"):
    """`bracketed("[NP The/DT cat/NN] [VP sat/VBD] ./.")` as a corpus."""

    def parse(text):
        rows = []
        for chunk_type, inside, outside in re.findall(r"\[(\S+) ([^\]]+)\]|(\S+)", text):
            for position, token in enumerate((inside or outside).split()):
                label = f"{'I' if position else 'B'}-{chunk_type}" if inside else "O"
                rows.append((*token.rsplit("/", 1), label))
        return Sentence(*zip(*rows, strict=True))

    return Corpus.from_sentences(map(parse, sentences), name)


WORDS = st.sampled_from(["the", "The", "cat", "cats", "sat", "on", "mat", "#", "7", ".", "naïve"])
TAGS = st.sampled_from(["DT", "NN", "NNS", "VBD", "IN", "PRP$", "."])
LABELS = st.sampled_from(["O", "B-NP", "I-NP", "B-VP", "I-VP", "B-work-of-art", "I-work-of-art"])


def corpora(words=WORDS, tags=TAGS, labels=LABELS):
    """Small random corpora, whose chunk labels may be ill-formed."""
    sentences = st.lists(st.tuples(words, tags, labels), min_size=1, max_size=8)
    return st.lists(sentences, min_size=1, max_size=6).map(
        lambda drawn: Corpus.from_sentences(zip(*rows, strict=True) for rows in drawn)
    )
