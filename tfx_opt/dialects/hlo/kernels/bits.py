"""The ops that see the bits of their elements, and the conversions between element types."""

from collections.abc import Sequence

import numpy as np

from tfx_opt.dialects.hlo.kernels.declaring import binary, computable, computing_dtype, elementwise, op
from tfx_opt.ir import ComplexType, FloatType, IntegerType, Operation, Type
from tfx_opt.ir.storage import quantization_of
from tfx_opt.kernels.operands import AnyArray, Real
from tfx_opt.numerics.arrays import Array, compact, is_splat
from tfx_opt.numerics.dtypes import DType, Kind, dtype_of, element_type_of, finite_range, kind_of
from tfx_opt.numerics.errors import require

binary("and")(np.bitwise_and)
binary("or")(np.bitwise_or)
binary("xor")(np.bitwise_xor)
elementwise("not")(np.invert)


def width_of(dtype: DType) -> int:
    element = element_type_of(dtype)
    assert isinstance(element, IntegerType | FloatType | ComplexType)
    return 8 * dtype.itemsize if isinstance(element, ComplexType) else element.width


def _unsigned(x: Array, width: int) -> Array:
    """The low `width` bits of each element."""
    bits = x.view(f"u{x.itemsize}")
    return np.asarray(bits & bits.dtype.type((1 << width) - 1))


@binary("shift_left")
def shift_left(x: Array, y: Array, *, result_dtype: DType) -> Array:
    width = width_of(result_dtype)
    return np.asarray(_unsigned(x, width) << _unsigned(y, width)).view(x.dtype)


@binary("shift_right_logical")
def shift_right_logical(x: Array, y: Array, *, result_dtype: DType) -> Array:
    width = width_of(result_dtype)
    return np.asarray(_unsigned(x, width) >> _unsigned(y, width)).view(x.dtype)


@binary("shift_right_arithmetic")
def shift_right_arithmetic(x: Array, y: Array, *, result_dtype: DType) -> Array:
    """The top bit is the sign, even of an unsigned type."""
    width, signed = width_of(result_dtype), np.dtype(f"i{x.itemsize}")
    spare = signed.type(8 * x.itemsize - width)
    distance = np.minimum(_unsigned(y, width), width - 1).astype(signed)
    return np.asarray(x.view(signed) << spare >> spare >> distance).view(x.dtype)


@elementwise("popcnt")
def count_ones(x: Array, *, result_dtype: DType) -> Array:
    bytes = _unsigned(x, width_of(result_dtype))[..., None].view(np.uint8)
    return np.asarray(np.unpackbits(bytes, axis=-1).sum(-1))


@elementwise("count_leading_zeros")
def count_leading_zeros(x: Array, *, result_dtype: DType) -> Array:
    width = width_of(result_dtype)
    bits = _unsigned(x, width)
    powers = bits.dtype.type(1) << np.arange(width, dtype=bits.dtype)
    return np.asarray(width - np.searchsorted(powers, bits, side="right"))


@op("bitcast_convert", keeps_splats=True)
def bitcast_convert(x: AnyArray, *, result_dtype: DType) -> Array:
    """A wider element is made of a last axis of narrower ones, the least significant first."""
    old, new = width_of(x.dtype), width_of(result_dtype)
    if old == new:
        return x.view(result_dtype)
    require(old < new or old % new == 0, f"cannot split {old} bits into parts of {new}")
    require(old > new or (x.ndim and x.shape[-1] * old == new), f"cannot join shape {list(x.shape)} into {new} bits")
    shape = (*x.shape, old // new) if old > new else x.shape[:-1]
    bytes = np.ascontiguousarray(x).reshape(-1, 1).view(np.uint8)
    if old % 8 or new % 8:
        bits = np.unpackbits(bytes, axis=-1, count=old, bitorder="little")
        bytes = np.packbits(bits.reshape(-1, new), axis=-1, bitorder="little")
    return bytes.reshape(-1).view(result_dtype).reshape(shape)


@op("convert uniform_quantize uniform_dequantize", elementwise=True)
def convert(x: Real, *, result_types: Sequence[Type]) -> Array:
    if not quantization_of(result_types[0]):
        return cast(x, dtype_of(result_types[0]))
    return computable(x) if kind_of(x.dtype) is Kind.FLOAT else cast(x, np.dtype(np.float32))


def cast(x: Array, dtype: DType) -> Array:
    """A float that no integer of the type is near becomes the nearest, and a NaN zero."""
    if x.dtype == dtype:
        return x
    if is_splat(x) and x.size > 1:
        return np.broadcast_to(cast(compact(x), dtype), x.shape)
    x, target = computable(x), kind_of(dtype)
    if x.dtype.kind == "c" and target is not Kind.COMPLEX:
        x = x.real
    if x.dtype.kind == "f" and target is Kind.INTEGER:
        lowest, highest = finite_range(dtype)
        wide = np.nan_to_num(x.astype(np.float64))
        inside = np.maximum(wide, float(lowest)).astype(computing_dtype(dtype))
        x = np.where(wide >= float(highest), inside.dtype.type(highest), inside)
    elif target is Kind.FLOAT and dtype.itemsize < 4 and x.dtype.kind != "f":
        x = x.astype(np.float64)
    return x.astype(dtype)


@elementwise("reduce_precision")
def reduce_precision(x: Array, *, exponent_bits: int, mantissa_bits: int, node: Operation) -> Array:
    """Rounds to even. What the exponent cannot hold becomes infinite, or zero: there are no subnormal numbers."""
    element = node.result.type.element
    own = element.format if isinstance(element, FloatType) else FloatType("f32").format
    result = x.astype(np.float64)
    if mantissa_bits < own.fraction_bits:
        exponent = np.maximum(np.frexp(result)[1] - 1, 1 - own.bias)
        steps = np.ldexp(result, mantissa_bits - exponent)
        rounded = np.rint(steps)
        if not mantissa_bits:  # The last bit is then the exponent's.
            rounded = np.where((np.abs(steps) == 1.5) & ((exponent + own.bias) % 2 == 0), np.sign(steps), rounded)
            rounded = np.where(np.isnan(steps), np.inf, rounded)  # A NaN needs a bit of mantissa.
        result = np.ldexp(rounded, exponent - mantissa_bits)
    if exponent_bits < own.width - own.fraction_bits - 1:
        bias, size = (1 << exponent_bits - 1) - 1, np.abs(result)
        size = np.select([size >= 2.0 ** (bias + 1), size < 2.0 ** (1 - bias)], [np.inf, 0], size)
        result = np.copysign(size, result)
    return result


@binary("chlo.next_after")
def next_after(x: Array, y: Array, *, result_dtype: DType) -> Array:
    return np.where(x == y, y.astype(result_dtype), np.nextafter(x.astype(result_dtype), y.astype(result_dtype)))
