"""A row of `WIDTH` floats as one value inside a kernel.

Numba keeps a small accumulator array in memory. As an LLVM vector it stays in SIMD registers, on any
processor. The arrays given to these functions must be C-contiguous, `WIDTH` wide.

An array of `HALF` holds the first 16 bits of each float32 (bfloat16), so that a row is one cache line. Its
numbers are good to about 1 part in 500, and only `load` and `save` know their order.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.extending import models, register_model

from .jit import bare_kernel
from .lanes import LEAP

WIDTH = 32
CACHE_LINE = 64
HALF = np.dtype(np.uint16)

intrinsic: Any = extending.intrinsic  # callers leave out the first argument, which Numba supplies


class Lanes(types.Type):
    def __init__(self, dtype: types.Float) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(manager.lookup(lanes.dtype).get_value_type(), WIDTH))


def repeated(builder: Any, value: Any, vector: Any) -> Any:
    """A vector of that type with the value in every lane."""
    lane = ir.IntType(32)
    first = builder.insert_element(ir.Constant(vector, None), value, lane(0))
    return builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(lane, vector.count), None))


def _lanes_of(array: Any) -> Lanes:
    return Lanes(array.dtype if _is_whole(array) else types.float32)


def _is_whole(array: Any) -> bool:
    return bool(array.dtype != types.uint16)


def _whole_numbers(numbers: Iterable[int]) -> Any:
    listed = list(numbers)
    return ir.Constant(ir.VectorType(ir.IntType(32), len(listed)), listed)


# Lanes i and i + 16 of a row of `HALF` share 32 bits, so that a mask and a shift unpack them all.
_PAIRS = WIDTH // 2
_HIGH, _SHIFT, _ROUNDING = (_whole_numbers([number] * _PAIRS) for number in (-1 << 16, 16, 1 << 15))


def _row_type(context: Any, array: Any) -> Any:
    return context.get_value_type(Lanes(array.dtype)) if _is_whole(array) else _HIGH.type


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """A pointer to row `arguments[1]` of the array `arguments[0]`."""
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    row = context.cast(builder, arguments[1], signature.args[1], types.intp)
    vector = _row_type(context, signature.args[0])
    return builder.gep(builder.bitcast(array.data, vector.as_pointer()), [row], source_etype=vector)


@intrinsic
def zeros(_: Any, like: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return ir.Constant(context.get_value_type(signature.return_type), None)

    return _lanes_of(like)(like), generate


@intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        held = builder.load(address, align=4, typ=_row_type(context, array))
        if _is_whole(array):
            return held
        high, low = builder.and_(held, _HIGH), builder.shl(held, _SHIFT)
        bits = builder.shuffle_vector(high, low, _whole_numbers(range(WIDTH)))
        return builder.bitcast(bits, context.get_value_type(signature.return_type))

    return _lanes_of(array)(array, row), generate


def _halved(builder: Any, lanes: Any) -> Any:
    """Float32 lanes, rounded to a row of `HALF`."""
    bits = builder.bitcast(lanes, ir.VectorType(ir.IntType(32), WIDTH))
    high, low = (
        builder.add(builder.shuffle_vector(bits, bits, _whole_numbers(part)), _ROUNDING)
        for part in (range(_PAIRS), range(_PAIRS, WIDTH))
    )
    return builder.or_(builder.and_(high, _HIGH), builder.lshr(low, _SHIFT))


@intrinsic
def save(_: Any, array: Any, row: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        held = arguments[2] if _is_whole(array) else _halved(builder, arguments[2])
        builder.store(held, _address(context, builder, signature, arguments), align=4)

    return types.void(array, row, lanes), generate


def _fetch(builder: Any, address: Any, size: int) -> None:
    """Start so many bytes on their way into the cache."""
    byte, flag = ir.IntType(8), ir.IntType(32)
    start = builder.bitcast(address, byte.as_pointer())
    kind = ir.FunctionType(ir.VoidType(), [start.type, flag, flag, flag])
    function = builder.module.declare_intrinsic("llvm.prefetch", [start.type], kind)
    for offset in range(0, size, CACHE_LINE):
        line = builder.gep(start, [flag(offset)], source_etype=byte)
        builder.call(function, [line, flag(0), flag(3), flag(1)])  # to read, to keep, and data


@intrinsic
def prefetch(_: Any, array: Any, row: Any) -> Any:
    """Start a row on its way into the cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _fetch(builder, _address(context, builder, signature, arguments), WIDTH * array.dtype.bitwidth // 8)

    return types.void(array, row), generate


@intrinsic
def _prefetch_entry(_: Any, array: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        place, entry = context.cast(builder, arguments[1], at, types.intp), context.get_data_type(array.dtype)
        _fetch(builder, builder.gep(data, [place], source_etype=entry), 1)

    return types.void(array, at), generate


@bare_kernel
def prefetch_entry(array: Any, at: int) -> None:
    """Start one entry of an array on its way into the cache."""
    _prefetch_entry(array, at)


@intrinsic
def _count_below(_: Any, array: Any, at: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        entry = context.get_value_type(array.dtype)
        vector = ir.VectorType(entry, LEAP)
        start = builder.gep(data, [context.cast(builder, arguments[1], at, types.intp)], source_etype=entry)
        entries = builder.load(builder.bitcast(start, vector.as_pointer()), align=4, typ=vector)
        limits = repeated(builder, context.cast(builder, arguments[2], value, array.dtype), vector)
        below = builder.bitcast(builder.icmp_signed("<", entries, limits), ir.IntType(LEAP))
        return builder.zext(builder.ctpop(below), ir.IntType(64))

    return types.int64(array, at, value), generate


@bare_kernel
def count_below(array: Any, at: int, value: int) -> int:
    """How many of the `LEAP` whole numbers from `at` on are below the value."""
    return int(_count_below(array, at, value))


@bare_kernel
def unsigned(index: int) -> np.uint64:
    return np.uint64(index)


@intrinsic
def add_scaled(_: Any, total: Any, scale: Any, lanes: Any) -> Any:
    """total + scale * lanes"""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        scales = repeated(builder, context.cast(builder, arguments[1], scale, lanes.dtype), arguments[0].type)
        product = builder.fmul(scales, arguments[2], flags=["contract"])
        return builder.fadd(arguments[0], product, flags=["contract"])

    return total(total, scale, lanes), generate
