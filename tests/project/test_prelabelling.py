import pytest

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.models.registry import ModelSpec
from chunkstudio.project.editing.prelabelling import model_labels, prelabel, train_for
from chunkstudio.project.editing.retyping import replace_words
from chunkstudio.project.edits import relabel
from tests.support import bracketed

BEGUN = bracketed("[NP a/A]", "a/A", "a/A", "a/A")
BASELINE = ModelSpec("baseline")


def test_a_corpus_teaches_its_own_rest_and_edits_made_meanwhile_stay():
    trained = train_for(BEGUN, BASELINE, BEGUN, "chunk")
    predicted = model_labels(trained, BEGUN)
    now = relabel(BEGUN, "chunk", [1], ["B-VP"], "").apply(BEGUN)
    edit = prelabel(now, BEGUN, predicted, trained, overwrite=True)
    assert edit.apply(now).chunks.strings() == ["B-NP", "B-VP", "B-NP", "B-NP"]
    retyped = replace_words(BEGUN, 0, 1, ["b"]).apply(BEGUN)
    with pytest.raises(ChunkStudioError, match="changed while the model ran"):
        prelabel(retyped, BEGUN, predicted, trained, overwrite=True)


def test_what_is_missing_is_named():
    blank = BEGUN.select([1])
    with pytest.raises(ChunkStudioError, match="no chunk labels to learn from"):
        train_for(blank, BASELINE, blank, "chunk")
    with pytest.raises(ChunkStudioError, match="chunks by POS tags"):
        model_labels(train_for(blank, BASELINE, BEGUN, "chunk"), blank.with_layer("pos", None))
