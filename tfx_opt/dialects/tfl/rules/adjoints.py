"""The flags by which a `tfl.batch_matmul` transposes its operands itself."""

from __future__ import annotations

import math

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.quant.types import QuantizedType
from tfx_opt.dialects.tfl.rules.transposes import has_scale_per_axis, reshaped, transpose_of
from tfx_opt.ir import DYNAMIC, FALSE, TRUE, Builder, Operation, Value

ADJOINTS = ("adj_x", "adj_y")


def may_overlook_adj_x(product: Operation) -> bool:
    """If the last batch axis of `y` is 1, TFLite's kernel merges that of `x` into its rows, whatever `adj_x` is."""
    x, y = [type.shape for type in product.operand_types]
    if x is None or len(x) < 3 or x[-3] == 1:
        return False
    return y is None or (len(y) >= 3 and y[-3] in (1, DYNAMIC))


def can_flip_adjoint(product: Operation, side: int) -> bool:
    return side == 1 or product.get_flag("adj_x") or not may_overlook_adj_x(product)


def with_adjoint_of(build: Builder, product: Operation, side: int, operand: Value) -> Value:
    """The same product, given the transpose of its operand on one side."""
    operands, flag = list(product.operands), ADJOINTS[side]
    operands[side] = operand
    attributes = {**product.attributes, flag: FALSE if product.get_flag(flag) else TRUE}
    return build.op(product.name, operands, product.result_types, attributes).result


def is_weights(value: Value) -> bool:
    """Whether it is a constant or is stored quantized, however it has been rearranged since."""
    while op := value.defined_by("tfl.reshape", "tfl.transpose", "tfl.dequantize", "tfl.quantize"):
        value = op.operands[0]
    if value.op is None:
        return isinstance(value.type.element, QuantizedType)
    return constant_of(value) is not None or value.op.name.startswith("tfl.pseudo_")


def absorb_transpose_of_groups(op: Operation, build: Builder) -> Value | None:
    """A transpose that swaps the axes that a reshape then merges into rows with those that it merges into columns."""
    for position, operand in enumerate(op.operands):
        reshape = operand.defined_by("tfl.reshape")
        if reshape is None or operand.use_count > 1 or reshape.operands[0].use_count > 1:
            continue
        transpose = transpose_of(reshape.operands[0])
        if transpose is None or has_scale_per_axis(operand.type) or not can_flip_adjoint(op, position):
            continue
        if not (transpose.source.type.has_static_shape and operand.type.has_static_shape):
            continue
        *batch, rows, columns = operand.type.shape or ()
        if _swapped_groups(transpose.source.type.shape or (), transpose.order) == (columns, rows):
            return with_adjoint_of(build, op, position, reshaped(build, transpose.source, (*batch, columns, rows)))
    return None


def _swapped_groups(shape: tuple[int, ...], order: list[int]) -> tuple[int, int] | None:
    """If `order` only swaps two runs of axes that end the shape, the number of elements in each, before it does."""
    start = next((position for position, axis in enumerate(order) if position != axis), 0)
    cut = order[start]
    if order[start:] != [*range(cut, len(order)), *range(start, cut)]:
        return None
    return math.prod(shape[start:cut]), math.prod(shape[cut:])
