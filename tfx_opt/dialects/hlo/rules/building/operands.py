"""What a rule asks of its operands. A `Decline`'s reason is shown to users, so it speaks of the model."""

from __future__ import annotations

from collections.abc import Iterable

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.hlo.rules.building.drafts import hlo
from tfx_opt.dialects.tf.rules.lowering.steps import is_complex, is_float, is_integer, require
from tfx_opt.ir import F32, FloatType, IntegerType, TensorType, Type, Value
from tfx_opt.rewrite.expressions import Decline
from tfx_opt.shapes.dims import axis_in

__all__ = ["is_complex", "is_float", "is_integer", "require"]


def tensor(shape: Iterable[int], element: Type) -> TensorType:
    return TensorType(tuple(shape), element)


def shape_of(x: Value) -> tuple[int, ...]:
    """With `DYNAMIC` for a size that is not known."""
    if x.type.shape is None:
        raise Decline("the rank of an operand is unknown")
    return x.type.shape


def rank_of(x: Value) -> int:
    return len(shape_of(x))


def static_shape(x: Value) -> tuple[int, ...]:
    require(x.type.has_static_shape, f"it needs a static shape, not '{x.type}'")
    return shape_of(x)


def is_unsigned(x: Value) -> bool:
    return isinstance(x.type.element, IntegerType) and x.type.element.is_unsigned


def ints_of(value: Value, what: str) -> list[int]:
    """The flat elements of a constant. `what` names it for the user, as in "its paddings"."""
    if (numbers := constant_ints(value)) is None:
        raise Decline(f"{what} must be constant")
    return numbers


def int_of(value: Value, what: str) -> int:
    numbers = ints_of(value, what)
    require(len(numbers) == 1, f"{what} must be one number")
    return numbers[0]


def axis_of(value: Value, rank: int) -> int:
    return axis_in(rank, int_of(value, "its axis"))


def axes_of(value: Value, rank: int) -> list[int]:
    """In order, and each once."""
    return sorted({axis_in(rank, axis) for axis in ints_of(value, "its axes")})


def convert(x: Value, element: Type) -> Value:
    return x if x.type.element is element else hlo.convert(x, type=tensor(shape_of(x), element))


def widened(x: Value) -> Value:
    """Narrow floats are summed as `f32`."""
    return convert(x, F32) if isinstance(x.type.element, FloatType) and x.type.element.width < 32 else x
