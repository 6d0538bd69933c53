"""What to call a layer: what its header says, or else what its labels are."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import chain, count

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.layer import CHUNK, NO_TAG, POS, UPOS, XPOS, Kind, check_layer_name
from chunkstudio.corpus.spans import OUTSIDE, split_label
from chunkstudio.formats.roles import plain_name

NER = "ner"
# The names that labels can suggest.
USUAL_KINDS = {POS: Kind.TAGS, UPOS: Kind.TAGS, XPOS: Kind.TAGS, CHUNK: Kind.SPANS, NER: Kind.SPANS}
UNIVERSAL_TAGS = frozenset(
    {"ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN"}
    | {"PUNCT", "SCONJ", "SYM", "VERB", "X"}
)

# For a layer that may not be called pos or chunk, as those mean another layer or none.
_STAND_INS = {POS: "tag", CHUNK: "phrase"}
_SYNONYMS = {"partofspeech": POS, "chunks": CHUNK}
_LABEL_SUFFIX = re.compile(r"(?<![\W_])[\W_]++(tags?|labels?)$", re.IGNORECASE)
_RUN_ON_SUFFIX = re.compile(r"(tags?|labels?)$")
# These say that a column has labels, and not of what.
_GENERIC = ("", "iob", "iob2", "bio", "bioes", "bilou")
# Treebanks call their phrases NP, ADJP, NX or SN. A chunk with no type is a phrase too.
_PHRASE = re.compile(r"(?!(NORP|CORP|GRP)$)([A-Z]{0,2}|[A-Z]{2,4}P|SBAR|PRT|INTJ|LST|VG[A-Z]+)")


def is_label_header(header: str) -> bool:
    """Whether the header says that its column has labels, whatever they look like."""
    return _LABEL_SUFFIX.search(header) is not None or _stem(header) in USUAL_KINDS


def header_kind(header: str) -> Kind | None:
    return USUAL_KINDS.get(_stem(header))


def header_name(header: str, kind: Kind) -> str:
    """``ner`` for ``NER tags``. Nothing for a header such as ``label``, or one that is no name."""
    if (stem := _stem(header)) in USUAL_KINDS:
        return stem if USUAL_KINDS[stem] is kind else ""
    if stem in _GENERIC or stem.isdigit():
        return ""
    name = re.sub(r"[^\w.-]+", "_", _LABEL_SUFFIX.sub("", header)).strip("_.-")[:40]
    try:
        check_layer_name(name, kind)
    except ChunkStudioError:
        return ""
    return name


def span_name(labels: Column) -> str:
    """``chunk`` if most of the tokens in spans are in phrases, and otherwise ``ner``."""
    tokens: Counter[bool] = Counter()
    for label, number in zip(labels.vocabulary, labels.counts().tolist(), strict=True):
        if label != OUTSIDE:
            tokens[is_phrase(split_label(label)[1])] += number
    return CHUNK if tokens[True] >= tokens[False] else NER


def is_phrase(span_type: str) -> bool:
    return _PHRASE.fullmatch(span_type) is not None


def is_universal(tags: Column) -> bool:
    return bool(tags.where(lambda tag: tag in UNIVERSAL_TAGS or tag == NO_TAG).all())


def free_name(name: str, alias: str, taken: Collection[str]) -> str:
    """The name, or the nearest to it that is not among the lower-case names `taken`."""
    if name in _STAND_INS and name != alias:
        name = _STAND_INS[name]
    candidates = chain([name], (f"{name[:36]}{number}" for number in count(2)))
    return next(each for each in candidates if each.lower() not in taken)


def lost_names(names: Iterable[str]) -> list[str]:
    """The losses, if layers of these names are written where only their labels can name them."""
    return [f"the name of the {name} layer" for name in names if name not in USUAL_KINDS]


def _stem(header: str) -> str:
    stem = _RUN_ON_SUFFIX.sub("", plain_name(header))
    return _SYNONYMS.get(stem, stem)
