"""An iteration of scaling, written with SIMD vectors of 24 labels.

Left to itself the compiler does not vectorise such short rows. Sums are in single precision, so
the order of additions is part of the result, and it is the same however wide the processor's own
vectors are. Importing this file imports numba, so import it where it is needed.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numpy.typing import NDArray

from chunkstudio.base.arrays import Doubles, Floats, Integers
from chunkstudio.base.jit import kernel
from chunkstudio.models.maxent.table import (
    BLOCK_CELLS,
    GROUP,
    LANES,
    LINE_CELLS,
    SUM_CELLS,
    Compounds,
    FeatureCells,
    ScalingTable,
)

_USUAL_SLOTS = 6
_TOKENS_AHEAD = 10
# Within this reach of 1, the series and C's `powf` together err by less than the margin.
_SERIES_TERMS, _SERIES_REACH, _SERIES_MARGIN = 13, 0.2, 3e-10
# A vector is held in parts, since the compiler may break up one whose length is no power of 2.
_PARTS = (LINE_CELLS, LANES - LINE_CELLS)
_LINE_STARTS = range(0, BLOCK_CELLS, LINE_CELLS)
_FACTOR_STARTS = (0, LINE_CELLS)
_SUM_STARTS = tuple(SUM_CELLS[lane] for lane in _FACTOR_STARTS)

_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, number: Any, parts: tuple[int, ...] = _PARTS) -> None:
        super().__init__(f"Vector({number}, {parts})")
        machine_number = ir.FloatType() if number == types.float32 else ir.DoubleType()
        self.parts = [ir.VectorType(machine_number, lanes) for lanes in parts]


extending.register_model(_Vector)(
    lambda manager, kind: extending.models.PrimitiveModel(
        manager, kind, ir.LiteralStructType(kind.parts)
    )
)
_SINGLES, _DOUBLES = _Vector(types.float32), _Vector(types.float64)
_TOTALS = _Vector(types.float32, (GROUP,))


def _split(builder: Any, vector: Any) -> list[Any]:
    return [builder.extract_value(vector, place) for place in range(len(vector.type))]


def _joined(builder: Any, parts: Sequence[Any]) -> Any:
    vector = ir.LiteralStructType([part.type for part in parts])(ir.Undefined)
    for place, part in enumerate(parts):
        vector = builder.insert_value(vector, part, place)
    return vector


def _partwise(result: _Vector, make_part: Callable[..., Any]) -> Callable[..., Any]:
    """Generates `make_part(builder, its type, the arguments' parts)` for each part of a result."""

    def generate(_context: Any, builder: Any, _signature: Any, vectors: Any) -> Any:
        operands = zip(result.parts, *(_split(builder, each) for each in vectors), strict=True)
        return _joined(builder, [make_part(builder, *each) for each in operands])

    return generate


def _picked(builder: Any, part: Any, lanes: Sequence[int]) -> Any:
    numbers = ir.VectorType(ir.IntType(32), len(lanes))(list(lanes))
    return builder.shuffle_vector(part, part, numbers)


def _addresses(
    context: Any, builder: Any, signature: Any, values: Any, starts: Sequence[int]
) -> list[Any]:
    """For the arguments `array, index`, the addresses of the cells that lie so far on."""
    array = context.make_array(signature.args[0])(context, builder, values[0])
    index = context.cast(builder, values[1], signature.args[1], types.intp)
    return [builder.gep(builder.gep(array.data, [index]), [index.type(each)]) for each in starts]


def _accessors(starts: Sequence[int]) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """`load(array, index)` and `store(array, index, vector)`, for parts that start so far on."""

    def pointers(context: Any, builder: Any, signature: Any, values: Any) -> Iterator[Any]:
        addresses = _addresses(context, builder, signature, values, starts)
        for address, part in zip(addresses, _Vector(signature.args[0].dtype).parts, strict=True):
            yield builder.bitcast(address, part.as_pointer())

    def load(_: Any, array: Any, index: Any) -> Any:
        vector = _Vector(array.dtype)

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            places = zip(pointers(context, builder, signature, values), vector.parts, strict=True)
            return _joined(builder, [builder.load(at, typ=part, align=4) for at, part in places])

        return vector(array, index), generate

    def store(_: Any, array: Any, index: Any, _vector: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
            places = pointers(context, builder, signature, values)
            for at, part in zip(places, _split(builder, values[2]), strict=True):
                builder.store(part, at, align=4)

        return types.void(array, index, _Vector(array.dtype)), generate

    return _intrinsic(load), _intrinsic(store)


_load, _store = _accessors(_FACTOR_STARTS)
_load_sums, _store_sums = _accessors(_SUM_STARTS)


@_intrinsic
def _prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask for the block that starts at this index, and do not wait for it."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        byte_pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte_pointer, flag, flag, flag])
        prefetch = builder.module.declare_intrinsic("llvm.prefetch", [byte_pointer], kind)
        for line in _addresses(context, builder, signature, values, _LINE_STARTS):
            # To read, to keep, and data.
            builder.call(prefetch, [builder.bitcast(line, byte_pointer), *map(flag, (0, 3, 1))])

    return types.void(array, index), generate


@_intrinsic
def _times(_: Any, left: Any, _right: Any) -> Any:
    return left(left, left), _partwise(left, lambda builder, _, *parts: builder.fmul(*parts))


@_intrinsic
def _plus(_: Any, left: Any, _right: Any) -> Any:
    return left(left, left), _partwise(left, lambda builder, _, *parts: builder.fadd(*parts))


@_intrinsic
def _doubled(_: Any, _vector: Any) -> Any:
    return _DOUBLES(_SINGLES), _partwise(_DOUBLES, lambda b, kind, part: b.fpext(part, kind))


@_intrinsic
def _rounded(_: Any, _vector: Any) -> Any:
    return _SINGLES(_DOUBLES), _partwise(_SINGLES, lambda b, kind, part: b.fptrunc(part, kind))


@_intrinsic
def _zeros(_: Any) -> Any:
    return _SINGLES(), _partwise(_SINGLES, lambda _, kind: kind([0.0] * kind.count))


@_intrinsic
def _no_totals(_: Any) -> Any:
    # Adding to -0 changes no number, so the compiler drops that addition.
    return _TOTALS(), _partwise(_TOTALS, lambda _, kind: kind([-0.0] * kind.count))


@_intrinsic
def _totalled(_: Any, _totals: Any, _vector: Any) -> Any:
    """The totals plus each group of the vector's lanes in turn."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        (total,) = _split(builder, values[0])
        for part in _split(builder, values[1]):
            for start in range(0, part.type.count, GROUP):
                total = builder.fadd(total, _picked(builder, part, range(start, start + GROUP)))
        return _joined(builder, [total])

    return _TOTALS(_TOTALS, _SINGLES), generate


