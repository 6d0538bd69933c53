from dataclasses import dataclass

import numpy as np

from chunkstudio.corpus.column import Vocabulary
from chunkstudio.corpus.layer import Kind
from chunkstudio.models.encoder.source import Encoder
from chunkstudio.models.encoding import stored
from chunkstudio.models.parts import parts_of
from chunkstudio.models.registry import ModelSpec
from chunkstudio.models.trained import TrainedModel


@stored("tests.Pair", "left right")
@dataclass(frozen=True)
class Pair:
    left: object
    right: object


def trained(model):
    return TrainedModel(ModelSpec("crf"), "pos", Kind.TAGS, model)


def test_an_encoder_is_found_and_replaced_at_any_depth(monkeypatch):
    monkeypatch.setattr(Encoder, "from_source", lambda old, name, _: Encoder(name, "", "sum"))
    plain = Pair(np.zeros(3), None)
    before = trained(Pair(plain, (plain, Pair(None, Encoder("here", "", "sum")))))
    after = before.with_encoder_from("there")
    assert (before.encoder.name, after.encoder.name) == ("here", "there")
    assert after.model.left is after.model.right[0] is plain


def test_a_model_without_an_encoder_stays_as_it_is():
    without = trained(Pair((np.zeros(3),), None))
    assert without.encoder is None
    assert without.with_encoder_from("nowhere").model is without.model


def test_vocabularies_are_not_walked():
    assert list(parts_of(Pair(Vocabulary(["word"]), ("template",)), str)) == ["template"]
