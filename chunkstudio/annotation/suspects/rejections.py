"""Remembering rejected suggestions by their words, since edits change every token's number."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from chunkstudio.annotation.suspects.suggestions import Suggestion
from chunkstudio.corpus.corpus import Corpus

# The kind of project record that holds them.
REJECTIONS = "review rejections"
# Words on each side that tell a token from others like it. Half of them may be edited away.
_REACH = 10


def rejection_record(corpus: Corpus, suggestion: Suggestion) -> dict[str, Any]:
    """The labels that the user stood by, as JSON."""
    tokens = [
        [suggestion.words[at], suggestion.given[at], _context(corpus, suggestion.start + at)]
        for at in suggestion.changed
    ]
    return {"layer": suggestion.layer, "tokens": tokens}


def without_rejected(
    corpus: Corpus, suggestions: Iterable[Suggestion], records: Iterable[Mapping[str, Any]]
) -> list[Suggestion]:
    """The suggestions that would change no label that the user stood by."""
    upheld = defaultdict(list)
    for record in records:
        for word, label, context in record["tokens"]:
            upheld[record["layer"], word, label].append(Counter(context))

    def is_upheld(suggestion: Suggestion, at: int) -> bool:
        contexts = upheld.get((suggestion.layer, suggestion.words[at], suggestion.given[at]))
        if not contexts:
            return False
        here = Counter(_context(corpus, suggestion.start + at))
        return any(2 * (here & there).total() >= there.total() for there in contexts)

    return [each for each in suggestions if not any(is_upheld(each, at) for at in each.changed)]


def _context(corpus: Corpus, token: int) -> list[str]:
    """Sentence ends are ignored, so that splitting and joining sentences changes nothing."""
    before = corpus.words.strings(max(token - _REACH, 0), token)
    return before + corpus.words.strings(token + 1, token + 1 + _REACH)
