"""Writes HIPE's columns, afresh or into the lines of the file that a corpus came from."""

import re
from collections.abc import Iterable, Iterator, Sequence

from chunkstudio.base.arrays import Mask
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.layer import CHUNK, Kind
from chunkstudio.corpus.spans import OUTSIDE
from chunkstudio.formats.columns import hipe_reader
from chunkstudio.formats.columns.hipe_reader import (
    EMPTY,
    END_FLAGS,
    MISC,
    cells_of,
    entity_places,
    has_end_flag,
    opens_document,
)
from chunkstudio.formats.columns.layout import CELL_BREAK
from chunkstudio.formats.columns.original import Original
from chunkstudio.formats.columns.splicing import is_blank
from chunkstudio.formats.columns.token_lines import (
    TokenLine,
    TokenLines,
    document_openings,
    fits_source,
    fresh_losses,
    plain_pairs,
)
from chunkstudio.formats.export import Export
from chunkstudio.formats.layer_names import NER
from chunkstudio.formats.sentence_breaks import is_in_span
from chunkstudio.formats.sources import paired, source_layers

_HEADER = (
    *("TOKEN", "NE-COARSE-LIT", "NE-COARSE-METO", "NE-FINE-LIT", "NE-FINE-METO", "NE-FINE-COMP"),
    *("NE-NESTED", "NEL-LIT", "NEL-METO", MISC),
)
_ID_KEY = "hipe2022:document_id"
_CELL_BREAK, _COMMENT = re.compile(CELL_BREAK), re.compile("#.* ")


def write(export: Export) -> str:
    export.refuse(_CELL_BREAK.search, "it would be read as a break between cells")
    export.refuse(_COMMENT.match, "it would be read as a comment", [export.corpus.words])
    if not fits_source(export):
        return "\n".join([*_Rows(export, None).lines(_fresh_sentences(export)), ""])
    original = Original(export, hipe_reader.read)
    source = TokenLines(export, original)
    return source.text([*_Rows(export, original).lines(source.sentences()), *source.rest().above])


def layer_places(export: Export) -> dict[str, int]:
    """The column of each layer that has one: that which it came from, or that of its name."""
    names, spans = _names(export), [x for x in export.layers if x.kind is Kind.SPANS]
    origins = paired(export.corpus, source_layers(export.corpus.source))
    origins = origins if fits_source(export) else {}
    named = {names[place].lower(): place for place in entity_places(names)}
    claims = [
        *((name, each.place) for name, each in origins.items() if each.name == name),
        *((x.name, named[x.name.lower()]) for x in spans if x.name.lower() in named),
        *((name, each.place) for name, each in origins.items()),
        *((x.name, min(named.values())) for x in spans if x.role == CHUNK),
    ]
    places: dict[str, int] = {}
    for name, place in claims:
        if place not in places.values():
            places.setdefault(name, place)
    return places


def losses(export: Export) -> list[str]:
    names = _names(export)
    # Those that the user gave on reading were never in the file.
    usual = {NER, CHUNK, export.sole_layer}
    usual |= {each.name for each in source_layers(export.corpus.source) if export.splices}
    renamed = [
        f"the name of the {name} layer"
        for name, place in layer_places(export).items()
        if name not in usual and name.lower() != names[place].lower()
    ]
    return [*renamed, *fresh_losses(export, _ID_KEY)]


def _names(export: Export) -> Sequence[str]:
    return hipe_reader.header_of(export.own_file) if fits_source(export) else _HEADER


def _fresh_sentences(export: Export) -> Iterator[list[TokenLine]]:
    corpus, openings = export.corpus, document_openings(export.corpus)
    for sentence in export.progress.each(range(len(corpus))):
        tokens = [TokenLine(token, None, []) for token in range(*corpus.bounds(sentence))]
        if not sentence:
            tokens[0].above.append("\t".join(_HEADER))
        if document := openings.get(sentence):
            own = {key: value for key, value in document.metadata.items() if key != _ID_KEY}
            pairs = {_ID_KEY: ""} | plain_pairs({_ID_KEY: document.id, **own})
            tokens[0].above += [""] * bool(sentence)
            tokens[0].above += (f"# {key} = {value}" for key, value in pairs.items())
        yield tokens


