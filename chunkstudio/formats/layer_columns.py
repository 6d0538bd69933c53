"""Which of a file's columns are layers: those that the user or the file names, then guesses."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from chunkstudio.base.errors import InputError
from chunkstudio.corpus.layer import ALIAS_KINDS, Kind
from chunkstudio.formats.annotator_columns import AnnotatorColumns, annotator_columns
from chunkstudio.formats.layer_names import header_kind, header_name, is_label_header
from chunkstudio.formats.options import (
    NO_COLUMN,
    ROLE_OF_KIND,
    ROLES,
    SENTENCE,
    WORD,
    ColumnChoice,
    ReadOptions,
)
from chunkstudio.formats.roles import holds_spans, is_filler, may_be_further_tags

# A file of more is a matrix of features, and each layer would cost as much as its words.
_MAX_GUESSED_LAYERS = 64


class Evidence(IntEnum):
    """Why a column is taken for a layer, and where the layer's name comes from."""

    CONTENT = 0
    HEADER = 1
    CHOICE = 2


@dataclass(frozen=True)
class LayerColumn:
    """The column of a file that holds a layer."""

    place: int
    # As ``--columns`` would name it.
    column: str
    kind: Kind
    # Empty until the labels have been seen, unless a header or a choice gives it.
    name: str = ""
    alias: str = ""
    evidence: Evidence = Evidence.CONTENT
    # How the file spells spans. Empty until the labels have been seen.
    scheme: str = ""

    @property
    def is_required(self) -> bool:
        """Whether a fault in it refuses the file. Any other column is then just no layer."""
        return bool(self.alias) or self.evidence is Evidence.CHOICE


@dataclass(frozen=True)
class ColumnPlan:
    # The place of each of `ROLES` that the file fills.
    roles: Mapping[str, int]
    layers: Sequence[LayerColumn] = ()
    # Layers that the user does not want, by the names that they would get.
    unwanted: frozenset[str] = frozenset()
    # Whether what the file gives as a sentence is to be cut into several.
    splits: bool = False
    # The places of the columns that may have gaps, being one annotator's each.
    annotators: Collection[int] = ()

    @classmethod
    def of(cls, *roles: str) -> "ColumnPlan":
        """For rows whose cells have these roles, in a format that leaves no choice."""
        layers = [
            LayerColumn(place, str(place + 1), ALIAS_KINDS[role], alias=role)
            for place, role in enumerate(roles)
            if role in ALIAS_KINDS
        ]
        return cls({role: place for place, role in enumerate(roles)}, layers)


