import pytest

from chunkstudio.base.errors import InputError
from chunkstudio.experiments.system_output import read_against
from tests.support import bracketed

TEST = bracketed("[NP Oslo/NNP]").with_labels("ner", [["B-ORG"]])


@pytest.mark.parametrize(
    ("text", "layer", "predicted"),
    [
        ("Oslo NNP B-NP O\n", "chunk", "O"),
        ("# run 7 of 10\n-DOCSTART- -X- O\n\nOslo NNP O\n", "chunk", "O"),
        ('{"id": 1, "tokens": ["Oslo"], "tags": ["O"]}', "chunk", "O"),
        ("Oslo NNP B-NP B-LOC\n", "ner", "B-LOC"),
    ],
)
def test_predictions_are_found_with_or_without_gold_labels(tmp_path, text, layer, predicted):
    (tmp_path / "out.txt").write_text(text)
    assert read_against(tmp_path / "out.txt", TEST, layer).predicted.strings() == [predicted]


def test_gold_labels_that_are_not_the_test_sets_are_refused(tmp_path):
    (tmp_path / "out.txt").write_text("Oslo NNP B-VP O\n")
    with pytest.raises(InputError, match="gold labels are not those of typed"):
        read_against(tmp_path / "out.txt", TEST, "chunk")
