"""Corpora for tests: small ones typed in brackets, random ones, and the shared reference data."""

import os
import re
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus, Sentence
from chunkstudio.corpus.document import Document
from chunkstudio.project.project import Project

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


@st.composite
def rich_corpora(draw):
    """Random corpora with four layers, statuses, flags, notes, and documents that have text."""
    corpus = draw(corpora())
    random = draw(st.randoms(use_true_random=True))
    entities = [random.choices(["O", "B-PER", "I-PER", "B-LOC"], k=n) for n in corpus.lengths]
    statuses = random.choices(["predicted", "given", "checked"], k=len(corpus))
    rows = [None if random.random() < 0.2 else row for row in entities]
    corpus = corpus.with_labels("ner", rows, status=statuses)
    corpus = corpus.with_labels("case", [[str(w.istitle()) for w in s.words] for s in corpus])
    texts, places, extents = [], [], []
    for sentence in corpus:
        if not texts or random.random() < 0.3:
            texts.append("")
        places.append(len(texts) - 1)
        for word in sentence.words:
            texts[-1] += random.choice(["", " ", "\n  "])
            extents.append((len(texts[-1]), len(texts[-1]) + len(word)))
            texts[-1] += word
    info = replace(
        corpus.info,
        flags=np.array([random.random() < 0.3 for _ in places]),
        notes=Column.from_strings([random.choice(["", f"note {n}"]) for n in range(len(places))]),
        documents=np.array(places, dtype=np.int32),
    )
    return replace(
        corpus,
        info=info,
        documents=tuple(Document(f"d{n}", {"year": n}, text) for n, text in enumerate(texts)),
        extents=np.array(extents, dtype=np.int32),
        origins=np.arange(corpus.token_count, dtype=np.int32),
    )


def everything(corpus):
    """All that a corpus holds, as plain values. `==` sees only its words, `pos` and `chunk`."""
    info = corpus.info
    return {
        "words": [sentence.words for sentence in corpus],
        "layers": [
            (x.name, x.kind, x.alias, x.label_set, x.column.strings(), corpus.status(x.name))
            for x in corpus.all_layers
        ],
        "sentences": [info.ids.tolist(), info.flags.tolist(), info.notes.strings()],
        "documents": [corpus.document_of(sentence) for sentence in range(len(corpus))],
        "extents": None if corpus.extents is None else corpus.extents.tolist(),
        "origins": None if corpus.origins is None else corpus.origins.tolist(),
    }


def reopened(project, path):
    project.save_as(path)
    project.close()
    return Project.open(path)


@contextmanager
def full_disk():
    """No file of this process takes a byte. It needs POSIX."""
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
