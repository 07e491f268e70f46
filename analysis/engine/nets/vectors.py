"""Three vector instructions for kernels, written as portable LLVM code.

Numba vectorises a loop over a row, but then stores and reloads the sums for every row. These keep
them in registers. All take contiguous arrays, and check no bounds.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from blotbook.analysis.engine.compiling import Array

FLAGS = 64
"""How many elements `positive` and `differing` look at."""
ROW_STEP = 8
"""The length of a row for `add_rows` is a multiple of this."""

# Sums are worked on in blocks of these sizes. The largest fills half of Arm's vector registers.
_BLOCKS = (64, 32, 16, ROW_STEP)
_INDEX = ir.IntType(64)


class _Writer:
    """Writes the code of one call. An array among the `arguments` is a pointer to its data."""

    def __init__(self, context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        self.builder = builder
        self.arguments = [
            context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.Array)
            else context.cast(builder, value, kind, types.int64)
            for kind, value in zip(signature.args, arguments, strict=True)
        ]
        self.elements = [
            context.get_data_type(kind.dtype) if isinstance(kind, types.Array) else None
            for kind in signature.args
        ]

    def place(self, array: int, at: Any, lanes: int) -> Any:
        pointer = self.builder.gep(self.arguments[array], [at])
        vector = ir.VectorType(self.elements[array], lanes)
        return self.builder.bitcast(pointer, vector.as_pointer())

    def load(self, array: int, at: Any, lanes: int) -> Any:
        return self.builder.load(self.place(array, at, lanes), align=1)

    def element(self, array: int, at: Any) -> Any:
        return self.builder.load(self.builder.gep(self.arguments[array], [at]), align=1)

    def repeated(self, value: Any, lanes: int) -> Any:
        empty = ir.VectorType(value.type, lanes)(ir.Undefined)
        first = self.builder.insert_element(empty, value, _INDEX(0))
        return self.builder.shuffle_vector(first, empty, ir.VectorType(ir.IntType(32), lanes)(None))


def _positive(typing: Any, values: Any, at: Any) -> Any:
    def write(*call: Any) -> Any:
        code = _Writer(*call)
        vector, builder = code.load(0, code.arguments[1], FLAGS), code.builder
        return builder.bitcast(builder.icmp_signed(">", vector, vector.type(None)), _INDEX)

    return types.int64(values, at), write


def _differing(typing: Any, first: Any, second: Any, at: Any) -> Any:
    def write(*call: Any) -> Any:
        code = _Writer(*call)
        vectors = (code.load(array, code.arguments[2], FLAGS) for array in (0, 1))
        return code.builder.bitcast(code.builder.icmp_signed("!=", *vectors), _INDEX)

    return types.int64(first, second, at), write


def _add_block(code: _Writer, at: Any, lanes: int) -> None:
    builder, (*_, width, _, _, count) = code.builder, code.arguments
    sums = cgutils.alloca_once_value(builder, start := code.load(0, at, lanes))
    with cgutils.for_range(builder, count) as loop:
        row = builder.mul(builder.zext(code.element(3, loop.index), _INDEX), width)
        weights = code.load(1, builder.add(row, at), lanes)
        factor = code.repeated(code.element(4, loop.index), lanes)
        # This is compiled to one widening multiply-add, where the processor has one.
        product = builder.mul(builder.sext(factor, start.type), builder.sext(weights, start.type))
        builder.store(builder.add(builder.load(sums), product), sums)
    builder.store(builder.load(sums), code.place(0, at, lanes), align=1)


def _add_rows(
    typing: Any, sums: Any, table: Any, width: Any, rows: Any, factors: Any, count: Any
) -> Any:
    def write(*call: Any) -> None:
        code, start = _Writer(*call), _INDEX(0)
        for lanes in _BLOCKS:
            end = code.builder.and_(code.arguments[2], _INDEX(-lanes))
            with cgutils.for_range_slice(code.builder, start, end, _INDEX(lanes)) as (at, _):
                _add_block(code, at, lanes)
            start = end

    return types.void(sums, table, width, rows, factors, count), write


positive = cast(Callable[[Array, int], int], intrinsic(_positive))
"""`positive(values, at)` has bit n set where `values[at + n]` is above zero."""

differing = cast(Callable[[Array, Array, int], int], intrinsic(_differing))
"""`differing(first, second, at)` has bit n set where the two differ at `at + n`."""

add_rows = cast(Callable[[Array, Array, int, Array, Array, int], None], intrinsic(_add_rows))
"""`add_rows(sums, table, width, rows, factors, count)` adds `count` rows of a flat table to the
sums, each times its factor. The sums are int32, and the table and the factors int16."""
