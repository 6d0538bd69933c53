"""Chunks from a Penn Treebank tree, by the conventions of CoNLL-2000.

A phrase's chunk is a run of its own words. First, from the leaves up, some phrases are dissolved
into their parent, so that "the very old man" and "may not want to go" become one chunk each.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from chunkstudio.corpus.spans import Span, sentence_labels

_CHUNK_TYPES = {
    **{name: name for name in ("NP", "VP", "PP", "ADJP", "ADVP", "SBAR")},
    **{name: name for name in ("PRT", "CONJP", "INTJ", "LST", "UCP")},
    **{f"WH{name}": name for name in ("NP", "PP", "ADJP", "ADVP")},
}
# Structure inside a base phrase, which chunks do not have.
_INNER_PHRASES = frozenset({"NML", "NX", "NAC", "QP", "JJP", "TYPO"})
# The phrases that join a phrase of each type when they come before its head word.
_MODIFIERS = {"NP": ("ADJP", "ADVP", "UCP"), "ADJP": ("ADJP", "ADVP"), "ADVP": ("ADJP", "ADVP")}
# A clause with one of these is no complement, as in "came [to testify]".
_ADJUNCT_FUNCTIONS = frozenset({"PRP", "ADV", "PRD", "MNR", "TMP"})
_PUNCTUATION = frozenset({",", ".", ":", "``", "''", "-LRB-", "-RRB-", "(", ")"})
_VERB_TAGS = ("VB", "MD", "TO", "BES", "HVS", "AUX")


@dataclass(eq=False)
class Node:
    """A phrase with its category, function tags and children, or a word with its tag."""

    label: str
    word: str = ""
    functions: Sequence[str] = ()
    children: list["Node"] = field(default_factory=list)

    @property
    def chunk_type(self) -> str | None:
        return None if self.word else _CHUNK_TYPES.get(self.label)

    @property
    def is_verb(self) -> bool:
        # Switchboard puts ^ before the tag of a mistyped word.
        return bool(self.word) and self.label.lstrip("^").startswith(_VERB_TAGS)

    @property
    def can_be_head(self) -> bool:
        return bool(self.word) and self.label not in _PUNCTUATION and self.label != "CC"


def chunk_tree(tree: Node) -> tuple[list[str], list[str], list[str]]:
    """The tree's words, tags and IOB2 labels. The tree is flattened on the way."""
    phrases = [tree]
    for phrase in phrases:
        phrases += (child for child in phrase.children if not child.word)
    for phrase in reversed(phrases):
        _flatten(phrase)
    owned = list(_words_with_parents(tree))
    words = [word for word, _ in owned]
    labels = sentence_labels(_chunks(owned), len(words))
    return [word.word for word in words], [word.label for word in words], labels


def _flatten(phrase: Node) -> None:
    _dissolve(phrase, lambda _, child: child.label in _INNER_PHRASES)
    if phrase.chunk_type == "VP":
        _join_verb_group(phrase)
    elif modifiers := _MODIFIERS.get(phrase.chunk_type or ""):
        if phrase.chunk_type == "NP":
            _raise_possessives(phrase)
        head = max(_places(phrase, lambda child: child.can_be_head), default=0)
        _dissolve(phrase, lambda at, child: at < head and child.chunk_type in modifiers)


def _raise_possessives(phrase: Node) -> None:
    """The 's belongs to what is owned: [the city] ['s mayor]."""
    children = []
    for child in phrase.children:
        children.append(child)
        if child.chunk_type == "NP" and child.children[1:] and child.children[-1].label == "POS":
            children.append(child.children.pop())
    phrase.children = children


def _join_verb_group(phrase: Node) -> None:
    """Take in the verbs that follow with only adverbs between, and the adverbs before a verb."""
    verb = min(_places(phrase, lambda child: child.is_verb), default=None)
    if verb is None:
        return
    while True:
        phrases = _places(phrase, lambda child: not child.word and child.label != "ADVP")
        following = next((at for at in phrases if at > verb), None)
        if following is None or not _continues_verbs(phrase.children[following]):
            break
        phrase.children[following : following + 1] = phrase.children[following].children
    verbs = _places(phrase, lambda child: child.is_verb)
    last = max(at for at in verbs if following is None or at < following)
    _dissolve(phrase, lambda at, child: at < last and child.label == "ADVP")


def _continues_verbs(phrase: Node) -> bool:
    """A verb phrase does, and so does a complement clause with no subject: "want [to go]"."""
    if phrase.label != "S" or _ADJUNCT_FUNCTIONS.intersection(phrase.functions):
        return phrase.label == "VP"
    return next((c.label for c in phrase.children if c.label != "ADVP"), "") == "VP"


def _dissolve(phrase: Node, test: Callable[[int, Node], bool]) -> None:
    phrase.children = [
        node
        for at, child in enumerate(phrase.children)
        for node in (child.children if not child.word and test(at, child) else [child])
    ]


def _places(phrase: Node, test: Callable[[Node], bool]) -> Iterator[int]:
    return (at for at, child in enumerate(phrase.children) if test(child))


def _words_with_parents(tree: Node) -> Iterator[tuple[Node, Node]]:
    waiting = [(tree, Node(""))]
    while waiting:
        node, parent = waiting.pop()
        if node.word:
            yield node, parent
        waiting += ((child, node) for child in reversed(node.children))


def _chunks(owned: Sequence[tuple[Node, Node]]) -> Iterator[Span]:
    """Each run of one phrase's words, less what may not stand at the edge of its chunk."""
    for phrase, run in groupby(range(len(owned)), key=lambda at: owned[at][1]):
        chunk_type = phrase.chunk_type
        edges = [at for at in run if _may_be_edge(owned[at][0], chunk_type)]
        if chunk_type == "VP":
            # A verb chunk ends at its last verb: [is] not [ready].
            verbs = [at for at in edges if not owned[at][0].label.startswith("RB")]
            edges = [edges[0], verbs[-1]] if verbs else []
        if chunk_type and edges:
            # An 's that owns nothing is a chunk too: at [the baker] ['s].
            owner = [edges[-1]] if edges[1:] and owned[edges[-1]][0].label == "POS" else []
            cuts = [edges[0], *owner, edges[-1] + 1]
            yield from (Span(start, stop, chunk_type) for start, stop in pairwise(cuts))


def _may_be_edge(word: Node, chunk_type: str | None) -> bool:
    if chunk_type == "SBAR" and word.label == "RB":
        return word.word.lower() != "not"
    return word.can_be_head or (word.label == "CC" and chunk_type in ("CONJP", "PP"))
