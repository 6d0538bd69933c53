"""The result rows of both studies, their files, and the figures that the paper published."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from chunkstudio.base.resources import resource_path
from chunkstudio.formats.tables.records import read_records, write_records
from chunkstudio.scoring.tags import Confused

PUBLISHED_NAME = "Kübler and Baucom (2011)"


@dataclass(frozen=True)
class AskRow:
    strategy: str
    tagger: str
    # How many were allowed. A strategy that runs out of questions has fewer `answers_given`.
    answers: int
    accuracy: float
    known_accuracy: float | None
    unknown_accuracy: float | None
    answers_given: int
    # "pool", or "test" under the paper's protocol.
    asked_on: str
    # "simulated" or "lexicon".
    user: str


@dataclass(frozen=True)
class AgreementRow:
    tagger: str
    agreement: str
    added: str
    tokens_added: int
    accuracy: float
    known_accuracy: float | None
    unknown_accuracy: float | None
    # McNemar's, against the same tagger and the same source with nothing added.
    p_value: float | None
    # "baseline", "sentences", "transitions", "cut" or "tenths".
    experiment: str
    source_tokens: int
    confusions: tuple[Confused, ...]


@dataclass(frozen=True)
class PublishedRow:
    """A figure on CReST, trained on all of the Penn Treebank. The paper omits some."""

    tagger: str
    agreement: str
    added: str
    answers: int
    accuracy: float | None
    unknown_accuracy: float | None


def write_rows(rows: Sequence[AskRow] | Sequence[AgreementRow], path: Path | str) -> None:
    names = [field.name for field in fields(rows[0])]
    write_records(
        path, names, ([_cell(name, getattr(row, name)) for name in names] for row in rows)
    )


def confusions_text(confusions: Iterable[Confused]) -> str:
    return "; ".join(f"{each.gold} as {each.predicted} {each.share:.1f}%" for each in confusions)


def published_accuracies() -> list[PublishedRow]:
    names = [field.name for field in fields(PublishedRow)]
    return [
        PublishedRow(
            record["tagger"],
            record["agreement"],
            record["added"],
            int(record["answers"]),
            *(float(record[name]) if record[name] else None for name in names[-2:]),
        )
        for _, record in read_records(resource_path("published", "kuebler2011.csv"), names)
    ]


def _cell(name: str, value: Any) -> object:
    if name == "confusions":
        return confusions_text(value)
    if isinstance(value, float):
        return float(f"{value:.3g}") if name == "p_value" else round(value, 2)
    return value
