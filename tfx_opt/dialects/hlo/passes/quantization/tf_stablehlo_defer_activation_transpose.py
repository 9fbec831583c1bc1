from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.ops.values import attribute_for, value_of
from tfx_opt.dialects.hlo.transforms.transposing import TO_NCHW, TO_NHWC, finish_in_nhwc, has_plain_tensors, transposed
from tfx_opt.ir import Builder, Operation, Value
from tfx_opt.pipeline import function_pass

_WITH_CONSTANT = {f"stablehlo.{name}" for name in ("add", "subtract", "multiply", "divide", "maximum", "minimum")}
_BY_AXIS = ("window_dimensions", "window_strides", "base_dilations", "window_dilations")


@function_pass("tf-stablehlo-defer-activation-transpose")
def defer_transposes(function: Func) -> None:
    """Move a transpose from NHWC to NCHW below arithmetic with a constant, and below pooling that does not pad.

    A convolution is then followed directly by its bias and its activation, and can be quantized with them.
    """
    for op in list(function.walk()):
        is_pool = op.name == "stablehlo.reduce_window" and len(op.results) == 1 and "padding" not in op.attributes
        if not (is_pool or (op.name in _WITH_CONSTANT and _is_constant(op.operands[1]))):
            continue
        transpose = op.operands[0].defined_by("stablehlo.transpose")
        if transpose is None or value_of(transpose, "permutation") != TO_NCHW or not has_plain_tensors(op):
            continue
        op.set_operand(0, transpose.operands[0])
        if is_pool:
            _reorder_window(op)
        else:
            op.set_operand(1, transposed(Builder.before(op), op.operands[1], TO_NHWC))
        finish_in_nhwc(op)
        if not transpose.is_used:
            transpose.erase()


def _is_constant(value: Value) -> bool:
    broadcast = value.defined_by("stablehlo.broadcast_in_dim")
    return (broadcast.operands[0] if broadcast else value).defined_by("stablehlo.constant") is not None


def _reorder_window(op: Operation) -> None:
    for name in _BY_AXIS:
        if name in op.attributes:
            amounts = value_of(op, name)
            op.set_attr(name, attribute_for(op.name, name, [amounts[axis] for axis in TO_NHWC]))
