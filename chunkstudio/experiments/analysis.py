"""Everything to look at in one set of predictions, ours or another system's."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.spans import bracketed
from chunkstudio.experiments.results import Row
from chunkstudio.experiments.runs import Run
from chunkstudio.experiments.sweep import Result
from chunkstudio.formats.columns.predictions import read_predictions, read_system_output
from chunkstudio.formats.options import DEFAULT_OPTIONS, ReadOptions
from chunkstudio.scoring.bootstrap import RESAMPLES, Bootstrap, paired_bootstrap
from chunkstudio.scoring.chunks import Scores, score_labels
from chunkstudio.scoring.errors import ChunkError, errors_not_shared, find_errors

ERROR_COLUMNS = (
    *("sentence", "token", "kind", "words"),
    *("gold_type", "predicted_type", "gold", "predicted"),
)


@dataclass(frozen=True, eq=False)
class Analysis:
    """A test corpus, whose chunk layer is the gold standard, and one system's labels for it."""

    test: Corpus
    predicted: Column

    @cached_property
    def scores(self) -> Scores:
        return score_labels(self.test.column("chunk"), self.predicted, self.test.offsets)

    @cached_property
    def errors(self) -> list[ChunkError]:
        return find_errors(self.test.column("chunk"), self.predicted, self.test.offsets)

    def described(self, error: ChunkError) -> list[object]:
        """The error under `ERROR_COLUMNS`, counting from 1."""
        start, stop = self.test.bounds(error.sentence)
        words = self.test.words.strings(start, stop)
        return [
            *(error.sentence + 1, error.start - start + 1, error.kind),
            " ".join(self.test.words.strings(error.start, error.stop)),
            *(error.gold_type, error.predicted_type),
            bracketed(words, self.test.column("chunk").strings(start, stop)),
            bracketed(words, self.predicted.strings(start, stop)),
        ]


@dataclass(frozen=True)
class Comparison:
    bootstrap: Bootstrap
    only_first: list[ChunkError]
    only_second: list[ChunkError]


def compare(
    first: Analysis,
    second: Analysis,
    progress: Progress = SILENT,
    *,
    resamples: int = RESAMPLES,
    seed: int = 1,
) -> Comparison:
    """Whether two systems differ on one test corpus, and where."""
    gold, offsets = first.test.column("chunk"), first.test.offsets
    return Comparison(
        paired_bootstrap(
            gold,
            first.predicted,
            second.predicted,
            offsets,
            progress,
            resamples=resamples,
            seed=seed,
        ),
        errors_not_shared(first.errors, second.errors),
        errors_not_shared(second.errors, first.errors),
    )


def read_analysis(
    path: Path | str, test: Corpus | None = None, options: ReadOptions = DEFAULT_OPTIONS
) -> Analysis:
    """Read conlleval's input or, given the test corpus, any corpus whose chunks are predictions."""
    if test is None:
        return Analysis(*read_predictions(path, options.encoding, count_document_marks=False))
    corpus, predicted = read_system_output(path, options)
    _check_same_text(corpus, test, path)
    gold = corpus.chunks
    if gold is not None and not (same := gold.matches(test.column("chunk"))).all():
        sentence = test.sentence_of(int(same.argmin())) + 1
        raise InputError(
            f"in sentence {sentence} the gold labels are not those of {test.name}.", path
        )
    return Analysis(test, predicted)


def import_predictions(path: Path | str, test: Corpus) -> Result:
    """Another system's predictions as a result like ours, named after the file."""
    analysis = read_analysis(path, test)
    run = Run(parser=Path(path).name, test=test.name, test_fingerprint=test.fingerprint)
    return Result(Row.scored(run, analysis.scores), analysis.predicted)


def _check_same_text(corpus: Corpus, test: Corpus, path: Path | str) -> None:
    common = slice(min(corpus.token_count, test.token_count))
    differing = np.flatnonzero(~corpus.words.take(common).matches(test.words.take(common)))
    if len(differing):
        token = int(differing[0])
        raise InputError(
            f"sentence {corpus.sentence_of(token) + 1} has {corpus.words[token]!r} "
            f"where {test.name} has {test.words[token]!r}.",
            path,
        )
    if corpus.token_count != test.token_count:
        sizes = f"{corpus.token_count:,} tokens, and {test.name} has {test.token_count:,}"
        raise InputError(f"the file has {sizes}.", path)
