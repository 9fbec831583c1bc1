"""The ops that only rearrange a tensor, and what their types prove."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.ir import DYNAMIC, I32, I64, Builder, Operation, Shape, Value

RESHAPES = ("tf.Reshape", "tf.Squeeze", "tf.ExpandDims")
"""They keep the elements of their first operand, in order."""


def is_decided_by_size(shape: Shape | None) -> bool:
    """Whether the number of elements settles the shape, so that a `tf.Reshape` can take it as a constant."""
    return shape is not None and (DYNAMIC not in shape or (shape.count(DYNAMIC) == 1 and 0 not in shape))


def build_shape(build: Builder, shape: Shape) -> Value:
    """The operand for a `tf.Reshape`. `DYNAMIC` is its -1."""
    return build_constant(build, shape, I32 if max(shape, default=0) < 2**31 else I64)


def without_ones(shape: Shape) -> list[int]:
    return [size for size in shape if size != 1]


def permutation_of(transpose: Operation) -> list[int] | None:
    """For each axis of the result of a `tf.Transpose`, the operand's axis."""
    order = constant_ints(transpose.operands[1])
    return order if order is not None and sorted(order) == list(range(len(order))) else None


def paddings_of(pad: Operation) -> list[tuple[int, int]] | None:
    """What a `tf.Pad` or its like adds before and after each axis."""
    amounts = constant_ints(pad.operands[1])
    return None if amounts is None else list(zip(amounts[::2], amounts[1::2]))


def only_user(value: Value) -> Operation | None:
    """The op with the one use of `value`, if it is in the same block, and so runs just as often."""
    user = value.users[0] if value.use_count == 1 else None
    return user if user is not None and user.block is value.block else None
