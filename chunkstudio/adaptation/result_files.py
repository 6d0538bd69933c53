"""Reads back the rows of ``adapt ask`` and ``adapt agree``, however a spreadsheet saved them."""

import re
from pathlib import Path

from chunkstudio.adaptation.rows import AgreementRow, AskRow
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.formats.tables.cells import folded, parse_number
from chunkstudio.formats.tables.records import MISSING
from chunkstudio.formats.tables.result_rows import Cells, read_result_rows
from chunkstudio.scoring.tags import Confused

_ANSWER_COLUMNS = ("strategy", "tagger", "answers", "accuracy")
_AGREEMENT_COLUMNS = ("tagger", "agreement", "added", "tokens_added", "accuracy", "source_tokens")
_CONFUSION = re.compile(r"(.+) as (.+) ([0-9]+(?:\.[0-9]+)?)%")


def read_answer_rows(path: Path | str, encoding: str) -> list[AskRow]:
    return read_result_rows(path, encoding, _ANSWER_COLUMNS, _answer_row)


def read_agreement_rows(path: Path | str, encoding: str) -> list[AgreementRow]:
    return read_result_rows(path, encoding, _AGREEMENT_COLUMNS, _agreement_row)


def _accuracies(cells: Cells) -> tuple[float, float | None, float | None]:
    whole = parse_number("accuracy", cells.text("accuracy"))
    return whole, cells.measure("known_accuracy"), cells.measure("unknown_accuracy")


def _answer_row(cells: Cells) -> AskRow:
    return AskRow(
        folded(cells.text("strategy")),
        folded(cells.text("tagger")),
        cells.count("answers"),
        *_accuracies(cells),
        answers_given=cells.count("answers_given" if cells.text("answers_given") else "answers"),
        asked_on=cells.text("asked_on").lower(),
        user=cells.text("user").lower(),
        corpora=cells.text("corpora"),
        seed=cells.count("seed") if cells.text("seed") else 1,
        error_rate=cells.measure("error_rate") or 0.0,
        against=folded(cells.text("against")) if cells.text("against") not in MISSING else "",
        p_value=cells.measure("p_value", is_percentage=False),
    )


def _agreement_row(cells: Cells) -> AgreementRow:
    return AgreementRow(
        folded(cells.text("tagger")),
        folded(cells.text("agreement")),
        folded(cells.text("added")),
        cells.count("tokens_added"),
        *_accuracies(cells),
        p_value=cells.measure("p_value", is_percentage=False),
        experiment=folded(cells.text("experiment")),
        source_tokens=cells.count("source_tokens"),
        confusions=_confusions(cells.text("confusions")),
        corpora=cells.text("corpora"),
    )


def _confusions(text: str) -> tuple[Confused, ...]:
    """The file has each confusion's share of the errors, but not its number of tokens."""
    confusions = []
    for piece in () if text in ("", *MISSING) else re.split(r"(?<=%); *", text):
        if (match := _CONFUSION.fullmatch(piece)) is None:
            raise ChunkStudioError(f"a confusion is written as NN as JJ 4.5%, not {piece!r}.")
        confusions.append(Confused(match[1], match[2], 0, float(match[3])))
    return tuple(confusions)
