"""The tokens that a record lists beside its text, as strings or as Prodigy's objects."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, count, pairwise
from operator import add
from typing import Any

from chunkstudio.base.errors import InputError
from chunkstudio.formats.grid import quoted
from chunkstudio.formats.records.record import Values, objects_in
from chunkstudio.formats.text.tokenising import Extent


def token_extents(text: str, tokens: Iterable[object]) -> Iterator[Extent]:
    """Where each token stands. One that is white space covers nothing."""
    stop = 0
    for token in tokens:
        match token:
            # Such as the [CLS] of word pieces.
            case {"start": int(first), "end": int(last)} if first == last:
                word: object = ""
            case {"text": str(piece), "start": int(first), "end": int(last)} if _is_piece(
                piece, text[first:last]
            ):
                word = text[first:last]
            case {"text": word}:
                pass
            case {"start": int(first), "end": int(last)}:
                word = text[first:last]
            case _:
                word = token
        if not isinstance(word, str) or (start := text.find(word.strip(), stop)) < 0:
            raise InputError(f"the token {quoted(str(word))} is not in the text.")
        stop = start + len(word.strip())
        yield start, stop


def located(words: Sequence[str], text: str) -> list[int] | None:
    """Where the words start in the text, if it has them all, in order and with nothing between."""
    if " ".join(words) == text and words:
        return list(map(add, accumulate(map(len, words[:-1]), initial=0), count()))
    starts, stop = [], 0
    for word in words:
        start = text.find(word, stop)
        if start != stop and (start < 0 or not text[stop:start].isspace()):
            return None
        stop = start + len(word)
        starts.append(start)
    return starts


def has_token_objects(values: Mapping[str, Any]) -> bool:
    tokens = values.get("tokens")
    return isinstance(tokens, list) and bool(tokens) and all(map(_is_token_object, tokens))


def cut_tokens(values: Values, cuts: Sequence[int]) -> None:
    """Split a record's token objects at these sorted offsets, and number them again."""
    tokens, firsts = list[Values](), []
    for token in values["tokens"]:
        start, stop = token["start"], token["end"]
        inside = cuts[bisect_right(cuts, start) : bisect_left(cuts, stop)]
        firsts.append(len(tokens))
        for a, b in pairwise([start, *inside, stop]):
            piece = {"start": a, "end": b, "id": len(tokens), "ws": b == stop and token.get("ws")}
            piece["text"] = token.get("text", "")[a - start : b - start]
            tokens.append({key: piece.get(key, value) for key, value in token.items()})
    if len(tokens) == len(firsts):
        return
    values["tokens"] = tokens
    for relation in objects_in(values.get("relations")):
        for end in ("head", "child"):
            if relation.get(end) in range(len(firsts)):
                relation[end] = firsts[relation[end]]


def number_tokens(values: Values, spans: Iterable[Any]) -> None:
    """Set the first and last token of each span that names them."""
    tokens = values["tokens"]
    numbers = [number for number, token in enumerate(tokens) if token["start"] < token["end"]]
    starts = [tokens[number]["start"] for number in numbers]
    for span in objects_in(list(spans)) if numbers else ():
        if "token_start" in span and all(isinstance(span.get(x), int) for x in ("start", "end")):
            span["token_start"] = numbers[bisect_right(starts, span["start"]) - 1]
            span["token_end"] = numbers[bisect_left(starts, span["end"]) - 1]


def _is_piece(piece: str, written: str) -> bool:
    """A word piece may be in lower case, and marked as one that opens or continues a word."""
    return bool(written) and written.lower() in (piece.lower(), piece.lower().lstrip("#▁ġ"))


def _is_token_object(token: object) -> bool:
    return isinstance(token, dict) and all(isinstance(token.get(x), int) for x in ("start", "end"))
