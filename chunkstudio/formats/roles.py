"""Tells from a sample of its cells what a column holds: words, POS tags or chunk labels."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from operator import eq

from chunkstudio.corpus.schemes import is_label, joins_labels
from chunkstudio.corpus.spans import OUTSIDE

# Word processors turn the hyphen into a dash.
_JOINT = "[-_\u2010-\u2014\u2212]"
# As in B.PER or B:person. "I am" and "i.e." must not pass for labels.
_ODDLY_JOINED = r"(?-i:[BI][ .:+/=][A-Z]{2})|[BI]:\w\w"
# Slips count as labels here, so that they are refused at their line and not read as POS tags.
_LABEL_OR_SLIP = re.compile(
    rf"[O0]|[BIESLUM]({_JOINT}.*)?|.+[-_][BI]|({_ODDLY_JOINED}).*", re.IGNORECASE
)
_TYPED_LABEL = re.compile(rf"[BIESLUM]{_JOINT}\w|.+[-_]B$|{_ODDLY_JOINED}", re.IGNORECASE)
# Tagsets of single letters may have an O too, as Twitter's has for pronouns.
_TYPE = re.compile(r"O|[^\W\d_].+")
_SHORT_TAG = re.compile(r"[^a-z]{1,5}")
_COMMON_TAGS = {"NN", "NNP", "DT", "IN", "JJ", "VB", "VBD", "VBZ", "NOUN", "VERB", "ADJ", "ADP"}
_MAX_TYPES = 200
_PLACEHOLDERS = {"", "_", "-", "*", "-X-", "<unknown>", "__UNDEF__"}
_NUMBER = re.compile(r"[-+]?\d[\d.,]*([eE][-+]?\d+|-\d+)?")
_NO_TAG = re.compile(r"^\d+$|[*=]|\s")
_NO_LAYER_NAMES = ("lemma", "lemmas", "intent", "text")
# A document, its part and a token's number come before the word in OntoNotes.
_ONTONOTES_WIDTH = 11

# Headers and JSON keys, as `plain_name` gives them, likeliest first.
ROLE_NAMES = {
    "sentence": "sentenceid sentence sentid sent sentenceno sentencenumber sentenceidx "
    "sentenceindex sentencenum sentencenr sentno sentidx sentnum sid utteranceid utterance",
    "word": "word words token tokens form wordform",
    "pos": "pos postag postags xpos upos partofspeech",
    "chunk": "chunk chunks chunktag chunktags chunklabel iob iobtag bio biotag ner nertag nertags "
    "entity",
    # Either layer, as the cells tell.
    "tag": "tag tags label labels",
}
_PLAIN_NAMES = {role: names.split() for role, names in ROLE_NAMES.items()}
_WORD_NAMES = frozenset([*_PLAIN_NAMES["word"], "text"])
_NOT_PLAIN = re.compile(r"[\W_]+")


def plain_name(name: str) -> str:
    return _NOT_PLAIN.sub("", name.lower())


def share(cells: Iterable[str], test: Callable[[str], object]) -> float:
    outcomes = list(map(test, cells))
    return sum(map(bool, outcomes)) / len(outcomes) if outcomes else 0.0


def is_number(cell: str) -> bool:
    """Whether the cell may number a token or a sentence."""
    return cell.isascii() and cell.isdigit() and len(cell) < 10


def is_typed(cell: str) -> bool:
    """Whether the cell joins a prefix and a type, rightly as ``B-NP`` or wrongly as ``np_b``."""
    return _TYPED_LABEL.match(cell) is not None


def is_sure_label(cell: str) -> bool:
    """A bare prefix is not, as it may be a word: Vitamin B."""
    return cell == OUTSIDE or (len(cell) > 1 and is_label(cell))


def holds_spans(cells: Sequence[str]) -> bool:
    return _holds_labels(cells) or _holds_bare_types(cells)


def describes_sentences(cells: Sequence[str], sentences: Sequence[int]) -> bool:
    """Whether a column repeats one value, such as an intent, through each of the sentences.

    A few words that are all nouns do too, so short tags in capitals do not count.
    """
    if not sentences or all(map(_SHORT_TAG.fullmatch, set(cells))):
        return False
    changes = len(set(zip(cells, sentences, strict=True))) - len(set(sentences))
    neighbours = len(cells) - len(set(sentences))
    # An empty line may be missing here and there.
    return neighbours > 1 and changes <= neighbours / 50


def looks_like_tags(cells: Sequence[str]) -> bool:
    """Whether the cells are in capitals, as most tagsets are, or come from a small set."""
    if len(cells) >= 40 and len(set(cells)) <= min(len(cells) / 4, 200):
        return any(cell[:1].isalpha() for cell in cells)
    capitals = sum(map(eq, cells, map(str.upper, cells)))
    return any(map(str.isupper, cells)) and capitals / len(cells) > 0.8


def is_filler(cells: Sequence[str], header: str = "") -> bool:
    """Whether a column has nothing, numbers or lemmas, which are kept but are no layer."""
    filled = set(cells) - _PLACEHOLDERS
    return all(map(_NUMBER.fullmatch, filled)) or plain_name(header) in _NO_LAYER_NAMES


def may_be_further_tags(cells: Sequence[str], words: Sequence[str]) -> bool:
    """Whether a column that nothing names has a tagset, and not lemmas, features or brackets."""
    if not looks_like_tags(cells) or len(cells) != len(words) or echoes(cells, words):
        return False
    return share(cells, lambda cell: cell in _PLACEHOLDERS or _NO_TAG.search(cell)) < 0.5


def echoes(cells: Sequence[str], words: Sequence[str]) -> bool:
    """Whether the cells mostly start like their words, as lemmas do."""
    alike = sum(a[:2].lower() == b[:2].lower() for a, b in zip(cells, words, strict=True))
    return 2 * alike > len(words)


def word_place(columns: Sequence[Sequence[str]]) -> int:
    """The words come first, but for numbers and, in a file of two columns, the labels."""
    if len(columns) >= _ONTONOTES_WIDTH and _counts_up(columns[2]):
        return 3
    if len(columns) == 2:
        labels_first = OUTSIDE in columns[0] and share(columns[0], is_sure_label) > 0.9
        return int(labels_first and not holds_spans(columns[1]))
    return int(len(columns) > 2 and _counts_up(columns[0]))


def guess_roles(columns: Sequence[Sequence[str]], sentences: Sequence[int] = ()) -> dict[str, int]:
    """The places of the words and layers among columns that have no names.

    `sentences` has each row's. With it, a column of intents beside the spans is not taken for tags.
    """
    word = word_place(columns)
    spans = [at for at, cells in enumerate(columns) if at != word and holds_spans(cells)]
    main = sorted(spans, key=lambda at: _doubts(columns[at])) if len(spans) > 1 else spans

    def may_be_tags(place: int) -> bool:
        cells = columns[place]
        if place in spans or (spans and describes_sentences(cells, sentences)):
            return False
        if spans and place > spans[0]:  # After the labels come notes, such as the annotator.
            return share(cells, _PLACEHOLDERS.__contains__) < 0.5 and looks_like_tags(cells)
        return not set(cells) <= _PLACEHOLDERS and not all(map(str.isdigit, cells))

    others = list(filter(may_be_tags, range(word + 1, len(columns))))
    tags = [place for place in others if looks_like_tags(columns[place])] or others
    if len(tags) > 1:
        tags.sort(key=lambda place: echoes(columns[place], columns[word]))
    types_alone = [at for at in tags[1:] if share(columns[at], OUTSIDE.__eq__) > 0.05]
    found = {"word": [word], "pos": tags, "chunk": main or types_alone}
    return {role: places[0] for role, places in found.items() if places}


def named_roles(names: Sequence[str], columns: Sequence[Sequence[str]] = ()) -> dict[str, int]:
    """The places of the roles among named columns. Their cells settle what the names leave open."""
    plain = [plain_name(name) for name in names]
    found = {
        role: [plain.index(name) for name in known if name in plain]
        for role, known in _PLAIN_NAMES.items()
    }
    either = found.pop("tag")
    if columns:
        for place in either:
            cells = columns[place]
            is_chunk = holds_spans(cells) or (found["pos"] and OUTSIDE in cells)
            found["chunk" if is_chunk else "pos"].append(place)
        if "text" in plain and share(columns[plain.index("text")], lambda cell: " " in cell) < 0.5:
            found["word"].append(plain.index("text"))
        named = {place for places in found.values() for place in places}
        found["chunk"] += (
            place
            for place, cells in enumerate(columns)
            if place not in named and share(cells, is_sure_label) > 0.9
        )
        # Hugging Face exports may have the labels' numbers beside their names.
        found["chunk"].sort(key=lambda place: share(columns[place], str.isdigit) == 1)
    return {role: places[0] for role, places in found.items() if places}


def names_words(cells: Sequence[str]) -> bool:
    return not _WORD_NAMES.isdisjoint(map(plain_name, cells))


def is_header(cells: Sequence[str]) -> bool:
    """Whether a row names the words and something else. The token ``word,NN,B-NP`` does not."""
    if not names_words(cells):
        return False
    roles = named_roles(cells, [[""]] * len(cells))
    return "word" in roles and len(roles) > 1 and not any(map(is_label, cells))


def _doubts(cells: Sequence[str]) -> tuple[bool, bool]:
    """Against a column's being the main spans. One that is all O was never annotated."""
    return set(cells) == {OUTSIDE}, not _holds_labels(cells)


