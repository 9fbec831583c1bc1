"""What the rules ask about operands: their constants, their shapes and the ops that make them."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from tfx_opt.analysis.constants import constant_ints, constant_of
from tfx_opt.dialects.tfl.rules.transposes import transpose_of
from tfx_opt.ir import DenseElementsAttr, FloatType, IntegerType, Operation, Value
from tfx_opt.ir.elements import element_bytes
from tfx_opt.ir.types import NoneType, Shape

if TYPE_CHECKING:
    from tfx_opt.numerics.arrays import Array

ACTIVATION = "fused_activation_function"
MOST_BROADCAST_RANK = 4
"""Up to this rank, all of TFLite's kernels broadcast."""

_MOST_BYTES = 1 << 27
"""Larger weights are not read or copied to save one op."""

_ROUNDING = 1e-6
"""How far apart two spellings of one number in `f32` can be, relative to it."""


def is_float(value: Value) -> bool:
    return isinstance(value.type.element, FloatType)


def is_plain(value: Value) -> bool:
    """Whether its elements are floats or integers that stand for themselves, and so are not quantized."""
    return isinstance(value.type.element, FloatType | IntegerType)


def is_absent(value: Value) -> bool:
    return isinstance(value.type, NoneType)


def has_rank_at_most(rank: int, *values: Value) -> bool:
    return all(value.type.rank is not None and value.type.rank <= rank for value in values)


def static_shape(value: Value) -> Shape | None:
    """Its shape, if every size is known and none is 0."""
    return value.type.shape if value.type.size else None


def broadcasts_into(shape: Shape | None, whole: Shape | None) -> bool:
    """Whether broadcasting with `shape` is sure to leave `whole` as it is."""
    if shape is None or whole is None:
        return shape == ()
    pairs = zip(reversed(shape), reversed(whole))
    return len(shape) <= len(whole) and all(size == 1 or 0 <= size == other for size, other in pairs)


def without_leading_ones(shape: Shape) -> Shape:
    while shape[:1] == (1,):
        shape = shape[1:]
    return shape


def activation_of(op: Operation) -> str:
    return op.get_str(ACTIVATION) or "NONE"


def producer(value: Value, *names: str) -> Operation | None:
    """The op that gives `value` as its only result, if it has one of these names and no activation."""
    op = value.defined_by(*names)
    return op if op and len(op.results) == 1 and activation_of(op) == "NONE" else None


def sole_producer(value: Value, *names: str) -> Operation | None:
    """The same, if nothing else uses `value`."""
    return producer(value, *names) if value.use_count == 1 else None


def float_array(value: Value) -> Array | None:
    """The elements of a constant of floats."""
    constant = constant_of(value)
    if not isinstance(constant, DenseElementsAttr) or not is_float(value):
        return None
    if not 0 < constant.size * element_bytes(constant.type.element) <= _MOST_BYTES:
        return None
    from tfx_opt.numerics.constants import to_array  # A run that meets no weights loads no numpy.

    return to_array(constant)


def splat_of(value: Value) -> float | None:
    """The one number that fills a constant."""
    constant = constant_of(value)
    if isinstance(constant, DenseElementsAttr) and constant.is_splat and is_plain(value):
        return constant.stored_values()[0].real
    return None


def number_beside(constant: Value, other: Value) -> float | None:
    """The same, if the constant acts on `other` as a scalar would."""
    return splat_of(constant) if broadcasts_into(constant.type.shape, other.type.shape) else None


def acts_as(number: float) -> Callable[[Value, Value], bool]:
    """A condition for a pattern, as in `one.where(acts_as(1), x)`."""
    return lambda constant, other: number_beside(constant, other) == number


def is_about(number: float | None, wanted: float) -> bool:
    return number is not None and math.isclose(number, wanted, rel_tol=_ROUNDING)


def split_number(op: Operation) -> tuple[Value, float] | None:
    """The operands of a commutative op, if one of them acts as a scalar constant."""
    for value, constant in (op.operands, op.operands[::-1]):
        if (number := number_beside(constant, value)) is not None:
            return value, number
    return None


def is_last_axis(axes: Value, tensor: Value) -> bool:
    rank = tensor.type.rank
    return rank != 0 and constant_ints(axes) in ([-1], [rank - 1 if rank else -1])


def permutation_of(transpose: Operation | None) -> list[int] | None:
    found = transpose_of(transpose.result) if transpose else None
    return found.order if found else None
