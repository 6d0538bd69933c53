"""Raw text cut into sentences and Penn Treebank tokens."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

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
_QUOTE = re.compile(r"\"|``|''")


def sentence_extents(text: str) -> Iterator[list[Extent]]:
    """Where the tokens of each sentence are."""
    splitter, tokenizer = _tokenizers()
    for stretch in _SENTENCE_END.finditer(text):
        for start, stop in splitter.span_tokenize(stretch[0]):
            start, stop = start + stretch.start(), stop + stretch.start()
            plain = text[start:stop].translate(_STAND_INS)
            if extents := list(_located(tokenizer.tokenize(plain), plain, start)):
                yield extents


def treebank_token(text: str, start: int, stop: int) -> str:
    """The token at this place, with a straight double quote spelled as the Treebank does."""
    if (token := text[start:stop]) != '"':
        return token
    return "``" if start == 0 or text[start - 1] in " \t([{<" else "''"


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
