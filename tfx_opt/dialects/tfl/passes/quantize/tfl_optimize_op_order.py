from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.dialects.tfl.ops.constraints import type_constraint
from tfx_opt.dialects.tfl.ops.table import facts_of
from tfx_opt.ir import Builder, Operation, TensorType, Type
from tfx_opt.pipeline import function_pass

_SELECTIONS = ("tfl.gather", "tfl.gather_nd", "tfl.slice", "tfl.strided_slice")
"""They copy some elements of their first operand, so it is all one whether those are dequantized before or after."""


@function_pass("tfl-optimize-op-order")
def optimize_op_order(function: Func) -> None:
    """Move a `tfl.dequantize` after the gather or slice that is its only user, so that it converts fewer elements.

    A table of embeddings then stays quantized at run time.
    """
    for op in function.walk():
        if op.name in _SELECTIONS and (dequantize := op.operands[0].defined_by("tfl.dequantize")):
            source = dequantize.operands[0]
            if dequantize.result.use_count == 1 and _can_take(op, source.type) and _may_shrink(op):
                _swap(dequantize, op)


def _can_take(op: Operation, type: Type) -> bool:
    element = type.element
    has_one_scale = isinstance(element, UniformType) and element.axis is None
    return has_one_scale and type_constraint(facts_of(op.name)["runtime_in"][0]).accepts(type)


def _may_shrink(op: Operation) -> bool:
    before, after = op.operands[0].type, op.result.type
    assert isinstance(before, TensorType) and isinstance(after, TensorType)
    return before.size is None or after.size is None or after.size < before.size


def _swap(dequantize: Operation, op: Operation) -> None:
    source, result = dequantize.operands[0], op.result
    real = Builder.after(op)("tfl.dequantize", result)
    result.replace_uses(real, where=lambda user: user is not real.op)
    result.set_type(TensorType(result.type.shape, source.type.element))
    op.set_operand(0, source)
    dequantize.erase()
