"""Records of tokens with a corpus's words and labels in them, and every other key as it was."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.layer import NO_TAG
from chunkstudio.corpus.source import Source
from chunkstudio.formats.export import Export, WrittenLayer
from chunkstudio.formats.options import DECLARATION_KEY, WORD
from chunkstudio.formats.records.added_keys import keyed_layers, token_lists
from chunkstudio.formats.records.numbered_tags import HIDDEN
from chunkstudio.formats.records.record import (
    RELEASED_KEYS,
    Record,
    Values,
    is_strings_or_null,
    items_in,
    key_title,
    spelled_key,
)
from chunkstudio.formats.records.shapes import Drafts
from chunkstudio.formats.sources import SPLIT, paired, source_layers, source_roles
from chunkstudio.formats.standoff.record_tokens import Home, RecordTokens


def revise_tokens(export: Export, drafts: Drafts, *, adds_keys: bool, declaration: str) -> None:
    """A sentence that was split makes two records, and two that were joined the first one's."""
    corpus = export.corpus
    assert corpus.source is not None
    reviser, tokens = _Reviser(export, drafts, adds_keys, declaration), RecordTokens(corpus)
    homes = dict(tokens.homes())
    revised: dict[int, list[Values]] = {number: [] for number in homes}
    numbers = tokens.records[corpus.offsets[:-1]].tolist()
    is_split = SPLIT in corpus.source.options
    for number, run in groupby(export.progress.each(range(len(corpus))), key=numbers.__getitem__):
        bounds = list(map(corpus.bounds, run))
        for start, stop in [(bounds[0][0], bounds[-1][1])] if is_split else bounds:
            revised[number].append(reviser.revised(number, homes[number], start, stop))
    for number, values in revised.items():
        record = drafts.originals[number]
        if isinstance(record, Record) and values != [record.as_spelled]:
            drafts.replacements[number] = values


class _Reviser:
    def __init__(self, export: Export, drafts: Drafts, adds_keys: bool, declaration: str) -> None:
        corpus, source = export.corpus, export.corpus.source
        assert source is not None
        assert corpus.origins is not None
        self._corpus, self._origins, self._drafts = corpus, corpus.origins, drafts
        self._adds_keys, self._declaration = adds_keys, declaration
        self._word_key = source_roles(source)[WORD]
        columns, self._keyed = source_layers(source), keyed_layers(export)
        origins = paired(corpus, columns)
        # A layer that was renamed takes the key of its new name.
        own = {
            origin.column: layer
            for layer in export.layers
            if (origin := origins.get(layer.name)) and (layer.role or origin.name == layer.name)
        }
        self._gone = {each.column for each in columns} - own.keys()
        kept = {layer.name for layer in own.values()}
        new = {key: layer for key, layer in self._keyed.items() if layer.name not in kept}
        self._layers: Mapping[str, WrittenLayer] = self._keyed | own | new
        self._written = {*own, *new}
        self._foreign = _foreign_keys(drafts, source) - {*own, *self._gone, self._word_key}
        if taken := sorted(self._foreign & new.keys()):
            raise ChunkStudioError(
                f"The layer {new[taken[0]].name} would replace the file's own {taken[0]}, "
                "which were not read. Write the layers alone.",
                option="--to jsonl",
            )

    def revised(self, number: int, home: Home, start: int, stop: int) -> Values:
        record = self._drafts.originals[number]
        assert isinstance(record, Record)
        places = (self._origins[start:stop] - home.first_origin).tolist()
        values = {
            key: _realigned(value, places, home.length)
            for key, value in record.as_spelled.items()
            if key.lower() not in self._gone or key.lower() in RELEASED_KEYS
        }
        lists = token_lists(
            self._corpus, self._layers, start, stop, self._corpus.sentence_of(start)
        )
        lists[self._word_key] = self._corpus.words.strings(start, stop)
        for key, items in lists.items():
            old = record.values.get(key.lower())
            is_ours = key in RELEASED_KEYS and (self._adds_keys or key in record.values)
            is_wanted = is_ours or key in self._written or key == self._word_key
            # What was no layer stays, and so does whatever said that a sentence is unlabelled.
            is_unread = items is None and old is not None and key not in self._gone
            stays = key in self._foreign or (is_unread and not self._has_labels(key, old))
            name = spelled_key(values, key)
            # A copy under a released key is known by being spelled the same.
            may_stay = key in self._layers and not self._adds_keys
            is_same = may_stay and items == _as_read(values.get(name))
            if is_wanted and not (stays or is_same):
                values[name] = self._drafts.numbered(key, items)
        if self._declaration:
            values[DECLARATION_KEY] = self._declaration
        return values

    def _has_labels(self, key: str, old: object) -> bool:
        is_hidden = isinstance(old, list) and all(each in HIDDEN for each in old)
        return key in self._layers and not is_hidden


def _foreign_keys(drafts: Drafts, source: Source) -> set[str]:
    """The released keys that hold no copy of a layer, but something that was not read."""
    records = [each.values for each in drafts.originals if isinstance(each, Record)]
    return {
        key
        for key in RELEASED_KEYS
        if key_title(key) in source.extras
        or not (key in drafts.label_names or all(is_strings_or_null(x.get(key)) for x in records))
    }


def _as_read(labels: object) -> list[object]:
    """Reading trims labels, and takes null for no tag. Neither is an edit."""
    items = items_in(labels)
    blank = NO_TAG if any(items) else None
    return [blank if x is None else x.strip() if isinstance(x, str) else x for x in items]


def _realigned(value: Any, places: Sequence[int], length: int) -> Any:
    """Any other list with an item for each token follows the words. A new word has null."""
    is_in_place = len(places) == length and places == list(range(length))
    if is_in_place or not isinstance(value, list) or len(value) != length:
        return value
    return [value[place] if 0 <= place < length else None for place in places]
