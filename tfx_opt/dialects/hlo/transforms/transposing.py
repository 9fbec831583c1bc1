"""Moving between the layouts NCHW and NHWC."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.hlo.ops.values import attribute_for
from tfx_opt.ir import Builder, Operation, TensorType, Type, Value
from tfx_opt.ir.elements import is_numeric

TO_NHWC, TO_NCHW = (0, 2, 3, 1), (0, 3, 1, 2)


def has_plain_tensors(op: Operation) -> bool:
    """Whether no scale or bound belongs to an axis, and so would have to move with it."""
    types = (*op.operand_types, *op.result_types)
    return all(isinstance(type, TensorType) and type.encoding is None and is_numeric(type.element) for type in types)


def transposed_type(type: Type, order: Sequence[int]) -> TensorType:
    shape = type.shape or ()
    return TensorType(tuple([shape[axis] for axis in order]), type.element)


def transposed(build: Builder, x: Value, order: Sequence[int]) -> Value:
    permutation = attribute_for("stablehlo.transpose", "permutation", list(order))
    return build("stablehlo.transpose", x, type=transposed_type(x.type, order), permutation=permutation)


def finish_in_nhwc(op: Operation) -> None:
    """Let an op whose operands are now NHWC give that layout, and transpose its result back for its users."""
    result, uses = op.result, op.result.uses
    result.set_type(transposed_type(result.type, TO_NHWC))
    restored = transposed(Builder.after(op), result, TO_NCHW)
    for user, index in uses:
        user.set_operand(index, restored)
