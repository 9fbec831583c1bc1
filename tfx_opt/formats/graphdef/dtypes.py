"""The data types and the shape messages of a graph, as IR types and shapes."""

from __future__ import annotations

from functools import cache

from tfx_opt.dialects.tf.ops.data_types import DTYPES, ELEMENTS, REFERENCE_OFFSET
from tfx_opt.dialects.tf.ops.tf_type import drop_subtypes
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.ir import DYNAMIC, Shape, Type
from tfx_opt.shapes.dims import MAX_SIZE


def element_of(dtype: int) -> Type:
    if dtype not in ELEMENTS:
        raise GraphError(f"{dtype} is not a known data type" if dtype else "a data type is missing or DT_INVALID")
    return ELEMENTS[dtype]


@cache
def dtype_of(type: Type) -> int:
    """The data type of an element type, or of a tensor's elements."""
    element = drop_subtypes(type.element)
    if element not in DTYPES:
        raise GraphError(f"TensorFlow has no data type for '{element}'")
    return DTYPES[element]


def value_dtype_of(type: Type) -> int:
    """The same, for the value behind a reference."""
    return dtype_of(type) % REFERENCE_OFFSET


def shape_of(proto: Proto) -> Shape | None:
    if proto.unknown_rank:
        return None
    shape = tuple([max(dimension.size, DYNAMIC) for dimension in proto.dim])
    if shape and max(shape) > MAX_SIZE:
        raise GraphError(f"the size {max(shape)} is past the limit of 18 digits")
    return shape


def write_shape(shape: Shape | None, proto: Proto) -> None:
    proto.SetInParent()
    proto.unknown_rank = shape is None
    for size in shape or ():
        proto.dim.add(size=size)
