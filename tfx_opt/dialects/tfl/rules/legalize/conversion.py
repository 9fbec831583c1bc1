"""The conversion to which the other modules add their rules, and what those rules share.

The reason of a `Decline` is shown to the user of `tfx-convert`, so it speaks of the model and not of the rule.
"""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.constants import constant_ints, constant_tensor
from tfx_opt.dialects.tf.ops.tf_type import STRING
from tfx_opt.dialects.tf.rules.lowering.steps import Term, is_number_or_bool, require, scalar, shaped, vector
from tfx_opt.dialects.tfl.ops.constraints import NONE
from tfx_opt.ir import I32, I64, UNIT, DenseElementsAttr, TensorType, Type, Value
from tfx_opt.rewrite.expressions import Decline, OpExpression, Ops
from tfx_opt.rewrite.large_conversion import LargeConversion

tfl = Ops("tfl")

PLAIN = {"fused_activation_function": "NONE"}

_LARGEST_I32 = (1 << 31) - 1


def _retyped(value: Value, type: Type) -> Term:
    """A value that stands for one whose shape was known more or less exactly."""
    if value.type.element is STRING:
        return tfl.reshape(value, tfl.shape(value).typed(TensorType((-1,), I32))).typed(type)
    return tfl.cast(value).typed(type) if is_number_or_bool(value) else value


LEGALIZE = LargeConversion(legal=["tfl", "arith"], cast=_retyped, partial=True)


def no_value() -> OpExpression:
    return tfl.no_value(value=UNIT).typed(NONE)


def as_i32(indices: Value) -> Term | DenseElementsAttr:
    """A constant saturates, since a huge bound means "to the end"."""
    if indices.type.element is I32:
        return indices
    constant, numbers = constant_tensor(indices), constant_ints(indices)
    if constant is None or numbers is None:
        wide: Term = indices
        if _has_huge_part(indices):
            wide = tfl.maximum(tfl.minimum(indices, scalar(_LARGEST_I32, I64)), scalar(-_LARGEST_I32, I64))
        return tfl.cast(wide).typed(TensorType(indices.type.shape, I32))
    clamped = [max(-_LARGEST_I32, min(number, _LARGEST_I32)) for number in numbers]
    return DenseElementsAttr.of(TensorType(constant.type.shape, I32), clamped)


def _has_huge_part(indices: Value) -> bool:
    joined = indices.defined_by("tf.Pack", "tf.ConcatV2")
    parts = joined.operands if joined else ()
    return any(abs(number) > _LARGEST_I32 for part in parts for number in constant_ints(part) or ())


def ints_of(value: Value, what: str) -> list[int]:
    if (numbers := constant_ints(value)) is None:
        raise Decline(f"TFLite needs {what} to be constant")
    return numbers


def axis_of(value: Value) -> int:
    numbers = ints_of(value, "its axis")
    require(len(numbers) == 1 and abs(numbers[0]) <= _LARGEST_I32, "its axis is not one small number")
    return numbers[0]


def permuted(x: Value, order: Sequence[int]) -> OpExpression:
    shape = x.type.shape or (-1,) * len(order)
    require(len(shape) == len(order), f"it needs a tensor of rank {len(order)}, not {len(shape)}")
    return tfl.transpose(x, vector(order, I32)).typed(shaped([shape[axis] for axis in order], x))