@dataclass(frozen=True)
class ColumnSample:
    """What the head of a file shows of its columns."""

    names: Sequence[str]
    cells: Sequence[Sequence[str]]
    # The places that seem to have each of `ROLES`.
    guessed: Mapping[str, int]
    # Whether the file gives the names, which are otherwise numbers.
    has_header: bool = True
    declared: Sequence[ColumnChoice] = ()
    # By place, the kinds of the further layers, where the format leaves no need to guess.
    further: Mapping[int, Kind] | None = None

    def plan(self, options: ReadOptions) -> ColumnPlan:
        plan = self._plan(options)
        if self.further is not None or plan.roles[WORD] >= len(self.cells):
            return plan
        team = annotator_columns(self.cells, plan.roles[WORD], plan.roles.get(SENTENCE))
        if not team.places:
            return plan
        if team.has_gaps:
            role = ROLE_OF_KIND[team.kind]
            others = {r: at for r, at in self.guessed.items() if at not in team.places}
            plan = replace(self, guessed=others | {role: team.filled[0]})._plan(options)
        return replace(plan, layers=self._with(team, plan, options), annotators={*team.places})

    def _with(
        self, team: AnnotatorColumns, plan: ColumnPlan, options: ReadOptions
    ) -> list[LayerColumn]:
        """The plan's layers, with one for each annotator whom the user says nothing of."""
        layers = {layer.place: layer for layer in plan.layers}
        choices = self._with_declared(options.choices())
        is_refused = any(ALIAS_KINDS.get(x.role) is team.kind for x in options.choices())
        chosen = {each.place(self.names) for each in choices}
        for number, place in enumerate(team.places, start=1):
            if place in chosen or is_refused or options.no_further_layers:
                continue
            alias = layers[place].alias if place in layers else ""
            layer = replace(self._layer(place, team.kind), alias=alias)
            if team.has_gaps and not layer.name:
                layer = replace(layer, name=f"annotator_{number}", evidence=Evidence.HEADER)
            layers[place] = layer if team.has_gaps else layers.get(place, layer)
        return [layers[place] for place in sorted(layers)]

    def _plan(self, options: ReadOptions) -> ColumnPlan:
        choices = options.choices()
        if not options.no_further_layers:
            choices = self._with_declared(choices)
        placed = [(each.required_place(self.names), each) for each in choices if each.has_column]
        roles = self._roles(choices, placed)
        named = {place: each for place, each in placed if not each.role}
        layers = [
            self._role_layer(role, roles[role], placed, named.pop(roles[role], None))
            for role in ALIAS_KINDS
            if role in roles
        ]
        settled = {*roles, *(each.role for each in choices)}
        for place, choice in named.items():
            layer = self._chosen_layer(place, choice)
            # The user's layer is what pos or chunk means, if nothing else is and they do not mind.
            role = ROLE_OF_KIND[layer.kind]
            if role not in settled and choice not in self.declared:
                layer, roles[role] = replace(layer, alias=role), place
                settled.add(role)
            layers.append(layer)
        if not options.no_further_layers:
            # As released, a bare chunk=4 or chunk=none drops the column that had the role.
            dropped = [self.guessed.get(each.role) for each in options.choices() if not each.name]
            taken = {*roles.values(), *(place for place, _ in placed), *dropped}
            # To ask for no spans or no tags is to ask for no others in their place.
            refused = {ALIAS_KINDS.get(each.role) for each in choices if not each.has_column}
            further = (x for x in self._further_layers(taken, roles[WORD]) if x.kind not in refused)
            layers += list(further)[:_MAX_GUESSED_LAYERS]
        unwanted = frozenset(each.name.lower() for each in choices if not each.has_column)
        layers.sort(key=lambda layer: layer.place)
        return ColumnPlan(roles, layers, unwanted, options.split_sentences)

    def _with_declared(self, choices: list[ColumnChoice]) -> list[ColumnChoice]:
        """The file's own word holds for the columns, roles and names that the user leaves alone."""
        places = {None, *(each.place(self.names) for each in choices)}
        roles = {each.role for each in choices} - {""}
        names = {each.name.lower() for each in choices} - {""}
        dropped = {each.role for each in choices if not each.has_column} - {""}
        kept = [
            replace(each, role="") if each.role in roles else each
            for each in self.declared
            if each.place(self.names) not in places
            and each.name.lower() not in names
            and each.role not in dropped
            and not (each.role in roles and each.name in ("", each.role))
        ]
        return [*kept, *choices]

    def _roles(
        self, choices: Sequence[ColumnChoice], placed: Sequence[tuple[int, ColumnChoice]]
    ) -> dict[str, int]:
        """Each role's place: the one chosen, or else the guess if that is free."""
        chosen = {each.role: place for place, each in placed if each.role in ROLES}
        settled = {each.role for each in choices}

        def is_free(role: str, place: int) -> bool:
            # To give a layer a name does not take its role away.
            return all(
                not each.role and role in ALIAS_KINDS and each.kind in (None, ALIAS_KINDS[role])
                for at, each in placed
                if at == place
            )

        free = {r: at for r, at in self.guessed.items() if r not in settled and is_free(r, at)}
        if WORD not in free | chosen:
            raise InputError("no column holds the words. Name one.", option="--columns word=1")
        return free | chosen

    def _role_layer(
        self,
        role: str,
        place: int,
        placed: Sequence[tuple[int, ColumnChoice]],
        naming: ColumnChoice | None,
    ) -> LayerColumn:
        naming = naming or next((each for _, each in placed if each.role == role), None)
        layer = replace(self._layer(place, ALIAS_KINDS[role]), alias=role)
        if naming is None or not naming.name:
            return layer
        return replace(layer, name=naming.name, evidence=Evidence.CHOICE)

    def _chosen_layer(self, place: int, choice: ColumnChoice) -> LayerColumn:
        layer = self._layer(place, choice.kind or self._kind(place, choice.name))
        return replace(layer, name=choice.name or layer.name, evidence=Evidence.CHOICE)

    def _further_layers(self, taken: set[int | None], word: int) -> Iterator[LayerColumn]:
        if self.further is not None:
            yield from (self._layer(*each) for each in self.further.items() if each[0] not in taken)
            return
        for place, cells in enumerate(self.cells):
            header = self._header(place)
            if place in taken or is_filler(cells, header):
                continue
            kind = self._kind(place, header)
            if is_label_header(header):
                yield self._layer(place, kind)
            elif kind is Kind.SPANS or may_be_further_tags(cells, self.cells[word]):
                yield replace(self._layer(place, kind), evidence=Evidence.CONTENT)

    def _layer(self, place: int, kind: Kind) -> LayerColumn:
        name = header_name(self._header(place), kind)
        column = self.names[place]
        if not column or ColumnChoice(column).place(self.names) != place:
            column = str(place + 1)  # Its header is empty, or an earlier column's too.
        evidence = Evidence.HEADER if name else Evidence.CONTENT
        return LayerColumn(place, column, kind, name, evidence=evidence)

    def _kind(self, place: int, name: str) -> Kind:
        has_spans = place < len(self.cells) and holds_spans(self.cells[place])
        return header_kind(name) or (Kind.SPANS if has_spans else Kind.TAGS)

    def _header(self, place: int) -> str:
        name = self.names[place]
        return name if self.has_header and name.lower() != NO_COLUMN else ""
