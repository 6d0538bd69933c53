"""Where the user is in a project, kept so that reopening it carries on from there."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.filters import NO_FILTERS, Filters
from chunkstudio.corpus.layer import POS, Status
from chunkstudio.corpus.search import Query
from chunkstudio.project.project import Project
from chunkstudio.project.store.records import CHOICES

_KIND, _KEY = f"window {CHOICES}", "bookmarks"


@dataclass(frozen=True)
class Bookmark:
    """How one corpus was last looked at. Sentences go by id, which no edit changes."""

    layer: str = ""
    stacked: tuple[str, ...] = ()
    filters: Filters = NO_FILTERS
    top_sentence: int | None = None
    selected_sentence: int | None = None
    selected_word: int = 0


class Bookmarks:
    """Changes stay in memory until `save`. Call `follow` after each change to the corpora."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.workspace = ""
        self.corpus = project.last_edited()
        self.search = Query("")
        # Numbers, and the places of tabs and items, by the names that the window gives them.
        self.chosen: dict[str, int] = {}
        self._marks: dict[str, Bookmark] = {}
        self._layers = _layer_names(project)
        # A record that cannot be understood costs the place, and must not cost the project.
        with suppress(KeyError, TypeError, ValueError, AttributeError, ChunkStudioError):
            self._read(project.records(_KIND)[_KEY])
        self._saved = self._record()

    def of(self, corpus: str | None) -> Bookmark:
        return self._marks.get(corpus or "", Bookmark())

    def change(self, corpus: str, **changes: Any) -> None:
        self._marks[corpus] = replace(self.of(corpus), **changes)

    def layer_of(self, name: str | None) -> str | None:
        """A corpus's layer in hand: the one last chosen, or its main one. Raw text has none."""
        if (corpus := self._project.corpora.get(name or "")) is None:
            return None
        layer = corpus.find_layer(self.of(name).layer) or corpus.main_layer
        return None if layer is None else layer.name

    def take_in_hand(self, name: str, layer: str) -> None:
        """If the layer was in sight, it changes places with the one that was in hand."""
        corpus, mark, old = self._project.corpora[name], self.of(name), self.layer_of(name)
        new, stacked = corpus.layer(layer).name, mark.stacked
        if old is not None and old != new:
            if (new in stacked or _is_pos(corpus, new)) and not _is_pos(corpus, old):
                stacked = (*stacked, old)
            if mark.filters.differs_from == new:
                self.change(name, filters=replace(mark.filters, differs_from=old))
        self.change(name, layer=new, stacked=tuple(each for each in stacked if each != new))

    def follow(self) -> None:
        """Keep up with corpora and layers that were added, renamed or removed."""
        before, self._layers = self._layers, _layer_names(self._project)
        names = _successors(list(before), list(self._layers))
        self._marks = {names[old]: mark for old, mark in self._marks.items() if old in names}
        for name, layers in self._layers.items():
            if before.get(name, layers) != layers:
                self._follow_layers(self._project.corpora[name], before[name])
        self.corpus = names.get(self.corpus or "") or next(iter(self._layers), None)

    def save(self) -> None:
        """Write what has changed. It is not the user's work, so a refusal is nobody's concern."""
        if (record := self._record()) != self._saved:
            with suppress(ChunkStudioError):
                self._project.put_record(_KIND, _KEY, record)
                self._saved = record

    def _follow_layers(self, corpus: Corpus, before: list[str]) -> None:
        mark, names = self.of(corpus.name), _successors(before, corpus.layers)
        # A new layer is there to be worked on. POS tags are in sight without that.
        added = [x for x in corpus.layers if x not in names.values() and not _is_pos(corpus, x)]
        self.change(
            corpus.name,
            layer=added[0] if added else names.get(mark.layer, ""),
            stacked=tuple(names[each] for each in mark.stacked if each in names),
            filters=replace(mark.filters, differs_from=names.get(mark.filters.differs_from, "")),
        )

    def _record(self) -> dict[str, Any]:
        search = self.search
        return {
            "workspace": self.workspace,
            "corpus": self.corpus,
            "chosen": dict(self.chosen),
            "search": {"text": search.text, "regex": search.regex, "case": search.match_case},
            "corpora": {name: _stored(mark) for name, mark in self._marks.items()},
        }

    def _read(self, record: Mapping[str, Any]) -> None:
        search, corpora = record["search"], record["corpora"].items()
        self._marks = {name: _restored(each) for name, each in corpora if name in self._layers}
        self.search = Query(str(search["text"]), bool(search["regex"]), bool(search["case"]))
        self.workspace = str(record["workspace"])
        self.chosen = {name: int(place) for name, place in record.get("chosen", {}).items()}
        if record["corpus"] in self._layers:
            self.corpus = record["corpus"]


def _layer_names(project: Project) -> dict[str, list[str]]:
    return {name: corpus.layers for name, corpus in project.corpora.items()}


def _is_pos(corpus: Corpus, layer: str) -> bool:
    return corpus.find_layer(layer) is corpus.find_layer(POS)


def _successors(before: list[str], after: list[str]) -> dict[str, str]:
    """What each name that is not gone has become, one step later. A renaming keeps the order."""
    if len(before) == len(after):
        return dict(zip(before, after, strict=True))
    return {name: name for name in before if name in after}


def _stored(mark: Bookmark) -> dict[str, Any]:
    filters = mark.filters
    return {
        "layer": mark.layer,
        "stacked": list(mark.stacked),
        "top": mark.top_sentence,
        "sentence": mark.selected_sentence,
        "word": mark.selected_word,
        "statuses": [status.word for status in sorted(filters.statuses)],
        "flagged": filters.flagged,
        "noted": filters.noted,
        "blank": filters.blank,
        "ill-formed": filters.ill_formed,
        "matching": filters.matching,
        "differs from": filters.differs_from,
        "documents": filters.documents,
    }


def _restored(stored: Mapping[str, Any]) -> Bookmark:
    filters = Filters(
        statuses=frozenset(map(Status.named, stored["statuses"])),
        flagged=stored["flagged"],
        noted=stored["noted"],
        blank=stored["blank"],
        ill_formed=stored["ill-formed"],
        matching=stored["matching"],
        differs_from=stored["differs from"],
        documents=stored["documents"],
    )
    place = stored["top"], stored["sentence"], stored["word"]
    return Bookmark(stored["layer"], tuple(stored["stacked"]), filters, *place)
