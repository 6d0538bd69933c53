"""Reviewing a corpus: a score for each label, suggestions, and the table of both."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path

import numpy as np

from chunkstudio.annotation.suspects.beliefs import Advice, advised, doubts, form_beliefs
from chunkstudio.annotation.suspects.opinions import FOLDS
from chunkstudio.annotation.suspects.suggestions import Suggestion, suggest
from chunkstudio.base.arrays import Doubles, Longs
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.formats.tables.records import write_records
from chunkstudio.models.channel import Confusions
from chunkstudio.models.probabilities import totals_by


@dataclass(frozen=True, eq=False)
class Review:
    """The likely errors in one layer of one revision of a corpus."""

    COLUMNS = ("sentence", "token", "word", "label", "suggestion", "score", "reason")

    corpus: Corpus
    layer: str
    # For each token, from 0 to 1: how likely its label is to be wrong.
    scores: Doubles
    suggestions: list[Suggestion]
    confusions: Confusions

    @property
    def tokens(self) -> Longs:
        """The tokens that were judged: those of the labelled sentences."""
        return _labelled_tokens(self.corpus, self.layer)

    def rows(self, every_token: bool = False) -> Iterator[tuple[str | int | float, ...]]:
        """A row of `COLUMNS` for each label that would change, or for all, most suspect first."""
        corpus, labels = self.corpus, self.corpus.column(self.layer)
        changes = {
            each.start + at: (each.suggested[at], each.reason)
            for each in self.suggestions
            for at in each.changed
        }
        tokens = self.tokens if every_token else np.array(sorted(changes), dtype=np.intp)
        tokens = tokens[np.argsort(-self.scores[tokens], kind="stable")]
        sentences = corpus.sentence_numbers()[tokens]
        positions = tokens - corpus.offsets[sentences]
        for token, sentence, position in np.stack([tokens, sentences, positions], axis=1).tolist():
            label = labels[token]
            suggested, reason = changes.get(token, (label, ""))
            score = float(f"{self.scores[token]:.7g}")
            yield sentence + 1, position + 1, corpus.words[token], label, suggested, score, reason

    def write(self, path: Path | str, every_token: bool = False) -> None:
        write_records(path, self.COLUMNS, self.rows(every_token))


def review_corpus(
    corpus: Corpus,
    layer: str,
    progress: Progress = SILENT,
    encoder: str = "",
    advice: Sequence[Advice] = (),
) -> Review:
    """Rank the labels of a layer by how likely each is to be wrong, and suggest better ones.

    Unlabelled sentences have no part in it.
    """
    if not corpus.layer(layer).labelled.all():
        tokens = _labelled_tokens(corpus, layer)
        advice = [each.of_tokens(tokens) for each in advice]
        found = review_corpus(corpus.labelled(layer), layer, progress, encoder, advice)
        scores = np.zeros(corpus.token_count)
        scores[tokens] = found.scores
        moved = [replace(each, start=int(tokens[each.start])) for each in found.suggestions]
        return replace(found, corpus=corpus, scores=scores, suggestions=moved)
    labels = corpus.column(layer)
    if len(corpus) < FOLDS:
        raise ChunkStudioError(
            f"Each sentence is judged by the others, so this needs at least {FOLDS}. "
            f"{corpus.name} has {len(corpus)} with labels."
        )
    beliefs = reduce(advised, advice, form_beliefs(corpus, layer, encoder, progress.part(0, 0.95)))
    progress.update(0.95, "Making suggestions")
    vocabulary = beliefs.grammar.labels
    given = labels.ids_in(vocabulary)
    scores = doubts(beliefs.combined, given)
    counts = totals_by(given, beliefs.combined, len(vocabulary)).T
    suggestions = suggest(corpus, layer, beliefs, scores, progress)
    return Review(corpus, layer, scores, suggestions, Confusions(vocabulary, counts))


def _labelled_tokens(corpus: Corpus, layer: str) -> Longs:
    return np.flatnonzero(corpus.labelled_tokens(layer))
