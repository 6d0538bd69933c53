"""What a project keeps of a merge: which corpus it made, from which layers, and how."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from chunkstudio.annotation.merging.annotators import share_work
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Status
from chunkstudio.project.project import Project
from chunkstudio.project.provenance import layer_identity
from chunkstudio.scoring.agreement import counterpart
from chunkstudio.tasks.merging.choosing import Choice, Pick
from chunkstudio.tasks.merging.merging import Merged, Merging

_KIND = "merges"


class LayerKey(NamedTuple):
    """It outlasts the renaming of the corpus or the layer."""

    corpus: int
    layer: str

    @classmethod
    def of(cls, project: Project, name: str, layer: str) -> "LayerKey":
        return cls(project.id_of(name), layer_identity(layer, project.edits(name)))

    def find(self, project: Project) -> Pick | None:
        for name, corpus in project.corpora.items():
            if project.id_of(name) == self.corpus:
                edits = project.edits(name)
                layers = (x for x in corpus.layers if layer_identity(x, edits) == self.layer)
                return next((Pick(corpus, layer) for layer in layers), None)
        return None


@dataclass(frozen=True)
class Recipe:
    result: LayerKey
    sources: Sequence[LayerKey]
    merging: Merging

    def merged(self, project: Project) -> Pick:
        if (found := self.result.find(project)) is None:
            raise ChunkStudioError("The merged layer was removed. Undo brings it back.")
        return found

    def choice(self, project: Project) -> Choice:
        """The layers that are still there."""
        return Choice(list(filter(None, (each.find(project) for each in self.sources))))


def keep_merged(
    project: Project, sources: Sequence[LayerKey], merging: Merging, merged: Merged
) -> Recipe:
    """Add the merged corpus to the project. The annotators' own stay as they are."""
    layer = merged.consensus.team.layer
    stored = {
        "layer": layer,
        "sources": [list(each) for each in sources],
        "method": merging.method,
        "encoder": merging.encoder,
    }
    name = project.add_corpus(merged.corpus, {_KIND: stored})
    return Recipe(LayerKey.of(project, name, layer), tuple(sources), merging)


def merge_command(picks: Sequence[Pick], merging: Merging, kept: Pick | None) -> list[str | Corpus]:
    """The arguments of ``chunkstudio`` that make the same merge."""
    options = [*Choice(picks).arguments(), "--method", merging.method]
    options += ["--encoder", merging.encoder] if merging.encoder else []
    if kept is not None:
        layer = kept.corpus.layer(kept.layer)
        if len(settled := np.flatnonzero(layer.statuses == Status.CHECKED)):
            options += ["--checked", kept.corpus.select(settled)]
    return ["merge", *options, "--out", "merged.conll"]


def recipe_for(project: Project, *names: str) -> Recipe | None:
    """Of the merge that made one of these corpora, or else of the latest that drew on one."""
    wanted, found = set(map(project.id_of, names)), None
    for key, stored in project.records(_KIND).items():
        result = LayerKey(int(key), stored["layer"])
        sources = tuple(LayerKey(*each) for each in stored["sources"])
        is_about = any(each.corpus in wanted for each in (result, *sources))
        if is_about and result.find(project) and not (found and found.result.corpus in wanted):
            found = Recipe(result, sources, Merging(stored["method"], stored["encoder"]))
    return found


def likely_picks(project: Project, name: str, layer: str) -> list[Pick]:
    """This layer and its likely team: the others of its corpus, or else those of the same text."""
    corpus = project.corpora[name]
    own = corpus.layer(layer)
    if not own.labelled.any():
        return []
    picks = list(Choice.among([corpus], layer).picks)
    if len(picks) > 1:
        return picks
    picks, results = [], project.records(_KIND)
    for other in project.corpora.values():
        theirs = own if other is corpus else counterpart(own, other)
        is_result = str(project.id_of(other.name)) in results
        if theirs and theirs.labelled.any() and not is_result and share_work(corpus, other):
            picks.append(Pick(other, theirs.name))
    return picks
