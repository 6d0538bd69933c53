"""What a model from a file must satisfy, since compiled code checks no index.

Loading checks each field against its annotation, and then calls the `check` method of its class,
which says with these functions how the fields must fit together. Each raises ValueError.
"""

import typing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chunkstudio.base.arrays import Doubles, Floats, Integers, Ints, Longs, Mask
from chunkstudio.corpus.column import Column, Vocabulary

_DTYPES = {Ints: "int32", Longs: "int64", Floats: "float32", Doubles: "float64", Mask: "bool"}
# Tokens are numbered in 32 bits, so no more than this was counted, with sentence ends.
_MOST_COUNTED = 2**32
# Sums of such weights cannot overflow.
_LARGEST_WEIGHT = 1e30


def require(holds: object) -> None:
    if not holds:
        raise ValueError("The parts of the model do not fit together.")


def require_type(value: object, annotation: Any) -> None:
    if annotation in _DTYPES:
        require(isinstance(value, np.ndarray) and value.dtype == _DTYPES[annotation])
    elif typing.get_origin(annotation) is tuple:
        require(type(value) is tuple)
        for item in typing.cast("tuple[object, ...]", value):
            require_type(item, typing.get_args(annotation)[0])
    elif annotation is int:  # To Python, True is one too.
        require(type(value) is int)
    else:
        require(isinstance(value, annotation))
    if isinstance(value, Vocabulary):
        require(len(set(value)) == len(value))
    elif isinstance(value, Column):
        require_ids(value.ids, len(value.vocabulary))


def require_shape(array: NDArray[Any], *shape: int | None) -> None:
    """None stands for any length."""
    require(array.ndim == len(shape))
    require(all(wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=True)))


def require_within(array: NDArray[Any], least: float, most: float, *shape: int | None) -> None:
    """With no `shape`, the array is a list of any length. NaN is within no range."""
    require_shape(array, *(shape or (None,)))
    require(not array.size or least <= array.min() <= array.max() <= most)


def require_ids(array: Integers, count: int, *shape: int | None) -> None:
    require_within(array, 0, count - 1, *shape)


def require_counts(array: NDArray[Any], length: int) -> None:
    require_within(array, 1, _MOST_COUNTED, length)
    require(array.sum() <= _MOST_COUNTED)


def require_weights(array: NDArray[Any], *shape: int | None, signed: bool = True) -> None:
    require_within(array, -_LARGEST_WEIGHT if signed else 0, _LARGEST_WEIGHT, *shape)


def require_sorted(array: Integers) -> None:
    require_shape(array, None)
    require((array[:-1] <= array[1:]).all())


def require_starts(starts: Integers, entries: int) -> None:
    """Where each row of a sparse table starts, and then where the last one ends."""
    require_sorted(starts)
    require(len(starts) and starts[0] == 0 and starts[-1] == entries)
