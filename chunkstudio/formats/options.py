"""What a user may say about a file, where its reading or writing should not be left to it."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.corpus.layer import ALIAS_KINDS, Kind, check_layer_name

SENTENCE, WORD = "sentence", "word"
ROLES = (SENTENCE, WORD, *ALIAS_KINDS)
ROLE_OF_KIND = {kind: role for role, kind in ALIAS_KINDS.items()}
# As a column: the file has none with this role. As a role: the column is no layer.
NO_COLUMN = "none"
EXCEL_FORMATS = ("csv", "tsv", "textrows")
# What the offsets of spans may count. JavaScript, and so doccano, counts an emoji as two.
CHARACTERS, UTF16 = OFFSET_UNITS = ("characters", "utf16")

# A layer's name, with its kind or the alias that implies one: "ner:spans", "xpos:pos".
TITLE = re.compile(rf"(\w[\w.-]{{0,39}}):({'|'.join([*ALIAS_KINDS, *Kind])})")
_STATED = rf"(?:{WORD}|{TITLE.pattern})=[\w.-]+"
# How a file that we write states its layers, where they could not be told from it.
DECLARATION = re.compile(rf"{_STATED}(?:,{_STATED})*")
DECLARATION_KEY = "layers"


@dataclass(frozen=True)
class ColumnChoice:
    """One entry of ``--columns``. Whatever it leaves out is told from the file."""

    column: str
    # One of `ROLES`, `NO_COLUMN`, or nothing for a further layer.
    role: str = ""
    name: str = ""
    kind: Kind | None = None

    @classmethod
    def parse(cls, entry: str) -> "ColumnChoice":
        title, _, column = (part.strip() for part in entry.partition("="))
        name, _, what = (part.strip() for part in title.partition(":"))
        what = what.lower()
        if not (title and column) or what not in ("", *ALIAS_KINDS, *Kind):
            raise ChunkStudioError(
                f"Write columns as in word=1,pos=2,ner=4, not {entry.strip()!r}. The roles are "
                f"{', '.join(ROLES)}, or a layer's name, which :tags or :spans may follow."
            )
        if not what and name.lower() in (*ROLES, NO_COLUMN):
            return cls(column, name.lower(), kind=ALIAS_KINDS.get(name.lower()))
        kind = ALIAS_KINDS.get(what) or (Kind(what) if what else None)
        if name:
            check_layer_name(name, kind or Kind.TAGS)
        if name.lower() in ALIAS_KINDS:
            return cls(column, name.lower(), name.lower(), kind)
        return cls(column, what if what in ALIAS_KINDS else "", name, kind)

    @property
    def title(self) -> str:
        if self.role and not self.name:
            return self.role
        what = self.role or self.kind
        return f"{self.name}:{what}" if what else self.name

    @property
    def has_column(self) -> bool:
        return self.column.lower() != NO_COLUMN

    def place(self, names: Sequence[str]) -> int | None:
        """The column's index, by its name or else by its number."""
        for known in ([name.lower() for name in names], [str(n + 1) for n in range(len(names))]):
            if self.column.lower() in known:
                return known.index(self.column.lower())
        return None

    def required_place(self, names: Sequence[str]) -> int:
        if (place := self.place(names)) is None:
            known = ", ".join(names)
            raise InputError(f"there is no column {self.column!r}. The columns are {known}.")
        return place


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left at its default comes from the file."""

    file_format: str | None = None
    encoding: str = "utf-8"
    # Roles or layers, and their columns by number from 1 or by name: "word=2,pos=none,ner=4".
    columns: str = ""
    # That of the layer which ``chunk`` means. Other layers' are told from their labels.
    scheme: str | None = None
    # Plain text has a sentence a line and blanks between its tokens.
    tokenised: bool = False
    # No column is a layer but those that `columns` gives, and the guesses at pos and chunk.
    no_further_layers: bool = False
    # Records that cannot be read are left out and listed, and do not refuse the file.
    skip_bad: bool = False
    # Records, and files that mark no sentences, are cut into sentences.
    split_sentences: bool = False
    # One of `OFFSET_UNITS`.
    offsets: str | None = None
    # What integer tags stand for, from 0: "O,B-PER,I-PER", or a file that lists them.
    label_names: str = ""

    def choices(self) -> list[ColumnChoice]:
        return parse_choices(self.columns)

    def chosen_roles(self) -> dict[str, str]:
        """The column that was chosen for each of `ROLES`, if one was."""
        return {each.role: each.column for each in self.choices() if each.role in ROLES}


DEFAULT_OPTIONS = ReadOptions()


@dataclass(frozen=True)
class WriteOptions:
    """Whatever is left at its default comes from the file's name, or from the corpus's own file."""

    file_format: str | None = None
    scheme: str | None = None
    encoding: str | None = None
    # The layers to write, if not all.
    layers: Sequence[str] | None = None
    # One to write as the only layer of its kind, where older programs look for labels.
    layer: str | None = None
    # Whether JSON Lines has null for an unlabelled sentence, and keeps the keys of the corpus's own
    # file. By default it does, unless it is named.
    nulls: bool | None = None
    # CSV and TSV start with the byte-order mark by which Excel knows UTF-8.
    for_excel: bool = False
    # Fresh CoNLL columns and tables say which document a sentence is in, as they otherwise do not.
    document_ids: bool = False
    # What the offsets of a standoff file that is written afresh count, if not its tool's unit.
    offsets: str | None = None


def parse_choices(text: str) -> list[ColumnChoice]:
    """Of two entries for one role or name, the last counts."""
    choices: dict[object, ColumnChoice] = {}
    for number, entry in enumerate(filter(str.strip, text.split(","))):
        choice = ColumnChoice.parse(entry)
        choices[choice.role if choice.role in ROLES else choice.name.lower() or number] = choice
    return list(choices.values())


def declared_choices(text: object) -> list[ColumnChoice]:
    """What a file says of its layers. Any other program's comment or key says nothing."""
    if not (isinstance(text, str) and DECLARATION.fullmatch(text)):
        return []
    try:
        return parse_choices(text)
    except ChunkStudioError:
        return []


def choices_text(choices: Iterable[ColumnChoice]) -> str:
    return ",".join(f"{choice.title}={choice.column}" for choice in choices)


def columns_text(columns: Mapping[str, str], roles: Collection[str]) -> str:
    """A column for each of the roles, as `ReadOptions.columns` takes them."""
    return ",".join(f"{role}={columns.get(role, NO_COLUMN)}" for role in roles)
