"""A block of 32 neighbouring channels as one value, which lives in the CPU's vector registers.

    block = load(h, row, j)         h[row, j : j + 32]; for three axes, `row` is a pair
    store(h, row, j, block)         and add_to(h, row, j, block), for +=
    a + b, a - b, a * b, a / b      lane by lane; one of the two may be a number
    zeros(), sqrt(a), exp(a), larger(a, b), add_up(a), where_positive(test, a)

That is all a reader of the kernels needs. The rest of this file teaches it to numba, whose own
loops over a row this short spend longer getting ready than adding. LLVM turns a block into
whatever registers the CPU has.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

LANES = 32
VECTOR = ir.VectorType(ir.FloatType(), LANES)
INTEGERS = ir.VectorType(ir.IntType(32), LANES)
NOTHING = ir.Constant(VECTOR, None)
LOWEST_EXPONENT = -60.0  # further down, products would be denormal, which some CPUs are slow at
intrinsic: Any = extending.intrinsic  # its type hints miss that numba supplies `typing` itself


class BlockType(types.Type):
    def __init__(self) -> None:
        super().__init__("Block")


BLOCK = BlockType()
register_model(BlockType)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))


def address(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """Of array[row, j], from the first three arguments."""
    array = context.make_array(kinds[0])(context, builder, values[0])
    place = [(values[1], kinds[1])]
    if hasattr(kinds[1], "types"):
        place = list(zip(cgutils.unpack_tuple(builder, values[1]), kinds[1].types))
    index = [context.cast(builder, *each, types.intp) for each in (*place, (values[2], kinds[2]))]
    pointer = cgutils.get_item_pointer(context, builder, kinds[0], array, index)
    return builder.bitcast(pointer, VECTOR.as_pointer())


def call(builder: Any, name: str, result: Any, *values: Any, **flags: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f32")
    return builder.call(function, values, **flags)


@intrinsic
def load(typing: Any, array: Any, row: Any, j: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(address(context, builder, signature.args, values), align=4)

    return BLOCK(array, row, j), emit


@intrinsic
def store(typing: Any, array: Any, row: Any, j: Any, block: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[3], address(context, builder, signature.args, values), align=4)

    return types.void(array, row, j, BLOCK), emit


@intrinsic
def add_to(typing: Any, array: Any, row: Any, j: Any, block: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        place = address(context, builder, signature.args, values)
        builder.store(builder.fadd(builder.load(place, align=4), values[3]), place, align=4)

    return types.void(array, row, j, BLOCK), emit


@intrinsic
def zeros(typing: Any) -> Any:
    return BLOCK(), lambda *_: NOTHING


@intrinsic
def sqrt(typing: Any, block: Any) -> Any:
    return BLOCK(BLOCK), lambda _, builder, __, values: call(builder, "sqrt", VECTOR, *values)


@intrinsic
def add_up(typing: Any, block: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        start = ir.Constant(ir.FloatType(), -0.0)
        return call(builder, "vector.reduce.fadd", start.type, start, *values, fastmath=["reassoc"])

    return types.float32(BLOCK), emit


@intrinsic
def where_positive(typing: Any, test: Any, block: Any) -> Any:
    """The block, with 0 where the test is 0 or less. A NaN passes, as it does in torch's ReLU."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<=", values[0], NOTHING), NOTHING, values[1])

    return BLOCK(BLOCK, BLOCK), emit


@intrinsic
def larger(typing: Any, a: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", *values), values[1], values[0])

    return BLOCK(BLOCK, BLOCK), emit


@intrinsic
def exp(typing: Any, block: Any) -> Any:
    """Of numbers up to 0, as 2ⁿ eʳ with a small r. LLVM's own would take one lane at a time."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lowest = VECTOR(LOWEST_EXPONENT)
        x = builder.select(builder.fcmp_ordered("<", values[0], lowest), lowest, values[0])
        n = call(builder, "rint", VECTOR, builder.fmul(x, VECTOR(1 / math.log(2))))
        r = call(builder, "fmuladd", VECTOR, n, VECTOR(-math.log(2)), x)
        series = NOTHING
        for power in reversed(range(8)):
            series = call(builder, "fmuladd", VECTOR, series, r, VECTOR(1 / math.factorial(power)))
        # Adding 2²³ + 127 leaves n + 127 in the lowest bits, which is how a float holds 2ⁿ.
        bits = builder.bitcast(builder.fadd(n, VECTOR(2.0**23 + 127)), INTEGERS)
        return builder.fmul(series, builder.bitcast(builder.shl(bits, INTEGERS(23)), VECTOR))

    return BLOCK(BLOCK), emit


def as_block(context: Any, builder: Any, value: Any, kind: types.Type) -> Any:
    """A number goes into every lane."""
    if kind == BLOCK:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(NOTHING, number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, NOTHING, INTEGERS(None))


def define_operator(operation: Callable, instruction: str) -> None:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        blocks = (as_block(context, builder, *each) for each in zip(values, signature.args))
        return getattr(builder, instruction)(*blocks)

    type_callable(operation)(lambda _: lambda a, b: BLOCK if BLOCK in (a, b) else None)
    for pair in ((BLOCK, BLOCK), (BLOCK, types.Number), (types.Number, BLOCK)):
        lower_builtin(operation, *pair)(emit)


for name, code in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    define_operator(getattr(operator, name), code)
    define_operator(getattr(operator, f"i{name}"), code)
