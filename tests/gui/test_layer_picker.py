import pytest

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.gui.widgets.corpus_picker import CorpusPicker
from chunkstudio.gui.widgets.layer_picker import LayerPicker
from chunkstudio.project.editing.layers import remove_layer
from tests.support import bracketed

PLAIN = bracketed("[NP Ann/NNP] [VP left/VBD]").renamed("plain")
NAMED = PLAIN.with_labels("ner", [["B-PER", "O"]]).renamed("named")


def offered(picker):
    return [picker.itemText(index) for index in range(picker.count())]


def test_a_layer_picker_follows_its_corpus_and_keeps_its_choice(user):
    studio = user.studio
    for corpus in (PLAIN, NAMED, PLAIN.without_layer("chunk").without_layer("pos").renamed("raw")):
        studio.add_corpus(corpus)
    first, second = CorpusPicker(studio, ["named"]), CorpusPicker(studio, ["named"])
    picker = LayerPicker(studio, second)
    in_hand = LayerPicker(studio, first, in_hand=True)
    assert (offered(picker), picker.name) == (["pos", "chunk", "ner"], "chunk")
    user.choose(picker, "ner")
    assert studio.layer_of("named") == "chunk"
    second.pick("plain")
    assert (offered(picker), picker.name) == (["pos", "chunk"], "chunk")
    second.pick("raw")
    with pytest.raises(ChunkStudioError, match="raw has no layer"):
        picker.required()
    second.pick("named")
    assert picker.name == "ner"
    user.choose(in_hand, "ner")
    assert studio.layer_of("named") == "ner"
    studio.project.apply("named", remove_layer(first.corpus, "ner"))
    assert picker.name == in_hand.name == "chunk"
