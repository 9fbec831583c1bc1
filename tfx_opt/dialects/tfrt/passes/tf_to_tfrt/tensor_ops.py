"""The kernels for constants, and the cost of any other op."""

from __future__ import annotations

import math

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tfrt.fallback.ops import TENSOR
from tfx_opt.formats.bef.codes import NUMBER_CODES
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.tensors import export_tensor
from tfx_opt.ir import Builder, DenseElementsAttr, DenseStringsAttr, ElementsAttr, Operation, StringAttr, Value
from tfx_opt.ir.spelling import from_bytes

_LOOK_AT_SHAPES = ("tf.Shape", "tf.ShapeN", "tf.Size", "tf.Rank", "tf.Reshape", "tf.ExpandDims", "tf.Squeeze")
_MOST_COST = 1 << 31


def is_plain_dense(value: ElementsAttr) -> bool:
    return isinstance(value, DenseElementsAttr) and value.type.element in NUMBER_CODES


def build_constant_kernel(build: Builder, op: Operation, value: ElementsAttr) -> Value:
    if is_plain_dense(value):
        return build("tfrt_fallback_async.const_dense_tensor", type=TENSOR, value=value)
    if isinstance(value, DenseStringsAttr):
        strings = [StringAttr(from_bytes(each)) for each in value.values] if value.size else []
        shape = list(value.type.shape or ())
        return build("tfrt_fallback_async.const_string_tensor", type=TENSOR, shape=shape, value=strings)
    proto = protos.new("TensorProto")
    try:
        export_tensor(value, proto)
        serialized = from_bytes(protos.encode(proto))
    except (GraphError, protos.ProtoError) as error:
        raise op.error(f"cannot be lowered: {error}") from None
    return build("tfrt_fallback_async.const_tensor_proto", type=TENSOR, serialized_tensor_proto=serialized)


def cost_of(op: Operation) -> int:
    """A guess by which a runtime may share out its threads: the elements that the op reads, where that is known."""
    if op.name in _LOOK_AT_SHAPES:
        return 1
    sizes = [math.prod([max(size, 1) for size in type.shape or ()]) for type in op.operand_types]
    return min(1 + sum(sizes), _MOST_COST)
