"""What a user may say about a file, where its reading should not be left to the file."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.corpus.source import Source

ROLES = ("sentence", "word", "pos", "chunk")
# In place of a column: the file has none with this role.
NO_COLUMN = "none"


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left at its default comes from the file."""

    file_format: str | None = None
    encoding: str = "utf-8"
    # Roles and their columns, by number from 1 or by name: "word=2,pos=none,chunk=ner_tags".
    columns: str = ""
    scheme: str | None = None
    # Plain text has a sentence a line and blanks between its tokens.
    tokenised: bool = False

    @classmethod
    def of(cls, source: Source) -> "ReadOptions":
        """The options that read a source as it was read before."""
        return cls(
            source.format,
            source.options.get("encoding", "utf-8"),
            source.options.get("columns", ""),
            source.options.get("scheme"),
            "tokenised" in source.options,
        )

    def chosen_columns(self) -> dict[str, str]:
        chosen = {}
        for pair in filter(str.strip, self.columns.split(",")):
            role, _, column = (part.strip() for part in pair.partition("="))
            if role.lower() not in ROLES or not column:
                raise ChunkStudioError(
                    f"Write columns as in word=1,pos=2,chunk=4, not {pair.strip()!r}. "
                    f"The roles are {', '.join(ROLES)}."
                )
            chosen[role.lower()] = column
        return chosen

    def place_columns(self, guessed: Mapping[str, int], names: Sequence[str]) -> dict[str, int]:
        """Each role's index among `names`: the user's choice, or else the guess if that is free."""
        chosen = self.chosen_columns()
        placed = {
            role: _index(column, names)
            for role, column in chosen.items()
            if column.lower() != NO_COLUMN
        }
        taken = set(placed.values())
        free = {role: at for role, at in guessed.items() if role not in chosen and at not in taken}
        if "word" not in free | placed:
            raise InputError("no column holds the words. Name one.", option="--columns word=1")
        return free | placed


DEFAULT_OPTIONS = ReadOptions()


def columns_text(columns: Mapping[str, str], roles: Collection[str]) -> str:
    """A column for each of the roles, as `ReadOptions.columns` takes them."""
    return ",".join(f"{role}={columns.get(role, NO_COLUMN)}" for role in roles)


def _index(column: str, names: Sequence[str]) -> int:
    for known in ([name.lower() for name in names], [str(n + 1) for n in range(len(names))]):
        if column.lower() in known:
            return known.index(column.lower())
    raise InputError(f"there is no column {column!r}. The columns are {', '.join(names)}.")
