"""One kind of annotation of a corpus: a label for each token, and a status for each sentence."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum

import numpy as np

from chunkstudio.base.arrays import Codes, Integers, Mask
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.label_set import LabelSet
from chunkstudio.corpus.spans import OUTSIDE, split_label

NO_TAG = "_"
_IOB2 = re.compile(r"O|[BI](-\S.*)?")
_LAYER_NAME = re.compile(r"\w[\w.-]{0,39}")
# These name the other columns of a table, and the roles of ``--columns``.
_RESERVED_NAMES = ("sentence", "token", "word", "document", "none")


class Kind(StrEnum):
    """A tag for each token, or spans that do not overlap, held as IOB2."""

    TAGS = "tags"
    SPANS = "spans"

    @property
    def blank(self) -> str:
        """What a token has until someone labels it."""
        return OUTSIDE if self is Kind.SPANS else NO_TAG

    def label_name(self, label: str) -> str:
        """A token's label as the label set names it: ``NP`` for ``B-NP``. A blank has no name."""
        if self is Kind.SPANS:
            return split_label(label)[1]
        return "" if label == NO_TAG else label


class Status(IntEnum):
    """Where a sentence's labels in one layer come from, the least trusted first.

    An unlabelled sentence is not one without spans, so it is neither trained on nor scored.
    Projects store these numbers.
    """

    UNLABELLED = 0
    PREDICTED = 1
    GIVEN = 2
    CHECKED = 3

    @classmethod
    def named(cls, word: str) -> "Status":
        if (status := cls.__members__.get(str(word).strip().upper())) is None:
            choices = ", ".join(each.word for each in cls)
            raise ChunkStudioError(f"Unknown status {word!r}. Choose from {choices}.")
        return status

    @property
    def word(self) -> str:
        return self.name.lower()

    def for_each(self, sentences: int) -> Codes:
        return np.full(sentences, self, dtype=np.uint8)


# The two layers of the papers and of the first release. See `Layer.alias`.
POS, CHUNK = "pos", "chunk"
UPOS, XPOS = "upos", "xpos"
ALIAS_KINDS = {POS: Kind.TAGS, CHUNK: Kind.SPANS}


@dataclass(frozen=True, eq=False)
class Layer:
    """Never write to its arrays: revisions share them. Every label in use is in `label_set`."""

    name: str
    kind: Kind
    column: Column
    statuses: Codes
    label_set: LabelSet
    # `POS` or `CHUNK`, if that means this layer in a corpus that has no layer of that name.
    alias: str = ""

    @classmethod
    def of(cls, name: str, kind: Kind, column: Column, statuses: Codes, alias: str = "") -> "Layer":
        """A layer whose label set is the labels in use, commonest first."""
        return cls(name, kind, column, statuses, LabelSet(), alias).with_column(column)

    @classmethod
    def unlabelled(cls, name: str, kind: Kind, tokens: int, sentences: int) -> "Layer":
        blanks = Column(np.zeros(tokens, dtype=np.int32), Vocabulary([kind.blank]))
        return cls(name, kind, blanks, Status.UNLABELLED.for_each(sentences), LabelSet())

    @classmethod
    def concatenate(cls, layers: Sequence["Layer"]) -> "Layer":
        """The first layer's name and label set, with the others' labels after its own."""
        first = layers[0]
        return replace(
            first,
            column=Column.concatenate([layer.column for layer in layers]),
            statuses=np.concatenate([layer.statuses for layer in layers]),
            label_set=first.label_set.including(n for each in layers for n in each.label_set.names),
        )

    @property
    def labelled(self) -> Mask:
        """Which sentences are not unlabelled."""
        return np.asarray(self.statuses != Status.UNLABELLED)

    def label_counts(self) -> dict[str, int]:
        """How many tokens have each label that is in use, commonest first."""
        counts: Counter[str] = Counter()
        for label, count in self.column.tally().items():
            if name := self.kind.label_name(label):
                counts[name] += count
        return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))

    def with_column(self, column: Column) -> "Layer":
        """The layer with other labels, of which the new ones join its label set."""
        layer = replace(self, column=column)
        names = filter(None, map(self.kind.label_name, column.vocabulary))
        if all(map(self.label_set.named, names)):
            return layer
        return replace(layer, label_set=self.label_set.including(layer.label_counts()))

    def take(self, tokens: Integers | slice, sentences: Integers | slice) -> "Layer":
        return replace(self, column=self.column.take(tokens), statuses=self.statuses[sentences])


def layer_title(name: str) -> str:
    """The name as it stands in a sentence, as in "the POS layer"."""
    return name.upper() if name in (POS, UPOS, XPOS) else name


def span_noun(name: str) -> str:
    """What to call a span of this layer. Entities are not called chunks."""
    return "chunk" if name == CHUNK else "span"


def check_layer_name(name: str, kind: Kind) -> None:
    """Refuse a name that a command, a column's header or a JSON key could not carry."""
    if not _LAYER_NAME.fullmatch(name):
        raise ChunkStudioError(
            f"A layer's name is up to 40 letters, digits, dots, hyphens and underscores, "
            f"such as ner, and not {name!r}."
        )
    if name.lower() in _RESERVED_NAMES:
        raise ChunkStudioError(f"A layer cannot be called {name}, which names another column.")
    if (usual := ALIAS_KINDS.get(name.lower(), kind)) is not kind:
        raise ChunkStudioError(f"A layer called {name} holds {usual}. Choose another name.")


def kind_of(name: str, labels: Iterable[str]) -> Kind:
    """The kind of a new layer, as far as its name and labels tell."""
    if name.lower() in ALIAS_KINDS:
        return ALIAS_KINDS[name.lower()]
    distinct = set(labels)
    has_types = any(split_label(label)[1] for label in distinct)
    return Kind.SPANS if has_types or distinct <= {OUTSIDE, "B", "I"} else Kind.TAGS


def label_fault(label: object, kind: Kind) -> str:
    """Why a token cannot have this label, or nothing if it can."""
    if not isinstance(label, str) or not label.strip():
        return f"{label!r} is no label."
    if kind is Kind.SPANS and not _IOB2.fullmatch(label):
        return f"{label!r} is not IOB2, in which a label is O, or B- or I- and a type."
    return ""