@_intrinsic
def _inverse_sum(_: Any, _totals: Any) -> Any:
    """One over the sum of the totals, in every lane."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        (total,) = _split(builder, values[0])
        for step in (4, 2, 1):
            partners = [lane ^ step for lane in range(GROUP)]
            total = builder.fadd(total, _picked(builder, total, partners))
        inverse = builder.fdiv(total.type([1.0] * GROUP), total)
        return _joined(builder, [_picked(builder, inverse, [0] * lanes) for lanes in _PARTS])

    return _SINGLES(_TOTALS), generate


@kernel
def run_batches(
    table: ScalingTable,
    weights: Doubles,
    observed: Doubles,
    expected: Doubles,
    first: int,
    stop: int,
) -> None:
    """Go through some batches of tokens, which are numbered on from one iteration to the next.

    `expected` holds the features' expected counts so far in the iteration.
    """
    cells, compounds, blocks = table.cells, table.compounds, table.blocks
    products = np.empty(blocks * LANES, dtype=np.float32)
    for number in range(first, stop):
        batch = number % (len(table.batch_starts) - 1)
        if batch == 0:
            _scatter(weights, table.member_cells, compounds.weights)
            _multiply_out(compounds, blocks, cells)
            _scatter(weights, table.own_factors, cells)
        tokens = table.tokens[table.batch_starts[batch] : table.batch_starts[batch + 1]]
        # A constant lets the compiler drop the loops over blocks, and keep products in registers.
        if blocks == 1:
            _add_probabilities(tokens, cells, 1, products)
        else:
            _add_probabilities(tokens, cells, blocks, products)
        _collect(cells, table.own_sums, expected)
        _spread_sums(cells, blocks, compounds)
        if batch == len(table.batch_starts) - 2:
            _collect(compounds.sums, table.member_cells, expected)
            _rescale(weights, observed, expected, table.most_active, len(table.tokens))


@kernel(inline="always")
def _add_probabilities(tokens: Integers, cells: Floats, blocks: int, products: Floats) -> None:
    """Add each token's P(label | context), the product of its rows normalised, to their sums."""
    for token in range(len(tokens)):
        for slot in range(_USUAL_SLOTS):
            _prefetch(cells, tokens[min(token + _TOKENS_AHEAD, len(tokens) - 1), slot])
        # A tuple stays in registers, where the array would be read again after each store.
        rows = (
            tokens[token, 0], tokens[token, 1], tokens[token, 2],
            tokens[token, 3], tokens[token, 4], tokens[token, 5],
        )  # fmt: skip
        # Few tokens fill every slot, so a branch is cheaper than an empty row.
        last = tokens[token, _USUAL_SLOTS]
        totals = _no_totals()
        for block in range(blocks):
            product = _load(cells, rows[0] + block * BLOCK_CELLS)
            for slot in range(1, _USUAL_SLOTS):
                product = _times(product, _load(cells, rows[slot] + block * BLOCK_CELLS))
            if last:
                product = _times(product, _load(cells, last + block * BLOCK_CELLS))
            _store(products, block * LANES, product)
            totals = _totalled(totals, product)
        scale = _inverse_sum(totals)
        for block in range(blocks):
            probability = _times(_load(products, block * LANES), scale)
            for slot in range(_USUAL_SLOTS):
                start = rows[slot] + block * BLOCK_CELLS
                _store_sums(cells, start, _plus(_load_sums(cells, start), probability))
            if last:
                start = last + block * BLOCK_CELLS
                _store_sums(cells, start, _plus(_load_sums(cells, start), probability))


