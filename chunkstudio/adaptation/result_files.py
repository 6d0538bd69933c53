"""Reads back the rows of ``adapt ask`` and ``adapt agree``, however a spreadsheet saved them."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from chunkstudio.adaptation.rows import AgreementRow, AskRow
from chunkstudio.base.errors import ChunkStudioError, at_line
from chunkstudio.formats.roles import plain_name
from chunkstudio.formats.tables.cells import folded, parse_number, parse_whole_number
from chunkstudio.formats.tables.records import MISSING, read_records
from chunkstudio.scoring.tags import Confused

AnyRow = TypeVar("AnyRow", AskRow, AgreementRow)

_ANSWER_COLUMNS = ("strategy", "tagger", "answers", "accuracy")
_AGREEMENT_COLUMNS = ("tagger", "agreement", "added", "tokens_added", "accuracy", "source_tokens")
_CONFUSION = re.compile(r"(.+) as (.+) ([0-9]+(?:\.[0-9]+)?)%")


class _Cells:
    def __init__(self, cells: Mapping[str, str]) -> None:
        self._named = {plain_name(name): text for name, text in cells.items()}

    def text(self, column: str) -> str:
        return self._named.get(plain_name(column), "")

    def count(self, column: str) -> int:
        return parse_whole_number(column, self.text(column))

    def measure(self, column: str, *, is_percentage: bool = True) -> float | None:
        text = self.text(column)
        return (
            None
            if text in ("", *MISSING)
            else parse_number(column, text, is_percentage=is_percentage)
        )

    def accuracies(self) -> tuple[float, float | None, float | None]:
        whole = parse_number("accuracy", self.text("accuracy"))
        return whole, self.measure("known_accuracy"), self.measure("unknown_accuracy")


def read_answer_rows(path: Path | str, encoding: str) -> list[AskRow]:
    return _read(path, encoding, _ANSWER_COLUMNS, _answer_row)


def read_agreement_rows(path: Path | str, encoding: str) -> list[AgreementRow]:
    return _read(path, encoding, _AGREEMENT_COLUMNS, _agreement_row)


def _read(
    path: Path | str, encoding: str, required: Sequence[str], parse: Callable[[_Cells], AnyRow]
) -> list[AnyRow]:
    rows = []
    for line, record in read_records(path, required, encoding):
        cells = _Cells(record)
        with at_line(path, line):
            for column in required:
                if not cells.text(column):
                    raise ChunkStudioError(f"the {column} cell is empty.")
            rows.append(parse(cells))
    return rows


def _answer_row(cells: _Cells) -> AskRow:
    return AskRow(
        folded(cells.text("strategy")),
        folded(cells.text("tagger")),
        cells.count("answers"),
        *cells.accuracies(),
        answers_given=cells.count("answers"),
        asked_on=cells.text("asked_on").lower(),
        user=cells.text("user").lower(),
    )


def _agreement_row(cells: _Cells) -> AgreementRow:
    return AgreementRow(
        folded(cells.text("tagger")),
        folded(cells.text("agreement")),
        folded(cells.text("added")),
        cells.count("tokens_added"),
        *cells.accuracies(),
        p_value=cells.measure("p_value", is_percentage=False),
        experiment=folded(cells.text("experiment")),
        source_tokens=cells.count("source_tokens"),
        confusions=_confusions(cells.text("confusions")),
    )


def _confusions(text: str) -> tuple[Confused, ...]:
    """The file has each confusion's share of the errors, but not its number of tokens."""
    confusions = []
    for piece in () if text in ("", *MISSING) else re.split(r"(?<=%); *", text):
        if (match := _CONFUSION.fullmatch(piece)) is None:
            raise ChunkStudioError(f"a confusion is written as NN as JJ 4.5%, not {piece!r}.")
        confusions.append(Confused(match[1], match[2], 0, float(match[3])))
    return tuple(confusions)
