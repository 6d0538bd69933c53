"""The corpora of a study, cut down to what its runs depend on."""

import hashlib
import weakref
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from chunkstudio.base.plugins.plugin import Plugin
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import CHUNK, POS, Kind, Layer, Status


class _Studied(NamedTuple):
    corpus: Corpus
    fingerprint: str


# By a corpus's identity, since equal corpora may differ in the layer.
_known: dict[int, dict[str, _Studied]] = {}


class Corpora(NamedTuple):
    """A study's corpora, each as `studied` gives it, with any other labels that its noise needs."""

    train: Corpus
    added: Corpus | None
    test: Corpus
    layer: str
    # Those that its runs use, as they were when it was planned.
    plugins: tuple[Plugin, ...] = ()


def studied(corpus: Corpus, layer: str) -> Corpus:
    """The sentences that are labelled in a layer, with that layer and any POS tags alone.

    Runs see nothing else, so nothing else can change a result, or has to travel to a cluster.
    """
    return _studied(corpus, layer).corpus


def fingerprint(corpus: Corpus, layer: str) -> str:
    """A hash of what is `studied`. Of a wholly labelled chunk layer, it is the corpus's own."""
    return _studied(corpus, layer).fingerprint


def corpus_with(wanted: str, layer: str, corpora: Iterable[Corpus]) -> Corpus | None:
    """The corpus that has this `fingerprint`, under whatever name."""
    having = (corpus for corpus in corpora if corpus.find_layer(layer) is not None)
    return next((corpus for corpus in having if fingerprint(corpus, layer) == wanted), None)


def _studied(corpus: Corpus, layer: str) -> _Studied:
    """The window asks after every study at every redraw, so the answer lasts as the corpus does."""
    if not (known := _known.setdefault(id(corpus), {})):
        weakref.finalize(corpus, _known.pop, id(corpus), None)
    if layer not in known:
        seen = _cut(corpus, layer)
        known[layer] = _Studied(seen, _hash(seen, layer))
    return known[layer]


def _hash(seen: Corpus, layer: str) -> str:
    if seen.layer(layer).kind is Kind.SPANS:
        return seen.fingerprint
    digest = hashlib.sha256(seen.fingerprint.encode())
    digest.update(seen.column(layer).hashes().data)
    return digest.hexdigest()[:16]


def _cut(corpus: Corpus, name: str) -> Corpus:
    layer, pos = corpus.layer(name), corpus.find_layer(POS) and corpus.layer(POS)
    is_pos = pos is not None and pos.name == layer.name
    given = Status.GIVEN.for_each(len(corpus))
    layers = []
    if pos is not None and not is_pos and (pos.labelled & layer.labelled).any():
        layers.append(Layer(POS, Kind.TAGS, corpus.column(POS), given, pos.label_set))
    # The alias puts any layer of spans where `Corpus.fingerprint` looks for one.
    alias = CHUNK if layer.kind is Kind.SPANS else POS if is_pos else ""
    layers.append(replace(layer, name=name, column=corpus.column(name), alias=alias))
    return Corpus.of(corpus.words, corpus.offsets, layers).renamed(corpus.name).labelled(name)
