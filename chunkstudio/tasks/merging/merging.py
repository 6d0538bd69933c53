"""Merging a choice of annotators, and all that it finds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from chunkstudio.annotation.merging.agreement import TeamAgreement, team_agreement
from chunkstudio.annotation.merging.gathering import Trouble, Unmatched, gather
from chunkstudio.annotation.merging.model import Consensus, Method, merge
from chunkstudio.annotation.merging.reliability import Reliability, reliabilities
from chunkstudio.annotation.merging.team import Team
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.plurals import counted
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.figures.tables.table import Table
from chunkstudio.noise.pairing import Labelling
from chunkstudio.tasks.merging.choosing import Choice
from chunkstudio.tasks.merging.doubts import doubts_about

MERGED = "merged"
METHODS = {
    Method.MODEL.value: "Model each person",
    Method.VOTE.value: "Vote on each word",
}
_LINES_SHOWN, _LETTERS_SHOWN = 10, 70


@dataclass(frozen=True)
class Merging:
    method: str = Method.MODEL.value
    encoder: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "method", self.method.strip().lower())
        if self.method not in METHODS:
            raise ChunkStudioError(
                f"Unknown method {self.method!r}. Choose from {', '.join(METHODS)}."
            )
        if self.encoder and self.method == Method.VOTE:
            raise ChunkStudioError("A vote takes no encoder. Leave it out, or merge by the model.")


@dataclass(frozen=True, eq=False)
class Roster:
    """The annotators on one text, before anything is merged."""

    team: Team
    unmatched: Sequence[Unmatched]
    remarks: Sequence[str]

    @classmethod
    def of(cls, choice: Choice, progress: Progress = SILENT) -> "Roster":
        progress.update(0, "Matching the sentences")
        annotators = choice.annotators()
        team, unmatched = gather(annotators, choice.merged_layer(), progress)
        remarks = list(doubts_about(choice, annotators, team))
        return cls(replace(team, corpus=team.corpus.renamed(MERGED)), unmatched, remarks)

    @cached_property
    def agreement(self) -> TeamAgreement:
        return team_agreement(self.team)

    def with_checked(self, checked: Corpus) -> "Roster":
        """The labelled sentences of this corpus are settled as it has them."""
        layer = checked.layer(Labelling.beside(self.team.merged, checked).layer)
        team, lacking = self.team.settled_as(checked, layer, layer.labelled)
        if lacking:
            first = " ".join(checked[lacking[0]].words)[:_LETTERS_SHOWN]
            raise ChunkStudioError(
                f"{checked.name} has sentences that no annotator has "
                f"({len(lacking):,}). The first is “{first}”."
            )
        return replace(self, team=team)

    def troubles(self) -> dict[str, list[Unmatched]]:
        """What was not matched, by what that means."""
        alike = {x: [each for each in self.unmatched if each.trouble is x] for x in Trouble}
        return {trouble.value: found for trouble, found in alike.items() if found}

    def unmatched_table(self) -> Table:
        rows = [
            (
                each.annotator,
                each.sentence + 1,
                each.trouble.name.lower().replace("_", " "),
                each.text,
            )
            for found in reversed(self.troubles().values())
            for each in found
        ]
        return Table(("Annotator", "Sentence", "Trouble", "Text"), rows, key_columns=2)

    def notes(self) -> Iterator[str]:
        """The remarks, and what was not matched: counted, with the first few of each kind."""
        yield from self.remarks
        for trouble, found in self.troubles().items():
            yield f"{trouble} ({len(found):,})"
            for each in found[:_LINES_SHOWN]:
                text = each.text[:_LETTERS_SHOWN] + "…" * (len(each.text) > _LETTERS_SHOWN)
                yield f"  {each.annotator}, sentence {each.sentence + 1:,}: {text}"
            if len(found) > _LINES_SHOWN:
                yield f"  and {len(found) - _LINES_SHOWN:,} more"

    def merged(
        self, merging: Merging, progress: Progress = SILENT, onto: Team | None = None
    ) -> "Merged":
        """`onto` is the team as it stands on a later revision of the merged corpus."""
        team = self.team if onto is None else onto
        return Merged(self, merge(team, Method(merging.method), merging.encoder, progress))


@dataclass(frozen=True, eq=False)
class Merged:
    roster: Roster
    consensus: Consensus

    @cached_property
    def corpus(self) -> Corpus:
        return self.consensus.corpus

    @cached_property
    def reliabilities(self) -> list[Reliability]:
        return reliabilities(self.consensus.team, self.consensus.labels)

    @property
    def summary(self) -> str:
        team, size = self.consensus.team, len(self.corpus)
        return (
            f"Merged {len(team.names):,} annotators on {counted(size, 'sentence')}. "
            f"They disagree on {np.count_nonzero(team.disputed):,}."
        )
