"""A maximum-entropy tagger with features after MElt (Denis and Sagot 2009)."""

from functools import partial
from typing import Any

from chunkstudio.base.arrays import Ints
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.base.seeds import generator
from chunkstudio.models.linear.features import SPELLING_TEMPLATES
from chunkstudio.models.linear.sparse_solvers import solve_softmax
from chunkstudio.models.linear.tagger import GreedyTagger
from chunkstudio.models.linear.training import fit_linear
from chunkstudio.models.protocol import Training

TEMPLATES = (
    *SPELLING_TEMPLATES,
    *("lower:-2", "lower:-1", "lower:1", "lower:2"),
    *("suffix3:-1", "suffix3:1", "shape:-1 shape:0", "shape:0 shape:1"),
    *("class:1", "class:2"),
)


def fit_melt(training: Training, progress: Progress = SILENT) -> GreedyTagger:
    def solve(matrix: Any, labels: Ints) -> Any:
        from sklearn.linear_model import LogisticRegression

        epochs = min(max(5, 500_000 // len(labels)), 30)
        classifier = LogisticRegression(
            solver="saga", max_iter=epochs, fit_intercept=False, random_state=training.seed % 2**32
        )
        return classifier.fit(matrix, labels).coef_

    solve_sparse = partial(solve_softmax, random=generator("maxent", training.seed))
    return fit_linear(training, TEMPLATES, solve, solve_sparse, progress)
