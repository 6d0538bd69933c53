"""`tnt` as a model: it tags words, and chunks Osborne's tokens."""

from dataclasses import dataclass

from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.base.settings import Settings, setting
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.encoding import stored
from chunkstudio.models.probabilities import Probabilities
from chunkstudio.models.protocol import ModelKind, Training
from chunkstudio.models.tnt.tagger import BEAM, TrigramTagger
from chunkstudio.models.tokens import osborne_tokens


@dataclass(frozen=True)
class TntSettings(Settings):
    order: int = setting(3, "Labels in the longest n-gram.", minimum=1, maximum=3)
    pos_ahead: int = setting(
        1,
        "Following POS tags in a token. Osborne's text says 2; his figures fit 1.",
        minimum=0,
        maximum=2,
    )
    beam: int = setting(
        BEAM, "Paths this many times less likely than the best are dropped.", minimum=2, maximum=1e9
    )


@stored("tnt.Tnt", "uses_pos pos_ahead tagger")
@dataclass(frozen=True)
class Tnt:
    uses_pos: bool
    pos_ahead: int
    tagger: TrigramTagger

    def check(self) -> None:
        TntSettings(pos_ahead=self.pos_ahead)  # Raises unless it is in range.

    def predict(self, corpus: Corpus, progress: Progress = SILENT) -> Column:
        progress.check()
        tokens = osborne_tokens(corpus, self.pos_ahead, self.uses_pos).column()
        candidates = self.tagger.candidates(tokens.vocabulary)
        return self.tagger.decode(tokens.ids, corpus.offsets, candidates, progress)

    def probabilities(self, corpus: Corpus, progress: Progress = SILENT) -> Probabilities:
        progress.check()
        tokens = osborne_tokens(corpus, self.pos_ahead, self.uses_pos).column()
        candidates = self.tagger.candidates(tokens.vocabulary)
        shares = self.tagger.posteriors(tokens.ids, corpus.offsets, candidates, progress)
        return Probabilities(self.tagger.labels, shares)


def fit_tnt(training: Training, settings: TntSettings, progress: Progress) -> Tnt:
    progress.check()
    corpus = training.corpus
    tokens = osborne_tokens(corpus, settings.pos_ahead, training.uses_pos).column()
    progress.update(0.5)
    tagger = TrigramTagger.fit(
        tokens, training.labels, corpus.offsets, settings.order, settings.beam
    )
    return Tnt(training.uses_pos, settings.pos_ahead, tagger)


TNT = ModelKind("tnt", "A trigram Markov model, after Brants's TnT.", TntSettings, fit_tnt)
