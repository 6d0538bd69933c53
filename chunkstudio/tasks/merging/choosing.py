"""From the corpora that a user names to the annotators in them, and the layer that they make."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from chunkstudio.annotation.merging.annotators import (
    Annotator,
    has_named_annotators,
    holds_overlaps,
    kindred_layers,
    people_in,
    sentence_ids,
)
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import ALIAS_KINDS, CHUNK, POS, Kind, Layer, check_layer_name
from chunkstudio.formats.export import role_of
from chunkstudio.formats.layer_names import USUAL_KINDS, span_name
from chunkstudio.tasks.choosing_layers import labelled_layer


class Pick(NamedTuple):
    corpus: Corpus
    layer: str


@dataclass(frozen=True)
class Choice:
    picks: Sequence[Pick]
    # Of the merged layer. By default it follows from the picks.
    name: str = ""

    @classmethod
    def among(cls, corpora: Sequence[Corpus], layer: str = "") -> "Choice":
        """One layer of each corpus, or every annotator's in a corpus that has several people's.

        If those are named after them, `layer` may be the name to give the merged one.
        """
        if not corpora:
            raise ChunkStudioError("Give a corpus for each annotator, or one that has them all.")
        wanted, picks = layer.strip(), list[Pick]()
        if wanted.lower() in ("", CHUNK) and len(corpora) > 1:
            wanted = _common_spans(corpora) or wanted
        holder = next(filter(None, (each.find_layer(wanted) for each in corpora)), None)
        for corpus in corpora:
            is_team = len(corpora) == 1 or has_named_annotators(corpus)
            own = _layer_in(corpus, wanted, holder, is_team=is_team)
            layers = kindred_layers(corpus, own) if is_team else [own]
            picks += (
                Pick(corpus, x.name) for x in layers if x is own or not holds_overlaps(corpus, x)
            )
        is_new = holder is None and wanted.lower() not in ("", CHUNK)
        return cls(picks, wanted * is_new)

    @property
    def by_corpus(self) -> list[tuple[Corpus, list[Layer]]]:
        """Equal corpora may be two annotators', so they go by identity."""
        found: dict[int, tuple[Corpus, list[Layer]]] = {}
        for corpus, name in self.picks:
            found.setdefault(id(corpus), (corpus, []))[1].append(corpus.layer(name))
        return list(found.values())

    def is_same(self, other: "Choice") -> bool:
        ours, theirs = ([(id(x), name) for x, name in each.picks] for each in (self, other))
        return ours == theirs

    def arguments(self) -> list[str | Corpus]:
        """Those of ``chunkstudio merge`` that make this choice."""
        corpora = [corpus for corpus, _ in self.by_corpus]
        for layer in ("", *(each.layer for each in self.picks[:1])):
            if self.is_same(Choice.among(corpora, layer)):
                return [*corpora, *["--layer", layer] * bool(layer)]
        raise ChunkStudioError("No command ticks just these layers. Export them a file each first.")

    def annotators(self) -> list[Annotator]:
        if len({corpus.layer(name).kind for corpus, name in self.picks}) > 1:
            raise ChunkStudioError(
                "Some of these layers hold spans and others tags. Choose one kind."
            )
        corpora, found = [corpus for corpus, _ in self.by_corpus], list[Annotator]()
        for title, (corpus, layers) in zip(_titles(corpora), self.by_corpus, strict=True):
            ids, is_alone = sentence_ids(corpus), len(corpora) == 1
            if len(layers) == 1:
                people = people_in(corpus, layers[0], by_path=is_alone)
                found += people or [Annotator(title, corpus, layers[0], ids)]
            else:
                prefix = "" if is_alone else f"{title} "
                found += (Annotator(prefix + each.name, corpus, each, ids) for each in layers)
        if len(found) < 2:
            whose = "".join(f"{each.name} has one annotator's labels. " for each in corpora)
            raise ChunkStudioError(
                f"{whose}Merging takes two or more: a file for each, a column for each, or an "
                f"export that names them. {''.join(map(unread_columns, corpora))}".strip()
            )
        return _named_apart(found)

    def merged_layer(self) -> Layer:
        """What it is called and which labels it offers. Its content is that of the first pick."""
        corpus, layers = self.by_corpus[0]
        first, name = layers[0], self.name or _name_for(layers)
        check_layer_name(name, first.kind)
        alias = next(filter(None, (role_of(corpus, x) for x in kindred_layers(corpus, first))), "")
        labels = (x for each, own in self.picks for x in each.layer(own).label_set.names)
        label_set = first.label_set.including(labels)
        return replace(
            first, name=name, alias=alias * (name not in ALIAS_KINDS), label_set=label_set
        )


