"""What a merge leaves out, and what in its input looks like a slip."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from chunkstudio.annotation.merging.annotators import NO_ANNOTATORS, Annotator, kindred_layers
from chunkstudio.annotation.merging.team import Team
from chunkstudio.annotation.merging.work_ids import missing_pieces
from chunkstudio.tasks.merging.choosing import Choice, unread_columns

# With fewer tokens or sentences than this, it may be chance.
_TELLING = 10
_LABELS_SHOWN = 8


def doubts_about(choice: Choice, annotators: Sequence[Annotator], team: Team) -> Iterator[str]:
    yield from _left_out(choice)
    yield from _lone_labels(annotators)
    yield from _unfinished(team)
    if missing := missing_pieces(name for each in annotators for name in each.ids):
        yield f"At least {missing:,} pieces of the work that was handed out are in none of these."
    if not (team.turnout > 1).any():
        yield "No two annotators labelled the same sentence."


def _left_out(choice: Choice) -> Iterator[str]:
    for corpus, layers in (chosen := choice.by_corpus):
        picked = {each.name for each in layers}
        if others := [x.name for x in kindred_layers(corpus, layers[0]) if x.name not in picked]:
            yield f"Of {corpus.name}, these layers are not merged: {', '.join(others)}."
        if len(chosen) == 1 < len(layers) and (unread := unread_columns(corpus)):
            yield unread
        for special in NO_ANNOTATORS:
            if any(special in document.id for document in corpus.documents):
                yield f"The files called {special} are no annotator's, and are left out."
    files = Counter((x.source.path, x.fingerprint) for x, _ in chosen if x.source and x.source.path)
    twice = (path for (path, _), count in files.items() if count > 1)
    yield from (f"{path} is given twice, and is heard twice." for path in twice)


def _lone_labels(annotators: Sequence[Annotator]) -> Iterator[str]:
    uses = [each.layer.label_counts() for each in annotators]
    users = Counter(name for own in uses for name in own)
    for each, own in zip(annotators, uses, strict=True):
        alone = [name for name in own if users[name] == 1]
        tokens = sum(map(own.__getitem__, alone))
        if len(users) > len(own) and tokens >= max(_TELLING, sum(own.values()) / 5):
            yield (
                f"Only {each.name} uses {', '.join(alone[:_LABELS_SHOWN])}. If the others have "
                "other names for those labels, rename them first."
            )


def _unfinished(team: Team) -> Iterator[str]:
    """Some tools export a text that nobody has opened as one with no spans."""
    is_marked = team.labels.where(team.kind.blank.__ne__)
    has_labels = np.logical_or.reduceat(is_marked, team.offsets[:-1])
    finders = np.bincount(team.sentences, has_labels, len(team.corpus))
    for name, (first, stop) in zip(team.names, pairwise(team.firsts), strict=True):
        last = np.flatnonzero(has_labels[first:stop]).max(initial=-1)
        blank = team.sentences[first + last + 1 : stop]
        if np.count_nonzero(2 * finders[blank] >= team.turnout[blank]) >= 2 * _TELLING:
            yield (
                f"{name} marked nothing in their last {len(blank):,} sentences, where others did. "
                "If they never got to those, remove them or mark them as unlabelled."
            )
