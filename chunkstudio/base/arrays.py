"""Names for the array types that pass between modules, and a few ways to build them."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Codes = NDArray[np.uint8]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Integers = NDArray[np.integer]
Halves = NDArray[np.float16]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Mask = NDArray[np.bool_]


def run_members(starts: Integers, lengths: Integers) -> Longs:
    """The numbers in runs of these starts and lengths, one run after another."""
    shifts = starts - (np.cumsum(lengths) - lengths)
    return np.arange(int(lengths.sum())) + np.repeat(shifts.astype(np.int64), lengths)


def pair_counts(rows: Integers, columns: Integers, shape: tuple[int, int]) -> Longs:
    """A table of how often each pair of a row and a column is given."""
    height, width = shape
    return np.bincount(rows * np.int64(width) + columns, minlength=height * width).reshape(shape)


def incidence(
    rows: Integers, columns: Integers, shape: tuple[int, int], precision: type[Any] = np.float32
) -> "csr_array[Any]":
    """As `pair_counts`, in a sparse table."""
    from scipy.sparse import csr_array

    return csr_array((np.ones(len(rows), dtype=precision), (rows, columns)), shape=shape)
