"""Reads a constant that holds a tensor list, as TensorFlow's constant folding leaves in a graph."""

from __future__ import annotations

from typing import NamedTuple

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.tf_type import TensorProtoAttr
from tfx_opt.ir import DYNAMIC, Attribute, ElementsAttr, TensorType

_TYPE_NAME = "tensorflow::TensorList"


class ListConstant(NamedTuple):
    item_type: TensorType
    items: list[ElementsAttr | None]
    """None for one that was never set."""

    @property
    def length(self) -> int:
        return len(self.items)


def read_list(value: Attribute) -> ListConstant | None:
    """None unless it is one list, whose items have one static shape."""
    from tfx_opt.formats.graphdef.errors import CorruptError, GraphError  # Few models have such constants.

    if not isinstance(value, TensorProtoAttr) or value.size != 1:
        return None
    try:
        return _decode(value)
    except (protos.ProtoError, CorruptError, GraphError):
        return None


def _decode(value: TensorProtoAttr) -> ListConstant | None:
    from tfx_opt.formats.graphdef.dtypes import element_of, shape_of
    from tfx_opt.formats.graphdef.tensors import demangle_tensor, import_tensor
    from tfx_opt.formats.graphdef.varints import read_varints

    tensor = demangle_tensor(value.data)
    if tensor.variant_val:
        variant = tensor.variant_val[0]
    else:
        _, start = read_varints(tensor.tensor_content, 0, 1)
        variant = protos.decode("VariantTensorDataProto", tensor.tensor_content[start:])
    if variant.type_name != _TYPE_NAME:
        return None
    # The metadata: the number of unset items, their indices, the dtype, the greatest length, and then the shape.
    (count,), start = read_varints(variant.metadata, 0, 1)
    (*unset, dtype, _), start = read_varints(variant.metadata, start, count + 2)
    present = list(map(import_tensor, variant.tensors))
    declared = TensorType(shape_of(protos.decode("TensorShapeProto", variant.metadata[start:])), element_of(dtype))
    type, *others = dict.fromkeys([TensorType(item.type.shape, item.type.element) for item in present] or [declared])
    length, missing = len(present) + count, set(unset)
    if others or type.shape is None or DYNAMIC in type.shape or len(missing.intersection(range(length))) != count:
        return None
    remaining = iter(present)
    return ListConstant(type, [None if index in missing else next(remaining) for index in range(length)])
