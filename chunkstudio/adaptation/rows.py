"""The result rows of both studies, their files, and the figures that the paper published."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from chunkstudio.adaptation.answers import Subject
from chunkstudio.base.resources import resource_path
from chunkstudio.formats.tables.records import read_records, write_records
from chunkstudio.scoring.tags import Confused

PUBLISHED_NAME = "Kübler and Baucom (2011)"
# What a user's own curve measures when there is no test set.
DISAGREEMENT = "disagreement"


class CurveRow(NamedTuple):
    """A point of a user's own curve."""

    answers: int
    # The last of them, with its tags.
    last: tuple[Subject, tuple[str, ...]] | None
    # Each tagger's accuracy, or else the `DISAGREEMENT`.
    measures: Mapping[str, float]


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
    # The fingerprints of the source, the pool and the test set.
    corpora: str = ""
    # The simulated user's, and the percentage of its answers that were wrong.
    seed: int = 1
    error_rate: float = 0.0
    # McNemar's test against this strategy, with the same user, tagger and number of answers.
    against: str = ""
    p_value: float | None = None

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "AskRow":
        return cls(
            strategy=record["strategy"],
            tagger=record["tagger"],
            answers=record["answers"],
            accuracy=record["accuracy"],
            known_accuracy=record["known_accuracy"],
            unknown_accuracy=record["unknown_accuracy"],
            answers_given=record["answers_given"],
            asked_on=record["asked_on"],
            user=record["user"],
            corpora=record.get("corpora", ""),
            seed=record.get("seed", 1),
            error_rate=record.get("error_rate", 0.0),
            against=record.get("against", ""),
            p_value=record.get("p_value"),
        )

    def record(self) -> dict[str, Any]:
        """The row as a project stores it."""
        return self.cells()

    def cells(self) -> dict[str, Any]:
        """The row as a table has it, by column."""
        return {
            "strategy": self.strategy,
            "tagger": self.tagger,
            "answers": self.answers,
            "accuracy": self.accuracy,
            "known_accuracy": self.known_accuracy,
            "unknown_accuracy": self.unknown_accuracy,
            "answers_given": self.answers_given,
            "asked_on": self.asked_on,
            "user": self.user,
            "corpora": self.corpora,
            "seed": self.seed,
            "error_rate": self.error_rate,
            "against": self.against,
            "p_value": self.p_value,
        }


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
    corpora: str = ""

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "AgreementRow":
        return cls(
            tagger=record["tagger"],
            agreement=record["agreement"],
            added=record["added"],
            tokens_added=record["tokens_added"],
            accuracy=record["accuracy"],
            known_accuracy=record["known_accuracy"],
            unknown_accuracy=record["unknown_accuracy"],
            p_value=record["p_value"],
            experiment=record["experiment"],
            source_tokens=record["source_tokens"],
            confusions=tuple(
                Confused(gold=gold, predicted=predicted, tokens=tokens, share=share)
                for gold, predicted, tokens, share in record["confusions"]
            ),
            corpora=record.get("corpora", ""),
        )

    def record(self) -> dict[str, Any]:
        """The row as a project stores it."""
        confusions = [[x.gold, x.predicted, x.tokens, x.share] for x in self.confusions]
        return self.cells() | {"confusions": confusions}

    def cells(self) -> dict[str, Any]:
        """The row as a table has it, by column."""
        return {
            "tagger": self.tagger,
            "agreement": self.agreement,
            "added": self.added,
            "tokens_added": self.tokens_added,
            "accuracy": self.accuracy,
            "known_accuracy": self.known_accuracy,
            "unknown_accuracy": self.unknown_accuracy,
            "p_value": self.p_value,
            "experiment": self.experiment,
            "source_tokens": self.source_tokens,
            "confusions": confusions_text(self.confusions),
            "corpora": self.corpora,
        }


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
    cells = ([_rounded(name, value) for name, value in row.cells().items()] for row in rows)
    write_records(path, list(rows[0].cells()), cells)


def confusions_text(confusions: Iterable[Confused]) -> str:
    return "; ".join(f"{each.gold} as {each.predicted} {each.share:.1f}%" for each in confusions)


def published_accuracies() -> list[PublishedRow]:
    measures = ("accuracy", "unknown_accuracy")
    names = ("tagger", "agreement", "added", "answers", *measures)
    return [
        PublishedRow(
            record["tagger"],
            record["agreement"],
            record["added"],
            int(record["answers"]),
            *(float(record[name]) if record[name] else None for name in measures),
        )
        for _, record in read_records(resource_path("published", "kuebler2011.csv"), names)
    ]


def _rounded(name: str, value: object) -> object:
    if isinstance(value, float):
        return float(f"{value:.3g}") if name == "p_value" else round(value, 2)
    return value
