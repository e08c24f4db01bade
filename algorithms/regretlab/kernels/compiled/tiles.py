"""Products of small single-precision matrices, summed in vector registers.

At these sizes BLAS spends as long on rearranging its operands as on the arithmetic, and numba's own loops
keep no sums in registers. A matrix is an offset into one flat array, with the distance between its rows.
"""

from collections.abc import Callable
from itertools import product
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 8  # rows are padded to a multiple of this, on every processor, so that a seed gives one noise
TILE_ROWS = 4
_INDEX = ir.IntType(32)
_intrinsic: Callable[[Callable[..., object]], Callable[..., None]] = intrinsic  # callers pass no context


def _tilings(context: Any) -> list[list[int]]:
    """The lengths of the vectors in a row of each kind of tile, widest first. Sums must fit the registers."""
    if "+avx512f" in context.codegen().magic_tuple()[2]:
        return [[16, 16, 16, 16], [16, 16, 16, 8], [16, 16, 8], [16, 8], [8]]
    return [[8, 8, 8], [8]]


class _Floats:
    """Writes the loads and stores of one array."""

    def __init__(self, context: Any, builder: Any, kind: Any, array: Any) -> None:
        self._builder, self._data = builder, context.make_array(kind)(context, builder, array).data

    def place(self, base: Any, count: Any, step: Any) -> Any:
        """base + count·step."""
        count = step.type(count) if isinstance(count, int) else count
        return self._builder.add(base, self._builder.mul(count, step))

    def _pointer(self, place: Any, offset: int, kind: Any) -> Any:
        cell = self._builder.gep(self._data, [self._builder.add(place, place.type(offset))])
        return self._builder.bitcast(cell, kind.as_pointer())

    def load(self, place: Any, offset: int, length: int) -> Any:
        return self._builder.load(
            self._pointer(place, offset, ir.VectorType(ir.FloatType(), length)), align=4
        )

    def store(self, vector: Any, place: Any, offset: int) -> None:
        self._builder.store(vector, self._pointer(place, offset, vector.type), align=4)

    def pick(self, first: Any, second: Any, lanes: list[int]) -> Any:
        return self._builder.shuffle_vector(first, second, ir.VectorType(_INDEX, len(lanes))(lanes))


def _write_tile(builder: Any, floats: _Floats, lengths: list[int], column: Any, arguments: Any) -> None:
    out, start, start_row, left, left_row, left_column, right, stride, first, last = arguments
    out, start, right = (builder.add(each, column) for each in (out, start, right))
    vectors = [(sum(lengths[:index]), length) for index, length in enumerate(lengths)]
    sums = {
        (row, vector): cgutils.alloca_once_value(
            builder, floats.load(floats.place(start, row, start_row), *vector)
        )
        for row, vector in product(range(TILE_ROWS), vectors)
    }
    with cgutils.for_range(builder, last, start=first) as loop:
        line, numbers = floats.place(right, loop.index, stride), floats.place(left, loop.index, left_column)
        factors = {vector: floats.load(line, *vector) for vector in vectors}
        for (row, vector), total in sums.items():
            number, kind = floats.load(floats.place(numbers, row, left_row), 0, 1), factors[vector].type
            fused = cgutils.get_or_insert_function(
                builder.module, ir.FunctionType(kind, [kind] * 3), f"llvm.fmuladd.v{kind.count}f32"
            )
            operands = [floats.pick(number, number, [0] * kind.count), factors[vector], builder.load(total)]
            builder.store(builder.call(fused, operands), total)
    for (row, (offset, _)), total in sums.items():
        floats.store(builder.load(total), floats.place(out, row, stride), offset)


@_intrinsic
def multiply(context, work, out, start, start_row, left, left_row, left_column, right, stride, first, last):  # type: ignore[no-untyped-def]
    """out[i, :] = start[i, :] + Σ left[i, k]·right[k, :], for `TILE_ROWS` rows i and first ≤ k < last.

    The rows of `out` and `right` have the length `stride`, a multiple of `LANES`. Nothing is checked.
    """

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        floats, stride = _Floats(context, builder, signature.args[0], arguments[0]), arguments[8]
        done = stride.type(0)
        for lengths in _tilings(context):
            width = stride.type(sum(lengths))
            count = builder.udiv(builder.sub(stride, done), width)
            with cgutils.for_range(builder, count) as loop:
                _write_tile(builder, floats, lengths, floats.place(done, loop.index, width), arguments[1:])
            done = floats.place(done, count, width)

    return types.void(work, *[types.intp] * 10), write


@_intrinsic
def transpose_square(context, work, out, out_stride, source, stride, count):  # type: ignore[no-untyped-def]
    """out[i, j] = source[j, i], for i and j below `LANES`, but 0 from j = `count`. Nothing is checked."""

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        floats, half = _Floats(context, builder, signature.args[0], arguments[0]), LANES // 2
        out, out_stride, source, stride, count = arguments[1:]
        rows = [floats.load(floats.place(source, row, stride), 0, LANES) for row in range(LANES)]
        rows = [
            builder.select(builder.icmp_signed(">", count, count.type(row)), vector, vector.type(None))
            for row, vector in enumerate(rows)
        ]
        zips = [[at + side for at in range(low, low + half) for side in (0, LANES)] for low in (0, half)]
        for _ in range(half.bit_length()):  # each riffle turns the bits of (row, column) by one
            rows = [floats.pick(rows[at], rows[at + half], lanes) for at in range(half) for lanes in zips]
        for row, vector in enumerate(rows):
            floats.store(vector, floats.place(out, row, out_stride), 0)

    return types.void(work, *[types.intp] * 5), write
