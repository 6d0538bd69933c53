import numpy as np
import pytest
from hypothesis import given

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.schemes import check_scheme, detect_scheme, from_iob2, to_iob2
from chunkstudio.corpus.spans import repaired
from tests.support import corpora

IOB2 = "B-NP I-NP I-NP B-NP B-VP I-VP O B-NP"
SPELLINGS = {
    "iob2": IOB2,
    "iob1": "I-NP I-NP I-NP B-NP I-VP I-VP O I-NP",
    "bioes": "B-NP I-NP E-NP S-NP B-VP E-VP O S-NP",
    "bilou": "B-NP I-NP L-NP U-NP B-VP L-VP O U-NP",
}


def sentence(text):
    return Column.from_strings(text.split()), np.array([0, len(text.split())], dtype=np.int32)


@pytest.mark.parametrize(("scheme", "spelled"), SPELLINGS.items())
def test_each_scheme_is_written_detected_and_read(scheme, spelled):
    assert from_iob2(*sentence(IOB2), scheme).strings() == spelled.split()
    assert detect_scheme(*sentence(spelled)) == scheme
    assert to_iob2(*sentence(spelled), scheme).strings() == IOB2.split()


@pytest.mark.parametrize(
    ("spelled", "scheme", "read"),
    [
        ("B-NP I-NP O I-VP", "iob2", "B-NP I-NP O I-VP"),
        ("PER PER O LOC", "io", "B-PER I-PER O B-LOC"),
        ("B-X M-X E-X S-X", "bioes", "B-X I-X I-X B-X"),
        ("I-X E-X I-X E-X", "bioes", "B-X I-X B-X I-X"),
        ("B I O B", "iob2", "B I O B"),
        ("O O", "iob2", "O O"),
    ],
)
def test_less_usual_spellings(spelled, scheme, read):
    assert detect_scheme(*sentence(spelled)) == scheme
    assert to_iob2(*sentence(spelled), scheme).strings() == read.split()


@pytest.mark.parametrize("scheme", SPELLINGS)
@given(corpus=corpora())
def test_a_scheme_keeps_every_chunk(corpus, scheme):
    spelled = from_iob2(corpus.chunks, corpus.offsets, scheme)
    read = to_iob2(spelled, corpus.offsets, detect_scheme(spelled, corpus.offsets))
    assert read == repaired(corpus.chunks, corpus.offsets)


def test_scheme_names():
    assert check_scheme("BIO") == "iob2"
    with pytest.raises(ChunkStudioError, match="Choose from iob2"):
        check_scheme("xyz")
