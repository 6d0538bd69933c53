import pytest

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.layer import Status
from chunkstudio.models.registry import ModelSpec
from chunkstudio.project.editing.prelabelling import prelabel
from chunkstudio.project.editing.relabelling import relabel
from chunkstudio.project.editing.retyping import replace_words
from chunkstudio.tasks.editing.prelabelling import model_labels, train_for
from tests.support import bracketed

BEGUN = bracketed(*["a/A"] * 4).with_labels("chunk", [["B-NP"], None, None, None])
BASELINE = ModelSpec("baseline")
PREDICTED = model_labels(train_for(BEGUN, BASELINE, BEGUN, "chunk"), BEGUN).layer("chunk")


def test_a_corpus_teaches_its_own_rest_and_edits_made_meanwhile_stay():
    now = relabel(BEGUN, "chunk", [1], ["B-VP"], "").apply(BEGUN)
    edit = prelabel(now, BEGUN, PREDICTED, "baseline", Status.GIVEN)
    assert edit.apply(now).chunks.strings() == ["B-NP", "B-VP", "B-NP", "B-NP"]
    retyped = replace_words(BEGUN, 0, 1, ["b"]).apply(BEGUN)
    with pytest.raises(ChunkStudioError, match="changed while the model ran"):
        prelabel(retyped, BEGUN, PREDICTED, "baseline", Status.GIVEN)


@pytest.mark.parametrize(
    ("up_to", "taken"),
    [
        (Status.UNLABELLED, [True, False, False, False]),
        (Status.PREDICTED, [True, True, False, False]),
        (Status.CHECKED, [True, True, True, False]),
    ],
)
def test_a_sentence_without_spans_is_not_unlabelled_and_a_checked_one_stays(up_to, taken):
    before = ["unlabelled", "predicted", "given", "checked"]
    corpus = BEGUN.with_labels("chunk", [["O"]] * 4, status=before)
    after = prelabel(corpus, corpus, PREDICTED, "baseline", up_to).apply(corpus)
    assert after.labels("chunk") == [["B-NP" if each else "O"] for each in taken]
    statuses = ["predicted" if each else old for each, old in zip(taken, before, strict=True)]
    assert after.status("chunk") == statuses


def test_tags_that_were_begun_stay_and_a_missing_layer_is_added():
    raw = bracketed("a/A b/B").without_layer("pos")
    predicted = bracketed("a/A b/B").layer("pos")
    added = prelabel(raw, raw, predicted, "tnt", Status.UNLABELLED).apply(raw)
    assert (added.labels("pos"), added.status("pos")) == ([["A", "B"]], ["predicted"])
    begun = raw.with_labels("pos", [["X", "_"]], status="unlabelled")
    filled = prelabel(begun, begun, predicted, "tnt", Status.UNLABELLED).apply(begun)
    assert filled.labels("pos") == [["X", "B"]]


def test_what_is_missing_is_named():
    blank = BEGUN.select([1])
    with pytest.raises(ChunkStudioError, match="no chunk labels to learn from"):
        train_for(blank, BASELINE, blank, "chunk")
    with pytest.raises(ChunkStudioError, match="goes by POS tags"):
        model_labels(train_for(blank, BASELINE, BEGUN, "chunk"), blank.without_layer("pos"))
