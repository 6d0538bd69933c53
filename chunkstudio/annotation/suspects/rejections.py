"""Remembering rejected suggestions by their words, since edits change every token's number."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import zip_longest
from typing import Any

from chunkstudio.annotation.suspects.suggestions import Suggestion
from chunkstudio.corpus.corpus import Corpus

# The kind of project record that holds them.
REJECTIONS = "review rejections"
# Words on each side that tell a token from others like it. Half of them may be edited away.
_REACH = 10


def rejection_record(corpus: Corpus, *suggestions: Suggestion) -> dict[str, Any]:
    """The labels of one layer that the user stood by, as JSON."""
    changed = [(each, at) for each in suggestions for at in each.changed]
    tokens = [[x.words[at], x.given[at], _context(corpus, x.start + at)] for x, at in changed]
    refused = [each.suggested[at] for each, at in changed]
    return {"layer": suggestions[0].layer, "tokens": tokens, "refused": refused}


def without_rejected(
    corpus: Corpus, suggestions: Iterable[Suggestion], records: Iterable[Mapping[str, Any]]
) -> list[Suggestion]:
    """The suggestions that would change no label that the user stood by.

    A layer may be renamed or copied, so the very change that was refused is refused in any layer.
    """
    upheld = defaultdict(list)
    for record in records:
        layer = corpus.find_layer(record["layer"])
        # Release 1 did not store what was refused.
        for (word, label, context), refused in zip_longest(
            record["tokens"], record.get("refused", ())
        ):
            upheld[word, label].append((layer, refused, Counter(context)))

    def is_upheld(suggestion: Suggestion, at: int) -> bool:
        contexts = [
            context
            for layer, refused, context in upheld.get(
                (suggestion.words[at], suggestion.given[at]), ()
            )
            if layer is corpus.find_layer(suggestion.layer) or refused == suggestion.suggested[at]
        ]
        if not contexts:
            return False
        here = Counter(_context(corpus, suggestion.start + at))
        return any(2 * (here & there).total() >= there.total() for there in contexts)

    return [each for each in suggestions if not any(is_upheld(each, at) for at in each.changed)]


def _context(corpus: Corpus, token: int) -> list[str]:
    """Sentence ends are ignored, so that splitting and joining sentences changes nothing."""
    before = corpus.words.strings(max(token - _REACH, 0), token)
    return before + corpus.words.strings(token + 1, token + 1 + _REACH)
