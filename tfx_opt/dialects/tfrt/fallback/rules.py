"""The canonical forms of conversions from tensor handles."""

from __future__ import annotations

from tfx_opt.dialects.tfrt.fallback.ops import FROM_HANDLE, TENSOR, TO_HANDLE
from tfx_opt.ir import Operation, Value
from tfx_opt.rewrite.registry import canonical
from tfx_opt.rewrite.worklist import Rewriter

_CONSTANTS = ("corert.const_dense_tensor", "corert.const_string_tensor")


@canonical(FROM_HANDLE)
def skip_tensor_handles(op: Operation, build: Rewriter) -> bool:
    """A constant is made as a tensor, and a conversion there and back goes. Each other operand is converted alone."""
    if not any(handle.defined_by(TO_HANDLE, *_CONSTANTS) for handle in op.operands):
        return False
    build.replace(op, [_as_tensor(handle, op, build) for handle in op.operands])
    return True


def _as_tensor(handle: Value, conversion: Operation, build: Rewriter) -> Value:
    if constant := handle.defined_by(*_CONSTANTS):
        return build.op(
            constant.name.replace("corert", "tfrt_fallback_async"), (), [TENSOR], constant.attributes
        ).result
    if opposite := handle.defined_by(TO_HANDLE):
        return opposite.operands[handle.index]
    return build.op(FROM_HANDLE, [handle], [TENSOR], conversion.attributes).result
