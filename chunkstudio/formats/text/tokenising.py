"""Raw text cut into sentences and Penn Treebank tokens."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from chunkstudio.formats.text.addresses import address_extents

# A token's first character, and the character after its last.
Extent = tuple[int, int]

# Punkt's trained models are a download, so it is given the commonest English abbreviations.
_ABBREVIATIONS = (
    "mr mrs ms dr prof sen rep gov gen col lt sgt capt rev st mt jr sr inc corp co ltd bros vs etc "
    "al e.g i.e cf fig approx u.s u.k u.n a.m p.m ph.d jan feb aug sept oct nov dec"
)
# The tokenizer knows ASCII punctuation alone. Each stand-in is one character, so offsets hold.
_STAND_INS = str.maketrans("’‘“”«»„—…。！？，、；：؟،।", "''((())((!!!;;;;!;!")
_SENTENCE_END = re.compile(r"[^。！？।؟]*[。！？।؟]+[”’」』)）]*|.+", re.DOTALL)
# The apostrophe of a word whose start is dropped. NLTK would take it for an opening quote.
_CLIPPED = re.compile(r"(?<![\w'])'(?=(?:till?|cause|cos|em|bout|kay)\b(?!'))", re.IGNORECASE)
_QUOTE = re.compile(r"\"|``|''")


def sentence_extents(text: str) -> Iterator[list[Extent]]:
    """Where the tokens of each sentence are. A web or e-mail address is one token."""
    splitter, tokenizer = _tokenizers()
    addresses = list(address_extents(text))
    text, edges = _masked(text, addresses), [edge for address in addresses for edge in address]
    for stretch in _SENTENCE_END.finditer(text):
        # NLTK's time limit on a lazy search would count all that is done with its results.
        for start, stop in list(splitter.span_tokenize(stretch[0])):
            start, stop = start + stretch.start(), stop + stretch.start()
            plain = _CLIPPED.sub("x", text[start:stop].translate(_STAND_INS))
            if extents := list(_located(tokenizer.tokenize(plain), plain, start)):
                yield list(_cut_at(edges, extents)) if edges else extents


def treebank_token(text: str, start: int, stop: int) -> str:
    """The token at this place, with a straight double quote spelled as the Treebank does."""
    if (token := text[start:stop]) != '"':
        return token
    return "``" if start == 0 or text[start - 1] in " \t([{<" else "''"


def _masked(text: str, addresses: list[Extent]) -> str:
    """The text with a plain word for each address, of its length and its first letter's case."""
    pieces: list[str] = []
    position = 0
    for start, stop in addresses:
        pieces += text[position:start], ("X" if text[start].isupper() else "x") * (stop - start)
        position = stop
    return "".join([*pieces, text[position:]])


def _cut_at(edges: list[int], extents: list[Extent]) -> Iterator[Extent]:
    for start, stop in extents:
        inner = edges[bisect_right(edges, start) : bisect_left(edges, stop)]
        yield from pairwise(dict.fromkeys([start, *inner, stop]))


def _located(tokens: list[str], text: str, shift: int) -> Iterator[Extent]:
    """The tokenizer drops white space and respells quotes. It changes nothing else."""
    position = 0
    for token in tokens:
        while text[position : position + 1].isspace():
            position += 1
        quote = _QUOTE.match(text, position) if token in ("``", "''") else None
        stop = min(quote.end() if quote else position + len(token), len(text))
        if stop > position:
            yield shift + position, shift + stop
        position = stop


@cache
def _tokenizers() -> tuple[Any, Any]:
    from nltk.tokenize import NLTKWordTokenizer
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATIONS.split())
    return PunktSentenceTokenizer(parameters), NLTKWordTokenizer()
