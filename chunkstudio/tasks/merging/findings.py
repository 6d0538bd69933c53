"""All that one run of a merge gives the window, made in the background."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chunkstudio.base.arrays import Ints
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.layer import Status
from chunkstudio.project.edits import Author, Edit
from chunkstudio.project.provenance import trace
from chunkstudio.tasks.merging.choosing import Choice, Pick
from chunkstudio.tasks.merging.merging import Merged, Merging, Roster


@dataclass(frozen=True, eq=False)
class Findings:
    choice: Choice
    merged: Merged
    # The sentences that would now be merged otherwise, and that nobody has touched.
    outdated: Ints

    @classmethod
    def first(
        cls, choice: Choice, merging: Merging, earlier: Pick | None, progress: Progress
    ) -> "Findings":
        """What was settled in an `earlier` merged layer stays settled."""
        roster = Roster.of(choice, progress.part(0, 0.1))
        team = roster.team
        if earlier is not None and (layer := earlier.corpus.layer(earlier.layer)).kind is team.kind:
            team, _ = team.settled_as(earlier.corpus, layer, layer.statuses == Status.CHECKED)
        merged = roster.merged(merging, progress.part(0.1, 1), team)
        return cls(choice, merged, np.empty(0, dtype=np.int32))._worked_out()

    @classmethod
    def later(cls, choice: Choice, merged: Merged, edits: Sequence[Edit]) -> "Findings":
        """What the user or Annotate has changed, by these edits, stays as they left it."""
        team = merged.consensus.team
        authors = trace(team.corpus, team.layer, edits).authors
        touched = team.corpus.sentences_with(np.isin(authors, (Author.USER, Author.LOOP)))
        changed = team.corpus.sentences_with(~merged.consensus.labels.matches(team.merged.column))
        return cls(choice, merged, np.setdiff1d(changed, touched))._worked_out()

    def _worked_out(self) -> "Findings":
        """So that the project's thread finds it all done."""
        _ = self.merged.corpus, self.merged.reliabilities, self.merged.roster.agreement
        return self
