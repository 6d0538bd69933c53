from dataclasses import replace

import numpy as np
import pytest

from chunkstudio.models.cross_validation import held_out
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ENCODER_ALONE, model_kind

FOLDS = np.arange(60, dtype=np.int32) % 3


@pytest.fixture
def corpus(news):
    chosen = news.select(range(len(FOLDS)))
    endings = zip(chosen.words.strings(), chosen.pos.strings(), strict=True)
    many = chosen.pos.from_strings([f"{tag}.{word[-1]}" for word, tag in endings])
    return chosen.with_column("many", many, chosen.layer("pos").kind)


@pytest.fixture(params=["tnt", "crf", "encoder"])
def model(request):
    if request.param == "encoder":
        name = str(request.getfixturevalue("tiny_encoder"))
        return ENCODER_ALONE, ENCODER_ALONE.settings(encoder=name)
    return model_kind(request.param), model_kind(request.param).settings()


@pytest.mark.parametrize("layer", ["chunk", "many"])
def test_a_folds_own_labels_have_no_say(model, corpus, layer):
    labels, in_fold = corpus.column(layer), np.repeat(FOLDS == 0, corpus.lengths)
    shuffled = labels.with_strings(in_fold, labels.take(in_fold).strings()[::-1])
    before, after = (
        held_out(*model, Training(each, layer), FOLDS)
        for each in (corpus, corpus.with_column(layer, shuffled))
    )
    assert (before.shares[in_fold] == after.shares[in_fold]).all()
    assert (before.shares[~in_fold] != after.shares[~in_fold]).any()
    assert before.shares.sum(axis=1) == pytest.approx(1, abs=1e-4)


def test_sharing_the_work_gives_about_what_a_fit_for_each_fold_does(model, corpus):
    kind, settings = model
    shared, apart = (
        held_out(each, settings, Training(corpus), FOLDS).likeliest()
        for each in (kind, replace(kind, held_out=None))
    )
    assert shared.matches(apart).mean() > 0.8
    assert shared.matches(corpus.chunks).mean() > apart.matches(corpus.chunks).mean() - 0.03