def picks_among(corpora: Sequence[Corpus]) -> Sequence[Pick]:
    """Those that `Choice.among` would make, or none where the user must say which."""
    try:
        return Choice.among(corpora).picks
    except ChunkStudioError:
        return ()


def is_a_teams(corpus: Corpus) -> bool:
    """Whether its file says that its layers are several annotators'."""
    return len(corpus.all_layers) > 1 and has_named_annotators(corpus)


def unread_columns(corpus: Corpus) -> str:
    """A word about the columns of its file that are no layers, and might be annotators."""
    extras = corpus.source.extras if corpus.source else ()
    if not (columns := [each for each in extras if each.startswith(("column", "the column"))]):
        return ""
    return (
        f"Of {corpus.name}, no annotator is read from {', '.join(columns)}. An annotator's column "
        "has a label, O included, for each word of a sentence, or else ? for each."
    )


def _common_spans(corpora: Sequence[Corpus]) -> str:
    """The name of a layer that all have, since one's main spans may be another's further ones."""
    mains = (each.main_layer for each in corpora)
    names = (each.name for each in mains if each and each.kind is Kind.SPANS)
    return next((name for name in names if all(name in each.layers for each in corpora)), "")


def _layer_in(corpus: Corpus, wanted: str, holder: Layer | None, *, is_team: bool) -> Layer:
    """The layer of that name or, where no other could be meant, of that kind."""
    if not any(each.labelled.any() for each in corpus.all_layers):
        raise ChunkStudioError(f"{corpus.name} has no labels yet.")
    if corpus.find_layer(wanted) is None:
        main, alike = corpus.main_layer, corpus.layers_of(holder.kind) if holder else []
        if alike and len(kindred_layers(corpus, alike[0]) if is_team else alike[:1]) == len(alike):
            wanted = alike[0].name
        elif main is not None and holder is None:
            is_named = is_team and wanted.lower() != POS and len(kindred_layers(corpus, main)) > 1
            wanted = main.name if is_named or wanted.lower() in ("", CHUNK) else wanted
    return corpus.layer(corpus.layer(labelled_layer(corpus, wanted or CHUNK)).name)


def _name_for(layers: Sequence[Layer]) -> str:
    """Several layers of one corpus may be named after their annotators, and then labels decide."""
    first = layers[0]
    if len(layers) == 1 or USUAL_KINDS.get(first.name) is first.kind:
        return first.name
    fullest = max(layers, key=lambda each: len(each.label_set))
    return span_name(fullest.column) if first.kind is Kind.SPANS else POS


def _titles(corpora: Sequence[Corpus]) -> list[str]:
    """Their files' names or, where those are the same, their folders'."""
    paths = [Path(each.source.path if each.source else "") for each in corpora]
    names = [each.name for each in corpora]
    stems = [
        Path(name.removesuffix(".gz")).stem if name == path.name else name
        for path, name in zip(paths, names, strict=True)
    ]
    ways = stems, [path.parent.name for path in paths] * (len({x.name for x in paths}) == 1), names
    return next((each for each in ways if all(each) and len(set(each)) == len(corpora)), names)


def _named_apart(annotators: Sequence[Annotator]) -> list[Annotator]:
    uses, seen, named = Counter(each.name for each in annotators), Counter[str](), []
    for each in annotators:
        seen[each.name] += 1
        named.append(
            replace(each, name=f"{each.name} {seen[each.name]}") if uses[each.name] > 1 else each
        )
    return named