def _holds_labels(cells: Sequence[str]) -> bool:
    distinct = set(cells)
    if any(map(_TYPED_LABEL.match, distinct)) or any(map(joins_labels, cells[:1])):
        labels = {x for x in distinct if _LABEL_OR_SLIP.fullmatch(x) or joins_labels(x)}
        return share(cells, labels.__contains__) >= 0.5
    untyped = bool({"B", OUTSIDE} & distinct) and share(cells, is_label) > 0.9
    return untyped or 2 * cells.count(OUTSIDE) > len(cells)


def _holds_bare_types(cells: Sequence[str]) -> bool:
    """Whether the cells are O and a few names. POS tags have some that are punctuation, or no O."""
    if 30 * cells.count(OUTSIDE) <= len(cells):
        return False
    distinct = set(cells)
    if len(distinct) > min(0.7 * len(cells), _MAX_TYPES) or len(distinct & _COMMON_TAGS) > 1:
        return False
    return share(cells, _TYPE.fullmatch) > 0.95


def _counts_up(cells: Sequence[str]) -> bool:
    """Whether the cells number the tokens of each sentence, or the sentences."""
    if not all(map(is_number, cells)):
        return False
    steps = [after in (0, 1, before, before + 1) for before, after in pairwise(map(int, cells))]
    return len(steps) > 0 and all(steps)
