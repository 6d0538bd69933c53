"""The row that a finished run gives, and tables of rows."""

import dataclasses
import difflib
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from chunkstudio.base.errors import ChunkStudioError, InputError, at_line
from chunkstudio.experiments.runs import NO_NOISE, Run
from chunkstudio.formats.roles import plain_name
from chunkstudio.formats.tables.records import MISSING, read_records, write_records
from chunkstudio.models.registry import MODEL_NAMES, ModelSpec
from chunkstudio.noise.registry import NOISE_MODELS
from chunkstudio.scoring.chunks import Scores

_FIRST_COLUMNS = (
    *("parser", "settings", "noise", "rate", "seed"),
    *("precision", "recall", "f1", "accuracy", "seconds"),
    *("held_out_f1", "train_tokens", "added_tokens"),
)
_DECIMALS = 4
_KEYWORDS = {"parser": MODEL_NAMES, "noise": (*NOISE_MODELS, NO_NOISE)}
_WHOLE_NUMBER = re.compile(r"(\d+|\d{1,3}(?:[,.\s]\d{3})+)(?:[.,]00?)?")
_REQUIRED = ("parser", "f1")
_PERCENTAGES = (
    *("rate", "share", "held_out", "precision", "recall", "f1", "accuracy", "held_out_f1"),
    *("known_accuracy", "unknown_accuracy"),
)
# How alike a name must be to one of ours to count as a slip of the finger.
_SLIP_LIKENESS = 0.8


@dataclass(frozen=True, kw_only=True)
class Row(Run):
    """A run with its scores, in percent. What a table from elsewhere leaves out is None."""

    f1: float
    precision: float | None = None
    recall: float | None = None
    accuracy: float | None = None
    seconds: float | None = None
    # F on the held-out sentences, after training on the others.
    held_out_f1: float | None = None
    # Tokens trained on, before noise, and how many of them came from `added`.
    train_tokens: int | None = None
    added_tokens: int | None = None

    @classmethod
    def scored(cls, run: Run, scores: Scores, **measures: Any) -> Self:
        """Scores are rounded here, so that a row equals itself when read back from a table."""
        shown = ("precision", "recall", "f1", "accuracy")
        measures |= {name: getattr(scores, name) for name in shown}
        rounded = {name: value and round(value, _DECIMALS) for name, value in measures.items()}
        return cls(**dataclasses.asdict(run), **rounded)

    def cells(self, columns: Sequence[str] = ()) -> list[object]:
        """These columns, or all, as tables show them: ``25`` for the rate 25.0."""
        return [_cell(getattr(self, column)) for column in columns or COLUMNS]

    def record(self) -> dict[str, Any]:
        """The row as JSON values, in the order of `COLUMNS`."""
        return {column: getattr(self, column) for column in COLUMNS}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        return cls(**{column: record[column] for column in COLUMNS if column in record})


_TYPES = {field.name: field.type for field in dataclasses.fields(Row)}
COLUMNS = tuple(dict.fromkeys([*_FIRST_COLUMNS, *_TYPES]))
_BY_PLAIN_NAME = {plain_name(column): column for column in COLUMNS}


def write_rows(path: Path | str, rows: Iterable[Row]) -> None:
    """Write a table whose every row carries its recipe."""
    write_records(path, COLUMNS, (row.cells() for row in rows))


def read_rows(path: Path | str, encoding: str = "utf-8") -> list[Row]:
    """Read a table of results. It needs the columns ``parser`` and ``f1``, and may have others."""
    rows = []
    # Other people's parsers and noises are spelled throughout as they first were.
    parsers: dict[str, str] = {}
    noises: dict[str, str] = {}
    for line, cells in read_records(path, _REQUIRED, encoding, COLUMNS):
        with at_line(path, line):
            row = parse_row(cells)
        parser = parsers.setdefault(folded(row.parser), row.parser)
        noise = noises.setdefault(folded(row.noise), row.noise)
        if noise == NO_NOISE and row.rate and len(noises) > 1:
            raise InputError(f"the rate is {row.rate:g}, but no noise is named.", path, line)
        rows.append(replace(row, parser=parser, noise=noise))
    return rows


def parse_row(cells: Mapping[str, str]) -> Row:
    named = {_BY_PLAIN_NAME.get(plain_name(name)): text.strip() for name, text in cells.items()}
    given = {
        column: text
        for column, text in named.items()
        if column and text and (text not in MISSING or column in _REQUIRED)
    }
    for column in _REQUIRED:
        if column not in given:
            raise ChunkStudioError(f"the {column} cell is empty.")
    row = Row.from_record({column: _value(column, text) for column, text in given.items()})
    # Taken as 0, the row would be averaged with the clean runs.
    if "rate" not in given and (
        row.noise != NO_NOISE or ("rate" in named and "noise" not in named)
    ):
        raise ChunkStudioError(
            "the rate cell is empty." if "rate" in named else "the noise needs a column named rate."
        )
    if row.settings and row.parser in MODEL_NAMES:
        with suppress(ChunkStudioError):  # Another program's mbl has settings of its own.
            return replace(row, settings=ModelSpec.parse(row.model).given)
    return row


def folded(name: str) -> str:
    """A name, less the ways in which typing it twice may differ."""
    return " ".join(unicodedata.normalize("NFKC", name).lower().rstrip(".").split())


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _value(column: str, text: str) -> object:
    if _TYPES[column] is str:
        return _keyword(column, text) if column in _KEYWORDS else text
    if _TYPES[column] is bool:
        if text.lower() not in ("true", "false"):
            raise ChunkStudioError(f"{column} must be true or false, not {text!r}.")
        return text.lower() == "true"
    if _TYPES[column] in (int, int | None):
        return parse_whole_number(column, text)
    return parse_measure(column, text)


def _keyword(column: str, text: str) -> str:
    """One of our names, however it is typed, or else the user's own name as it stands."""
    name = re.sub("[ _]", "-", folded(text)).removesuffix(f"-{column}")
    if name in _KEYWORDS[column]:
        return name
    # A name that adds to one of ours, such as crf++ or white2, is meant.
    for near in difflib.get_close_matches(name, _KEYWORDS[column], 1, _SLIP_LIKENESS):
        if near not in name:
            raise ChunkStudioError(
                f"the {column} {text!r} looks like a slip for {near}. "
                "Correct it, or give it a name less like that."
            )
    return text


def parse_whole_number(column: str, text: str) -> int:
    """Spreadsheets group the digits, and pandas adds ``.0`` in a column that has gaps."""
    if (match := _WHOLE_NUMBER.fullmatch(text)) is None:
        raise ChunkStudioError(f"{column} must be a whole number, not {text!r}.")
    return int(re.sub(r"\D", "", match[1]))


def parse_measure(column: str, text: str) -> float:
    is_percentage = column in _PERCENTAGES
    try:
        # No measure reaches the thousands that a comma could otherwise mark.
        number = float(text.removesuffix("%").replace(",", "."))
    except ValueError:
        number = math.nan
    if not 0 <= number <= (100 if is_percentage else math.inf):
        wanted = "a percentage from 0 to 100" if is_percentage else "a number"
        raise ChunkStudioError(f"{column} must be {wanted}, not {text!r}.")
    return number
