import pytest

import chunkstudio as cs
from chunkstudio.experiments.corpora import Corpora
from chunkstudio.experiments.label_sets import label_warning
from tests.support import bracketed

CHUNKS = bracketed("[NP Ann/NNP] [VP left/VBD]", name="chunks")
ENTITIES = bracketed("[PER Ann/NNP] left/VBD", name="entities")
UNIVERSAL = bracketed("[NP Ann/PROPN] [VP left/VERB]", name="universal")
WARNING = "The label sets differ. Types only in entities: PER. Types only in chunks: NP, VP."


def test_types_and_tags_that_one_side_lacks_are_named():
    assert label_warning(Corpora(CHUNKS, None, ENTITIES, "chunk")) == WARNING
    assert "POS tags only in universal: PROPN, VERB" in label_warning(
        Corpora(CHUNKS, None, UNIVERSAL, "chunk")
    )
    assert "PER" not in label_warning(Corpora(CHUNKS, ENTITIES, ENTITIES, "chunk"))


def test_parts_of_one_corpus_give_no_warning():
    train, test, _ = cs.dataset("sample")
    assert not label_warning(Corpora(train, None, test, "chunk"))
    assert not label_warning(Corpora(train, None, test.without_layer("pos"), "chunk"))


def test_conll_2000_gives_no_warning(conll_train, conll_test):
    assert not label_warning(Corpora(conll_train, None, conll_test, "chunk"))


def test_the_command_and_the_call_warn(command, tmp_path):
    with pytest.warns(UserWarning, match=WARNING):
        cs.sweep(CHUNKS, ENTITIES, "baseline")
    train, test = tmp_path / "train.conll", tmp_path / "test.conll"
    cs.write(CHUNKS, train)
    cs.write(ENTITIES, test)
    outcome = command("mix", "--add", train, "--test", test, "--parser", "tnt", "--out", "-")
    assert "Types only in test.conll: PER." in outcome.err
