"""A web or e-mail address is one token, whatever stands round it."""

import random

import pytest

from chunkstudio.formats.text.tokenising import sentence_extents

ADDRESSES = [
    "https://example.org/ferry?day=2&port=5",
    "HTTP://EXAMPLE.ORG:8080/a;b,c!d#top",
    "https://example.org/wiki/Mill_(building)",
    "https://example.org/find?tags[]=a&q=o'clock.Next",
    "https://example.org/cannot/gonna--no...yes/",
    "https://пример.example/путь?a=%20",
    "ftp://ann:word@[2001:db8::1]:21/a.txt",
    "file:///home/ann/a.txt",
    "www.example.org",
    "www.example.org?day=2",
    "example.co.uk/ferry?day=2&port=5",
    "tickets@example.org",
    "ann.o'neil+ferry@mail.example.co.uk",
    "mailto:tickets@example.org?subject=Refund",
]
SURROUNDINGS = ["()", "[]", "<>", '""', "''", "“”", "«»", "**", " ,", " ;", ": ", "——"]


def sentences(text: str) -> list[list[str]]:
    return [[text[start:stop] for start, stop in extents] for extents in sentence_extents(text)]


@pytest.mark.parametrize("address", ADDRESSES)
def test_an_address_is_one_token_without_the_punctuation_round_it(address: str) -> None:
    for stop in ".?!":
        assert sentences(f"See {address}{stop} Then go.") == [
            ["See", address, stop],
            ["Then", "go", "."],
        ]
    for before, after in SURROUNDINGS:
        expected = f"See {before} {address} {after} or ask .".split()
        assert sentences(f"See {before}{address}{after} or ask.") == [expected]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("[www.a.example](https://a.example/b)", "[ www.a.example ] ( https://a.example/b )"),
        ("a@b.example,c@d.example", "a@b.example , c@d.example"),
        ("wait...ann@b.example's turn", "wait ... ann@b.example 's turn"),
        ("请看https://a.example/b?c。", "请看 https://a.example/b?c 。"),
        ("2@3.50 and/or @ann, U.S./U.K., http://", "2 @ 3.50 and/or @ ann , U.S./U.K. , http : //"),
    ],
)
def test_where_an_address_ends_and_what_is_none(text: str, tokens: str) -> None:
    assert sentences(text) == [tokens.split()]


def test_tokens_cover_every_letter_once() -> None:
    chance = random.Random(1)
    pieces = [*ADDRESSES, *".,()[]\"'@/?。", " ", " ", "a", "www.", "://"]
    for _ in range(200):
        text = "".join(chance.choices(pieces, k=8))
        tokens = [token for sentence in sentences(text) for token in sentence]
        assert all(tokens)
        assert "".join(tokens) == text.replace(" ", "")


def test_a_clipped_word_keeps_its_apostrophe_and_a_quoted_one_does_not() -> None:
    text = "go on 'til you see ’em 'Cause the 'cause' is 'emptied"
    tokens = [text[start:stop] for each in sentence_extents(text) for start, stop in each]
    assert " ".join(tokens) == "go on 'til you see ’em 'Cause the ' cause ' is ' emptied"
