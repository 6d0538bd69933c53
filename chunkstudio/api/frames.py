"""Results as pandas tables."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from chunkstudio.experiments.results import COLUMNS, Result

if TYPE_CHECKING:
    from pandas import DataFrame


def results_frame(rows: Iterable[Result]) -> "DataFrame":
    from pandas import DataFrame

    return DataFrame([row.record() for row in rows], columns=list(COLUMNS))
