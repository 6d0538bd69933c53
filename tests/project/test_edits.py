import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind
from chunkstudio.corpus.source import NEW_TOKEN
from chunkstudio.corpus.spans import ill_formed, repaired
from chunkstudio.formats.reading import read_corpus
from chunkstudio.formats.writing import write_corpus
from chunkstudio.project.editing.labelling import label_stretches, repair, resize_span
from chunkstudio.project.editing.layers import in_layer
from chunkstudio.project.editing.relabelling import relabel
from chunkstudio.project.editing.retyping import join_sentences, replace_words, split_sentence
from chunkstudio.project.project import Project
from tests.project.random_edits import random_edit
from tests.support import bracketed, corpora, data_path

CORPUS = bracketed("[NP a/A b/B c/C] [NP d/D e/E] f/F")


def chunk(start, stop, label):
    return label_stretches(CORPUS, "chunk", np.array([start]), stop - start, label)


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (chunk(1, 2, "VP"), ["[NP a/A] [VP b/B] [NP c/C] [NP d/D e/E] f/F"]),
        (chunk(2, 4, "NP"), ["[NP a/A b/B] [NP c/C d/D] [NP e/E] f/F"]),
        (chunk(5, 6, " B-VP "), ["[NP a/A b/B c/C] [NP d/D e/E] [VP f/F]"]),
        (chunk(3, 5, "O"), ["[NP a/A b/B c/C] d/D e/E f/F"]),
        (chunk(0, 1, None), ["a/A [NP b/B c/C] [NP d/D e/E] f/F"]),
        (resize_span(CORPUS, "chunk", range(3), range(4)), ["[NP a/A b/B c/C d/D] [NP e/E] f/F"]),
        (
            resize_span(CORPUS, "chunk", range(3), range(1, 3)),
            ["a/A [NP b/B c/C] [NP d/D e/E] f/F"],
        ),
        (replace_words(CORPUS, 0, 1, ["x", "y"]), ["[NP x/A y/A b/B c/C] [NP d/D e/E] f/F"]),
        (replace_words(CORPUS, 0, 2, ["ab"]), ["[NP ab/A c/C] [NP d/D e/E] f/F"]),
        (replace_words(CORPUS, 2, 4, ["cd"]), ["[NP a/A b/B cd/C] [NP e/E] f/F"]),
        (replace_words(CORPUS, 3, 4, []), ["[NP a/A b/B c/C] [NP e/E] f/F"]),
        (replace_words(CORPUS, 1, 2, []), ["[NP a/A c/C] [NP d/D e/E] f/F"]),
        (replace_words(CORPUS, 1, 2, ["b", "x"]), ["[NP a/A b/B x/_ c/C] [NP d/D e/E] f/F"]),
        (split_sentence(CORPUS, 1), ["[NP a/A]", "[NP b/B c/C] [NP d/D e/E] f/F"]),
    ],
)
def test_what_an_edit_does(edit, expected):
    assert list(edit.apply(CORPUS)) == list(bracketed(*expected))


@given(corpora(), st.integers())
def test_edits_keep_labels_well_formed_and_origins_in_order(corpus, seed):
    corpus = repair(corpus, "chunk").apply(corpus)
    corpus = replace(corpus, origins=np.arange(corpus.token_count, dtype=np.int32))
    stream = random.Random(seed)
    for _ in range(8):
        corpus = random_edit(corpus, stream).apply(corpus)
        assert not ill_formed(corpus.chunks, corpus.offsets).any()
        assert len(corpus.origins) == corpus.token_count == corpus.offsets[-1]
        assert (np.diff(corpus.origins[corpus.origins != NEW_TOKEN]) > 0).all()


@given(corpora())
def test_repair_keeps_the_chunks(corpus):
    assert repair(corpus, "chunk").apply(corpus).chunks == repaired(corpus.chunks, corpus.offsets)


