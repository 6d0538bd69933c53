import pytest
from hypothesis import given

from chunkstudio.base.errors import InputError
from chunkstudio.corpus.column import Column
from chunkstudio.formats.columns.predictions import (
    prediction_losses,
    read_predictions,
    write_predictions,
)
from chunkstudio.scoring.report import conlleval_report
from chunkstudio.scoring.spans import score_labels
from tests.support import bracketed, corpora, data_path


@pytest.fixture
def predictions(tmp_path):
    def read(text, **options):
        (tmp_path / "out.txt").write_text(text)
        return read_predictions(tmp_path / "out.txt", **options)

    return read


@pytest.mark.parametrize("name", ["chunks_light", "chunks_heavy", "hyphen_types"])
def test_scores_are_conllevals(name):
    gold, predicted = read_predictions(data_path(f"oracles/conlleval/{name}.txt"))
    report = conlleval_report(score_labels(gold.chunks, predicted, gold.offsets))
    assert report == data_path(f"oracles/conlleval/{name}.conlleval.out").read_text()


@given(corpus=corpora())
def test_predictions_read_back(tmp_path, corpus):
    predicted = corpus.chunks.take(slice(None, None, -1))
    write_predictions(corpus, "chunk", predicted, tmp_path / "out.txt")
    assert read_predictions(tmp_path / "out.txt") == (corpus, predicted)


def test_other_schemes_become_iob2(predictions):
    gold, predicted = predictions("a S-X B-X\nb B-X L-X\nc E-X U-X\n")
    assert gold.chunks.strings() == ["B-X", "B-X", "I-X"]
    assert predicted.strings() == ["B-X", "I-X", "B-X"]


def test_marks_count_as_conlleval_counts_them(predictions):
    text = "-DOCSTART- O O\n\na B-X B-X\n-X- O O\nb I-X I-X\n"
    assert predictions(text)[0].lengths.tolist() == [1, 1, 1]
    assert predictions(text, count_document_marks=False)[0].words.strings() == ["a", "b"]


def test_predicted_tags_are_a_pos_layer(predictions):
    gold, predicted = predictions("a DT DT\ncat NN VB\n")
    assert (gold[0], predicted.strings()) == ((["a", "cat"], ["DT", "NN"], None), ["DT", "VB"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a DT B-NP\n", "only one column of chunk labels"),
        ("Rain fell overnight.\n", "no columns of labels"),
        ("a O O\nb O O\nc O\n", ":3: .* has 2 columns"),
        ("a B-X O\nb O O\nc O 0\n", ":3: '0' is a zero"),
    ],
)
def test_other_files_are_refused(predictions, text, cause):
    with pytest.raises(InputError, match=cause):
        predictions(text)


@pytest.mark.parametrize(("layer", "labels"), [("ner", ["B-LOC", "O"]), ("case", ["UP", "LOW"])])
def test_any_layer_is_written_and_read_back(tmp_path, layer, labels):
    corpus = bracketed("[NP Oslo/NNP] [VP froze/VBD]", "[NP It/PRP]")
    corpus = corpus.with_labels(layer, [labels, None])
    predicted = Column.from_strings([*labels[::-1], labels[0]])
    write_predictions(corpus, layer, predicted, tmp_path / "out.txt")
    gold, read = read_predictions(tmp_path / "out.txt", layer=layer)
    assert (gold.labels(layer), read.strings()) == ([labels], labels[::-1])
    assert "unlabelled in" in prediction_losses(corpus, layer)[0]
