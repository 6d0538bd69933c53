"""What a file says of each sentence beside its tokens: its id, and who labelled it."""

import json
import unicodedata
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from chunkstudio.base.arrays import Ints
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.source import NEW_TOKEN

# Keys, headers and comments that name an annotator, as `plain_name` gives them.
ANNOTATOR_NAMES = ("annotator", "annotatorid", "worker", "workerid", "labeller", "labeler")


class About(StrEnum):
    """These are keys of `Source.options`."""

    ID = "sentence ids"
    ANNOTATOR = "sentence annotators"


class Fact(NamedTuple):
    # A line at or above its sentence's first or, in a file of records, its record's number.
    place: int
    about: About
    value: str


def person_key(name: str) -> str:
    """The same however an annotator's name is typed."""
    return unicodedata.normalize("NFKC", name).casefold().strip(" .")


def facts_record(facts: Iterable[Fact], offsets: Ints, places: Ints) -> dict[str, str]:
    """For each thing that is known: where sentences start, and a value that holds from there.

    `places` has each token's line or record.
    """
    known: dict[About, list[str]] = {}
    facts, firsts = list(facts), places[offsets[:-1]]
    sentences = firsts.searchsorted([fact.place for fact in facts]).tolist()
    for (_, about, value), sentence in zip(facts, sentences, strict=True):
        if about not in known:
            known[about] = [""] * (len(firsts) + 1)
        known[about][sentence] = value
    # The sentences that one record was cut into share its values.
    starts = np.unique(firsts, return_index=True)[1].tolist()
    return {
        about.value: json.dumps([offsets[starts].tolist(), [values[at] for at in starts]])
        for about, values in known.items()
    }


def sentence_facts(corpus: Corpus, about: About) -> list[str]:
    """A value for each sentence, which is empty where its file gave none."""
    if corpus.source is None or corpus.origins is None or about not in corpus.source.options:
        return [""] * len(corpus)
    starts, values = json.loads(corpus.source.options[about])
    origins = np.maximum.reduceat(corpus.origins, corpus.offsets[:-1])
    places = np.searchsorted(starts, origins, side="right") - 1
    return [values[at] if at > NEW_TOKEN else "" for at in places.tolist()]
