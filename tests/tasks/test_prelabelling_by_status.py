import pytest

from chunkstudio.corpus.layer import Status
from chunkstudio.tasks.editing.prelabelling import ModelToTrain, predict_for, suggested_source
from tests.support import bracketed

STATUSES = ["unlabelled", "predicted", "given", "checked"]
TRAIN = bracketed("a/A", name="train").with_labels("ner", [["B-NEW"]])
BEGUN = bracketed(*["a/A"] * 4, name="begun").with_labels(
    "ner", [None, ["B-GUESS"], ["B-OLD"], ["B-OLD"]], status=STATUSES
)


@pytest.mark.parametrize(("up_to", "taken"), [(0, 1), (1, 2), (2, 3), (3, 3)])
def test_labels_replace_those_up_to_a_status_and_never_checked_ones(up_to, taken):
    prediction = predict_for(BEGUN, ModelToTrain("baseline", TRAIN, "ner"))
    edit = prediction.edit(BEGUN, Status(up_to))
    assert edit.fits(BEGUN)
    after = edit.apply(BEGUN)
    assert after.labels("ner") == [["B-NEW"]] * taken + BEGUN.labels("ner")[taken:]
    assert after.status("ner") == ["predicted"] * taken + STATUSES[taken:]


def test_a_model_does_not_learn_from_the_corpus_s_own_predictions():
    guessed = BEGUN.select([1, 1, 1, 3])
    prediction = predict_for(guessed, ModelToTrain("baseline", guessed, "ner"))
    assert prediction.labelled.labels("ner") == [["B-OLD"]] * 4


def test_the_source_offered_has_something_to_teach():
    empty = BEGUN.select([0]).renamed("empty")
    for corpus, expected in ((BEGUN, "begun"), (empty, "train")):
        source, layer = suggested_source(corpus, "ner", [TRAIN, BEGUN, empty])
        assert (source.name, layer) == (expected, "ner")
