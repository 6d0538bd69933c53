"""`svm`: a support vector tagger with features after SVMTool (Giménez and Màrquez 2004)."""

import threading
from dataclasses import dataclass
from functools import partial
from typing import Any

from chunkstudio.base.arrays import Ints
from chunkstudio.base.progress import Progress
from chunkstudio.base.seeds import generator
from chunkstudio.base.settings import Settings, setting
from chunkstudio.models.linear.features import SPELLING_TEMPLATES
from chunkstudio.models.linear.sparse_solvers import solve_svm
from chunkstudio.models.linear.tagger import MARGIN_TEMPLATE, GreedyTagger
from chunkstudio.models.linear.training import fit_linear
from chunkstudio.models.protocol import ModelKind, Training

TEMPLATES = (
    *SPELLING_TEMPLATES,
    *("lower:-2", "lower:-1", "lower:1", "lower:2"),
    *("lower:-1 lower:0", "lower:0 lower:1", "lower:-2 lower:-1", "lower:-1 lower:1"),
    *("class:0", "class:1", "class:2", MARGIN_TEMPLATE, "class:1 class:2", "lower:0 class:1"),
    *("shape:-1 shape:0", "shape:1"),
)

# liblinear has one random generator for the whole process: two fits at once would not repeat.
_one_at_a_time = threading.Lock()


@dataclass(frozen=True)
class SvmSettings(Settings):
    cost: float = setting(
        0.1, "The price of a margin error, C. Lower is smoother.", minimum=0.001, maximum=10
    )


def fit_svm(training: Training, settings: SvmSettings, progress: Progress) -> GreedyTagger:
    def solve(matrix: Any, labels: Ints) -> Any:
        from sklearn.svm import LinearSVC

        classifier = LinearSVC(
            multi_class="crammer_singer",
            C=settings.cost,
            tol=0.3,
            fit_intercept=False,
            random_state=training.seed % 2**32,
        )
        with _one_at_a_time:
            progress.check()
            return classifier.fit(matrix, labels).coef_

    solve_sparse = partial(solve_svm, random=generator("svm", training.seed), cost=settings.cost)
    return fit_linear(training, TEMPLATES, solve, solve_sparse, progress)


SVM = ModelKind("svm", "A linear support vector machine, after SVMTool.", SvmSettings, fit_svm)
