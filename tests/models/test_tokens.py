"""Osborne's tokens, which are made of arrays, against plain strings."""

from hypothesis import given
from hypothesis import strategies as st

from chunkstudio.corpus.column import Vocabulary
from chunkstudio.models.code_points import CodePoints
from chunkstudio.models.tokens import osborne_tokens
from tests.support import bracketed, corpora

# So few letters that different parts often spell the same.
TEXTS = st.text("AB\0\ud83d\ude00😀", min_size=1, max_size=6)


def test_tokens_run_tags_and_an_ending_together():
    corpus = bracketed("He/PRP reckons/VBZ the/DT current/JJ", "Go/VB")
    expected = ["PRPVBZDTHe", "VBZDTJJkons", "DTJJthe", "JJrent", "VBGo"]
    assert osborne_tokens(corpus, 2, use_pos=True).column().strings() == expected
    assert osborne_tokens(corpus, 2, use_pos=False).column() == corpus.words


@given(
    corpora(st.text("AB", min_size=1, max_size=5), st.sampled_from(["A", "B", "AB"])),
    st.integers(0, 4),
)
def test_tokens_that_spell_the_same_are_one(corpus, ahead):
    expected = [
        "".join(sentence.pos[place : place + ahead + 1]) + word[-4:]
        for sentence in corpus
        for place, word in enumerate(sentence.words)
    ]
    tokens = osborne_tokens(corpus, ahead, use_pos=True)
    assert tokens.column().strings() == expected
    assert sorted(tokens.column().vocabulary) == sorted(set(expected))
    some = Vocabulary(sorted({*expected[::2], "C"}))
    assert tokens.ids_in(some).tolist() == [some.id_of(token) for token in expected]


@given(st.lists(TEXTS | st.just("")))
def test_any_strings_come_back_from_their_letters_and_have_a_hash_each(strings):
    letters = CodePoints.of(strings)
    assert letters.strings() == strings
    hashes = letters.hashes().tolist()
    assert len(set(hashes)) == len(set(strings)) == len(set(zip(strings, hashes, strict=True)))