def test_the_first_label_adds_a_layer_and_its_undoing_removes_it():
    raw = Corpus.from_sentences([(["a", "b"],)])
    edit = in_layer(raw, "pos", Kind.TAGS, lambda each: relabel(each, "pos", [1], ["NN"], "Tag"))
    assert edit.apply(raw).pos.strings() == ["_", "NN"]
    assert edit.inverse().apply(edit.apply(raw)).pos is None


LONG = Corpus.from_sentences([(["a"] * 6000, ["A"] * 6000)] * 2)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: chunk(0, 1, "two words"), "Try two_words"),
        (lambda: chunk(0, 1, " "), "cannot be empty"),
        (lambda: replace_words(CORPUS, 0, 1, ["a\nb"]), "line break"),
        (lambda: replace_words(CORPUS, 0, 6, []), "at least one word"),
        (lambda: split_sentence(CORPUS, 0), "starts at this word already"),
        (lambda: join_sentences(CORPUS, 0), "no sentence before"),
        (lambda: join_sentences(LONG, 1), "10,000 tokens"),
        (
            lambda: relabel(LONG, "pos", range(1001), list(map(str, range(1001))), ""),
            "1,000 labels",
        ),
    ],
)
def test_impossible_edits_are_named(attempt, cause):
    with pytest.raises(ChunkStudioError, match=cause):
        attempt()


def test_an_export_after_reopening_differs_in_the_edited_lines_alone(tmp_path):
    source = tmp_path / "in.conll"
    source.write_bytes(b"We\tPRP\tB-NP\tx\r\ncan't\tMD\tB-VP\ty\r\n\r\n\r\nGo\tVB\tO\tz\r\n\r\n")
    project = Project.create()
    name = project.add_corpus(read_corpus(source))
    project.apply(name, replace_words(project.corpora[name], 1, 2, ["ca", "n't"]))
    project.save_as(tmp_path / "work.chunkstudio")
    project.close()
    project = Project.open(tmp_path / "work.chunkstudio")
    write_corpus(project.corpora[name], tmp_path / "out.conll")
    before, after = (path.read_bytes().split(b"\r\n") for path in (source, tmp_path / "out.conll"))
    assert (after[:2], after[3:]) == ([before[0], b"ca\tMD\tB-VP\ty"], before[2:])
    assert after[2].startswith(b"n't\tMD\tI-VP")
    project.undo()
    write_corpus(project.corpora[name], tmp_path / "out.conll")
    assert (tmp_path / "out.conll").read_bytes() == source.read_bytes()


def test_conll_2000_after_one_edit_differs_in_that_chunk_alone(tmp_path):
    source = data_path("corpora/conll2000/test.txt")
    corpus = read_corpus(source)
    edited = label_stretches(corpus, "chunk", np.array([0]), 3, "ORG").apply(corpus)
    write_corpus(edited, tmp_path / "out.txt")
    lines = zip(*(p.read_bytes().split(b"\n") for p in (source, tmp_path / "out.txt")), strict=True)
    assert [number for number, (old, new) in enumerate(lines) if old != new] == [0, 1, 2]


@pytest.mark.parametrize("seed", range(5))
def test_any_edits_export_as_they_are_and_leave_other_sentences_alone(tmp_path, news, seed):
    source, target, stream = tmp_path / "in.conll", tmp_path / "out.conll", random.Random(seed)
    blocks = {
        "".join(f"{word}  {pos}  {chunk}\n" for word, pos, chunk in zip(*each, strict=True)): each
        for each in news.select(range(30))
    }
    source.write_text("\n".join(blocks) + "\n")
    corpus = read_corpus(source)
    for _ in range(15):
        corpus = random_edit(corpus, stream).apply(corpus)
    write_corpus(corpus, target)
    assert list(read_corpus(target)) == list(corpus)
    assert all(text in target.read_text() for text, each in blocks.items() if each in list(corpus))