@kernel
def _scatter(weights: Doubles, places: FeatureCells, out: NDArray[Any]) -> None:
    features, cells = places
    for entry in range(len(cells)):
        out[cells[entry]] = weights[features[entry]]


@kernel
def _collect(sums: NDArray[Any], places: FeatureCells, expected: Doubles) -> None:
    """Move the sums to their features. Cells that have none are never read, so never cleared."""
    features, cells = places
    for entry in range(len(cells)):
        expected[features[entry]] += sums[cells[entry]]
        sums[cells[entry]] = 0


@kernel
def _multiply_out(compounds: Compounds, blocks: int, cells: Floats) -> None:
    """Set the factors of the compound bundles to the products of their members' weights."""
    first_row, kinds, starts, members, weights, _ = compounds
    products = np.empty((len(starts) - 1) * blocks * LANES, dtype=np.float32)
    for kind in range(len(starts) - 1):
        for block in range(blocks):
            product = _rounded(_load(weights, (members[starts[kind]] * blocks + block) * LANES))
            for place in range(starts[kind] + 1, starts[kind + 1]):
                factor = _load(weights, (members[place] * blocks + block) * LANES)
                product = _rounded(_times(_doubled(product), factor))
            _store(products, (kind * blocks + block) * LANES, product)
    for bundle in range(len(kinds)):
        for block in range(blocks):
            product = _load(products, (kinds[bundle] * blocks + block) * LANES)
            _store(cells, ((first_row + bundle) * blocks + block) * BLOCK_CELLS, product)


@kernel
def _spread_sums(cells: Floats, blocks: int, compounds: Compounds) -> None:
    """Move the sums of the compound bundles to each of their members."""
    first_row, kinds, starts, members, _, sums = compounds
    for bundle in range(len(kinds)):
        kind = kinds[bundle]
        for block in range(blocks):
            start = ((first_row + bundle) * blocks + block) * BLOCK_CELLS
            own = _doubled(_load_sums(cells, start))
            _store_sums(cells, start, _zeros())
            for place in range(starts[kind], starts[kind + 1]):
                start = (members[place] * blocks + block) * LANES
                _store(sums, start, _plus(_load(sums, start), own))


@kernel(error_model="numpy")  # A test of each divisor would stop the compiler from vectorising.
def _rescale(
    weights: Doubles, observed: Doubles, expected: Doubles, most_active: int, token_count: int
) -> None:
    """Take one step, and clear `expected` for the next.

    Dividing every weight by the correction's step equals giving the correction a weight of its
    own, since a factor common to all labels cancels.
    """
    observed_total = expected_total = 0.0
    for feature in range(len(weights)):
        observed_total += observed[feature]
        expected_total += expected[feature]
    capacity = most_active * token_count
    correction = (capacity - observed_total) / (capacity - expected_total)
    steps = np.empty(len(weights), dtype=np.float32)
    for feature in range(len(weights)):
        steps[feature] = observed[feature] / expected[feature] / correction
        expected[feature] = 0
    _raise(steps, np.float32(1 / most_active))
    for feature in range(len(weights)):
        weights[feature] *= steps[feature]


@kernel(error_model="numpy")
def _raise(bases: Floats, power: np.float32) -> None:
    """`bases **= power`, for a power of at most 1. Most bases are near 1.

    There the binomial series, which is vectorised, tells how the result must round.
    """
    terms = np.ones(_SERIES_TERMS)
    for term in range(1, _SERIES_TERMS):
        terms[term] = terms[term - 1] * (np.float64(power) - term + 1) / term
    found = np.empty_like(bases)
    for place in range(len(bases)):
        excess, total = np.float64(bases[place]) - 1, 0.0
        for term in range(_SERIES_TERMS):
            total = total * excess + terms[_SERIES_TERMS - 1 - term]
        low, high = np.float32(total - _SERIES_MARGIN), np.float32(total + _SERIES_MARGIN)
        found[place] = low if (low == high) & (abs(excess) < _SERIES_REACH) else np.float32(0)
    for place in range(len(bases)):
        bases[place] = found[place] if found[place] else bases[place] ** power
