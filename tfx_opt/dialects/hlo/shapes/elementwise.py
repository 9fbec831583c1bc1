"""Constants, and the ops that work on each element. Those whose types are all alike need no rule."""

from __future__ import annotations

from typing import Any

from tfx_opt.dialects.hlo.shapes.inference import rule, same_type
from tfx_opt.dialects.hlo.shapes.tensors import (
    Ints,
    Ranked,
    check_axes,
    check_lengths,
    one_element,
    one_shape,
    part_of,
    tensor,
)
from tfx_opt.dialects.quant.types import QuantizedType
from tfx_opt.ir import I1, ComplexType, ElementsAttr, FloatType, IntegerType, TensorType, Type
from tfx_opt.ir.elements import scalar_type
from tfx_opt.shapes.dims import Dims, broadcast, require, same_size

_OPERANDS = "all operands and results"


@rule("constant chlo.constant")
def constant(*, value: ElementsAttr, result: Type | None = None) -> Type:
    """A quantized constant holds the integers that it is stored as."""
    if result is None or not isinstance(result.element, QuantizedType):
        return value.type
    stored = value.type.element
    require(
        isinstance(stored, IntegerType) and stored.width == result.element.storage.width,
        f"must hold integers of {result.element.storage.width} bits, not '{stored}'",
    )
    return TensorType(value.type.shape, result.element)


@rule("chlo.constant_like")
def constant_like(operand: Type, *, value: Any) -> Type:
    return one_shape([operand], value.type)


@rule("add")
def add(lhs: Type, rhs: Type, *, result: Type | None = None) -> Type:
    return same_type(lhs, rhs, *([TensorType(None, result.element)] if result else []))


@rule("abs real imag")
def real_part(operand: Type) -> Type:
    return one_shape([operand], part_of(operand.element))


@rule("complex")
def complex_number(lhs: Type, rhs: Type) -> Type:
    return one_shape([lhs, rhs], ComplexType(scalar_type(one_element("both parts", lhs, rhs))))


@rule("compare is_finite chlo.is_inf chlo.is_neg_inf chlo.is_pos_inf")
def predicate(*operands: Type) -> Type:
    one_element("all operands", *operands)
    return one_shape(operands, I1)


@rule("convert uniform_quantize mhlo.stochastic_convert")
def convert(*operands: Type, result: Type) -> Type:
    return one_shape(operands, result.element)


@rule("uniform_dequantize")
def dequantize(operand: Any) -> Type:
    return one_shape([operand], operand.element.expressed)


@rule("mhlo.copy mhlo.domain mhlo.add_dependency")
def unchanged(operand: Type, token: Type | None = None) -> Type:
    return operand


def bit_width(element: Type) -> int:
    if isinstance(element, QuantizedType):
        return element.storage.width
    return scalar_type(element).width * (2 if isinstance(element, ComplexType) else 1)


@rule("bitcast_convert")
def bitcast_convert(operand: Ranked, *, result: Type) -> Type:
    """Narrower elements lie along one more dimension, the last."""
    old, new = operand.element, result.element
    require(
        isinstance(old, ComplexType) == isinstance(new, ComplexType), "cannot convert between real and complex types"
    )
    wide, narrow = sorted([bit_width(old), bit_width(new)], reverse=True)
    require(wide % narrow == 0, f"cannot make '{new}' of '{old}', as neither width divides the other")
    if bit_width(old) >= bit_width(new):
        return tensor(operand.shape + (wide // narrow,) * (wide != narrow), new)
    require(operand.shape, f"needs a dimension along which to join '{old}' into '{new}'")
    same_size(operand.shape[-1], wide // narrow)
    return tensor(operand.shape[:-1], new)


@rule("clamp")
def clamp(low: Ranked, operand: Ranked, high: Ranked) -> Type:
    element = one_element(_OPERANDS, operand, low, high)
    return one_shape([operand, *[limit for limit in (low, high) if limit.rank]], element)


@rule("select")
def select(flags: Ranked, on_true: Ranked, on_false: Ranked) -> Type:
    """As in StableHLO, the flags are measured only against the first choice."""
    if flags.rank:
        one_shape([flags, on_true], I1)
    return one_shape([on_true, on_false], one_element("both choices", on_true, on_false))


# The implicit broadcasting of chlo


def _broadcast(lhs: Type, rhs: Type, dimensions: Ints | None) -> Dims:
    """`dimensions` places the operand of lower rank. Without them it is at the end, as in numpy."""
    if dimensions is None or lhs.shape is None or rhs.shape is None or lhs.rank == rhs.rank:
        return broadcast(lhs.shape, rhs.shape)
    small, large = sorted([lhs.shape, rhs.shape], key=len)
    check_lengths(len(small), broadcast_dimensions=dimensions)
    check_axes("broadcast_dimensions", dimensions, len(large))
    placed = dict(zip(dimensions, small))
    return broadcast(large, tuple([placed.get(axis, 1) for axis in range(len(large))]))


_ARITHMETIC = """
    add and atan2 divide maximum minimum multiply next_after or polygamma power remainder shift_left
    shift_right_arithmetic shift_right_logical subtract xor zeta
"""


@rule(" ".join([f"chlo.broadcast_{name}" for name in _ARITHMETIC.split()]))
def broadcast_arithmetic(lhs: Type, rhs: Type, *, broadcast_dimensions: Ints | None = None) -> Type:
    return TensorType(_broadcast(lhs, rhs, broadcast_dimensions), one_element(_OPERANDS, lhs, rhs))


@rule("chlo.broadcast_compare")
def broadcast_compare(lhs: Type, rhs: Type, *, broadcast_dimensions: Ints | None = None) -> Type:
    one_element("all operands", lhs, rhs)
    return TensorType(_broadcast(lhs, rhs, broadcast_dimensions), I1)


@rule("chlo.broadcast_complex")
def broadcast_complex(lhs: Type, rhs: Type, *, broadcast_dimensions: Ints | None = None) -> Type:
    part = one_element("both parts", lhs, rhs)
    assert isinstance(part, FloatType)
    return TensorType(_broadcast(lhs, rhs, broadcast_dimensions), ComplexType(part))


@rule("chlo.broadcast_select")
def broadcast_select(flags: Type, on_true: Type, on_false: Type) -> Type:
    shape = broadcast(flags.shape, broadcast(on_true.shape, on_false.shape))
    return TensorType(shape, one_element("both choices", on_true, on_false))