class _Rows:
    def __init__(self, export: Export, original: Original | None) -> None:
        self._names, self._is_fresh = _names(export), original is None
        self._spans = entity_places(self._names)
        self._flags = self._names.index(MISC) if MISC in self._names else None
        is_of_2020 = original is not None and END_FLAGS[1] in original.file.text
        self._end_flag = END_FLAGS[is_of_2020]
        places, lengths = layer_places(export), export.corpus.lengths
        # By place: what the column has, and which tokens differ from the file, if not all.
        self._columns: dict[int, tuple[Column, Mask | None]] = {
            original.word_place if original else 0: (export.corpus.words, None)
        }
        old_places = {x: each.place for x, each in original.origins.items()} if original else {}
        for layer in export.layers:
            labels = layer.labels.with_strings((~layer.labelled).repeat(lengths), [EMPTY])
            is_in_place = old_places.get(layer.name) == places[layer.name]
            edited = original.edited(layer) if original and is_in_place else None
            self._columns[places[layer.name]] = labels, edited
        filled = {each.place for each in original.columns} if original else set()
        self._removed = filled - self._columns.keys()

    def lines(self, sentences: Iterable[Sequence[TokenLine]]) -> Iterator[str]:
        """A token's line waits for the next token, on which its flag depends."""
        last: TokenLine | None = None
        last_cells: list[str] = []
        for sentence in sentences:
            for each in sentence:
                cells, above = self._cells(each, last_cells), each.above
                if last is not None:
                    between = self._parted if each is sentence[0] else self._joined
                    above = between(last_cells, cells, above)
                    yield _line(last, last_cells)
                yield from above
                last, last_cells = each, cells
        if last is not None:
            if last.line is None:
                self._flag(last_cells)
            yield _line(last, last_cells)

    def _cells(self, token: TokenLine, neighbour: Sequence[str]) -> list[str]:
        if token.line is None:
            cells = [EMPTY] * len(self._names)
            for place in self._spans if neighbour else ():
                cells[place] = EMPTY if neighbour[place] == EMPTY else OUTSIDE
        else:
            cells = cells_of(token.line, len(self._names))
        for place, (column, edited) in self._columns.items():
            if token.line is None or edited is None or edited[token.token]:
                cells[place] = column[token.token]
        for place in self._removed:
            cells[place] = EMPTY
        return cells

    def _parted(self, last: list[str], cells: Sequence[str], between: list[str]) -> list[str]:
        """What stands between two sentences. A flag parts them, or else an empty line."""
        has_break = any(map(self._is_break, between))
        if self._is_fresh or not has_break:
            self._flag(last)
        is_flag_enough = self._flags is not None and not is_in_span(last, cells, self._spans)
        return between if has_break or is_flag_enough else ["", *between]

    def _joined(self, last: list[str], cells: Sequence[str], between: list[str]) -> list[str]:
        """What stands between two tokens of a sentence."""
        place = self._flags
        if place and has_end_flag(last[place]) and not is_in_span(last, cells, self._spans):
            last[place] = "|".join(x for x in last[place].split("|") if x not in END_FLAGS) or EMPTY
        return [line for line in between if not self._is_break(line)]

    def _flag(self, cells: list[str]) -> None:
        if self._flags is not None and not has_end_flag(flags := cells[self._flags]):
            cells[self._flags] = f"{flags or EMPTY}|{self._end_flag}".removeprefix(f"{EMPTY}|")

    def _is_break(self, line: str) -> bool:
        return is_blank(line) or cells_of(line) == self._names or opens_document(line)


def _line(token: TokenLine, cells: list[str]) -> str:
    if token.line and cells == cells_of(token.line, len(cells)):
        return token.line
    return "\t".join(cells)
