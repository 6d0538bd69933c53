"""The inner loop of training, written with SIMD vectors of eight single-precision numbers.

Left to itself the compiler does not vectorise rows as short as 22 labels. Importing this file
imports numba, so import it where it is needed.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types

from chunkstudio.base.arrays import Floats, Ints
from chunkstudio.base.jit import kernel

LANES = 8
SLOTS = 7
_PREFETCH_TOKENS = 6

_MACHINE_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic


class _VectorType(types.Type):  # type: ignore[misc]
    pass


_VECTOR = _VectorType("Vector")
extending.register_model(_VectorType)(
    lambda manager, kind: extending.models.PrimitiveModel(manager, kind, _MACHINE_VECTOR)
)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    return builder.bitcast(builder.gep(array.data, [values[1]]), _MACHINE_VECTOR.as_pointer())


@_intrinsic
def _load(_: Any, array: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values)
        return builder.load(address, typ=_MACHINE_VECTOR, align=4)

    return _VECTOR(array, start), generate


@_intrinsic
def _store(_: Any, array: Any, start: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return types.void(array, start, vector), generate


@_intrinsic
def _times(_: Any, left: Any, right: Any) -> Any:
    return _VECTOR(left, right), lambda _c, builder, _s, values: builder.fmul(*values)


@_intrinsic
def _plus(_: Any, left: Any, right: Any) -> Any:
    return _VECTOR(left, right), lambda _c, builder, _s, values: builder.fadd(*values)


@_intrinsic
def _zeros(_: Any) -> Any:
    return _VECTOR(), lambda *_: _MACHINE_VECTOR([0.0] * LANES)


@_intrinsic
def _inverse_sum(_: Any, vector: Any) -> Any:
    """One over the sum of the lanes, in every lane."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        total = values[0]
        for step in (4, 2, 1):
            partners = ir.VectorType(ir.IntType(32), LANES)([lane ^ step for lane in range(LANES)])
            total = builder.fadd(total, builder.shuffle_vector(total, total, partners))
        return builder.fdiv(_MACHINE_VECTOR([1.0] * LANES), total)

    return _VECTOR(vector), generate


@_intrinsic
def _prefetch(_: Any, array: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        address = builder.bitcast(_address(context, builder, signature, values), pointer)
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        prefetch = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        builder.call(prefetch, [address, number(0), number(3), number(1)])  # Read, keep, data.

    return types.void(array, start), generate


@kernel
def add_expectations(rows: Ints, factors: Floats, expected: Floats, width: int) -> None:
    """Add each token's P(label | context) to the row of `expected` of each of its bundles.

    `rows` is [token, SLOTS]. `factors` and `expected` are flat tables with rows of `width`, a
    multiple of LANES. P is the product of the token's rows of `factors`, normalised.
    """
    products = np.empty(width, dtype=np.float32)
    for token in range(len(rows)):
        ahead = min(token + _PREFETCH_TOKENS, len(rows) - 1)
        for slot in range(SLOTS):
            for lane in (0, width - 1):
                _prefetch(factors, rows[ahead, slot] * width + lane)
                _prefetch(expected, rows[ahead, slot] * width + lane)
        row = rows[token]
        # A tuple stays in registers, where the array would be read again after each store.
        starts = (
            row[0] * width, row[1] * width, row[2] * width, row[3] * width,
            row[4] * width, row[5] * width, row[6] * width,
        )  # fmt: skip
        total = _zeros()
        for lane in range(0, width, LANES):
            product = _load(factors, starts[0] + lane)
            for slot in range(1, SLOTS):
                product = _times(product, _load(factors, starts[slot] + lane))
            _store(products, lane, product)
            total = _plus(total, product)
        scale = _inverse_sum(total)
        for lane in range(0, width, LANES):
            probability = _times(_load(products, lane), scale)
            for slot in range(SLOTS):
                cell = starts[slot] + lane
                _store(expected, cell, _plus(_load(expected, cell), probability))
