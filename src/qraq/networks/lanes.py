"""Vectors of floats held in registers, for the networks' kernels, and a matrix product built on them.

The networks multiply small matrices between other small steps. A call to BLAS for each costs as much as
its arithmetic, and numba's own vectoriser keeps no sums in registers. LLVM fits these to any processor.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model
from numpy.typing import NDArray

from qraq.compiled import kernel, standalone_kernel

LANES = 16
WIDEST = 64  # every product's columns are a multiple of this
# Four rows of a product's sums must fit in the registers.
_TILE = WIDEST if binding.get_host_cpu_features().get("avx512f") else LANES
_FLOAT, _INDEX = ir.FloatType(), ir.IntType(32)


class _Vector(types.Type):
    def __init__(self, size: int) -> None:
        super().__init__(f"float32x{size}")
        self.size = size


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(_FLOAT, vector.size))


def _address(context: Any, builder: Any, signature: Any, arguments: Any, vector: _Vector) -> Any:
    """Of the element that the first three arguments name: a matrix, a row and a column."""
    matrix = context.make_array(signature.args[0])(context, builder, arguments[0])
    place = [context.cast(builder, arguments[at], signature.args[at], types.intp) for at in (1, 2)]
    pointer = cgutils.get_item_pointer(context, builder, signature.args[0], matrix, place)
    return builder.bitcast(pointer, context.get_value_type(vector).as_pointer())


def _holds_rows(matrix: Any) -> bool:
    return bool(matrix.dtype == types.float32 and matrix.ndim == 2 and matrix.layout == "C")


def _loader(vector: _Vector) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments, vector)
        return builder.load(address, align=4, typ=context.get_value_type(vector))

    def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
        return (vector(matrix, row, column), generate) if _holds_rows(matrix) else None

    return intrinsic(load)


def _store(_: Any, matrix: Any, row: Any, column: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[3], _address(context, builder, signature, arguments, vector), align=4)

    return (types.none(matrix, row, column, vector), generate) if _holds_rows(matrix) else None


def _lane_by_lane(emit: Callable[..., Any], *operands: Any) -> Any:
    """Type an operation on vectors. A number among its operands stands in every lane."""
    vector = next(operand for operand in operands if isinstance(operand, _Vector))

    def spread(context: Any, builder: Any, value: Any, kind: Any) -> Any:
        if kind == vector:
            return value
        empty = context.get_value_type(vector)(None)
        first = builder.insert_element(empty, context.cast(builder, value, kind, types.float32), _INDEX(0))
        return builder.shuffle_vector(first, empty, ir.VectorType(_INDEX, vector.size)(None))

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return emit(
            builder, *(spread(context, builder, *pair) for pair in zip(arguments, operands, strict=True))
        )

    return vector(*operands), generate


def _define(operation: Callable[..., Any], instruction: str) -> None:
    def emit(builder: Any, left: Any, right: Any) -> Any:
        return getattr(builder, instruction)(left, right, flags=["contract"])  # lets a * b + c be one step

    apply: Any = intrinsic(lambda _, left, right: _lane_by_lane(emit, left, right))

    def on_vectors(left: Any, right: Any) -> Any:
        return apply(left, right)

    def choose(left: Any, right: Any) -> Any:
        return on_vectors if isinstance(left, _Vector) or isinstance(right, _Vector) else None

    overload(operation, jit_options={"forceinline": True})(choose)


def _if_below(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    def emit(builder: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", left, right), then, otherwise)

    return _lane_by_lane(emit, left, right, then, otherwise)


def _total(_: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(_FLOAT, [_FLOAT, arguments[0].type])
        name = f"llvm.vector.reduce.fadd.v{vector.size}f32"
        add_up = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.call(add_up, [_FLOAT(0), arguments[0]], fastmath=["reassoc"])

    return types.float32(vector), generate


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
_load_tile = _loader(_Vector(_TILE))
load = _loader(_Vector(LANES))  # load(matrix, row, column): the LANES floats that start there
load_wide = _loader(_Vector(WIDEST))
store: Any = intrinsic(_store)  # store(matrix, row, column, vector)
if_below: Any = intrinsic(_if_below)  # if_below(a, b, x, y): x in the lanes where a < b, and y in the rest
total: Any = intrinsic(_total)  # total(vector): the sum of its lanes


@kernel
def clip(values: Any, limit: float) -> Any:
    return if_below(values, -limit, -limit, if_below(limit, values, limit, values))


@kernel
def exp_fraction(values: Any) -> tuple[Any, Any]:
    """``exp(x)`` as ``up / down``, with ``x`` clipped to 20, from a Padé approximant of ``exp(x / 16)``."""
    small = clip(values, 20.0) * (1 / 16)
    square = small * small
    even, odd = 1 + square * (1 / 10), small * (1 / 2 + square * (1 / 120))
    up, down = even + odd, even - odd
    for _ in range(4):
        up, down = up * up, down * down
    return up, down


@standalone_kernel
def add_product(out: NDArray, left: NDArray, right: NDArray) -> None:
    """``out += left @ right``. A row's sum does not depend on its place, so equal stories score equally."""
    whole = len(out) - len(out) % 4
    for column in range(0, out.shape[1], _TILE):
        for row in range(0, whole, 4):
            first, second = _load_tile(out, row, column), _load_tile(out, row + 1, column)
            third, fourth = _load_tile(out, row + 2, column), _load_tile(out, row + 3, column)
            for inner in range(len(right)):
                weights = _load_tile(right, inner, column)
                first = first + left[row, inner] * weights
                second = second + left[row + 1, inner] * weights
                third = third + left[row + 2, inner] * weights
                fourth = fourth + left[row + 3, inner] * weights
            store(out, row, column, first)
            store(out, row + 1, column, second)
            store(out, row + 2, column, third)
            store(out, row + 3, column, fourth)
        for row in range(whole, len(out)):
            first = _load_tile(out, row, column)
            for inner in range(len(right)):
                first = first + left[row, inner] * _load_tile(right, inner, column)
            store(out, row, column, first)
