"""What the rules of `tf` ops share: reading constants, and building the op that takes another's place."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from tfx_opt.analysis.constants import small_ints
from tfx_opt.dialects.tf.ops.markers import device_and_markers
from tfx_opt.dialects.tf.ops.tf_type import drop_ref
from tfx_opt.ir import (
    Attribute,
    AttributeLike,
    Builder,
    DenseElementsAttr,
    IntegerType,
    Operation,
    TensorType,
    Type,
    Value,
)
from tfx_opt.ir.dialect import spec_for
from tfx_opt.ir.locations import fuse
from tfx_opt.ir.types import broadcast_shapes
from tfx_opt.rewrite.expressions import Ops

tf = Ops("tf")


def splat_value(attribute: Attribute | None) -> complex | None:
    """The number that every element of a constant is."""
    if isinstance(attribute, DenseElementsAttr) and attribute.is_splat:
        return attribute.stored_values()[0]
    return None


def splat(type: Type, value: complex) -> DenseElementsAttr:
    """The constant of a static type whose every element is `value`."""
    assert isinstance(type, TensorType)
    return DenseElementsAttr.of(type, [value] if type.size else [])


def index_values(attribute: Attribute | None, most: int = 256) -> list[int] | None:
    """The elements of a small integer constant, such as a shape or a permutation. Rules expand no longer one."""
    return small_ints(attribute, most)


def index_constant(values: Sequence[int], element: Type, *, scalar: bool = False) -> DenseElementsAttr | None:
    """A vector or a scalar of integers, unless one of them does not fit the type."""
    if not isinstance(element, IntegerType) or any(element.wrap(value) != value for value in values):
        return None
    return DenseElementsAttr.of(TensorType(() if scalar else (len(values),), element), values)


def broadcast_type(x: Value, y: Value, element: Type | None = None) -> TensorType:
    """The type of an elementwise op on two values."""
    left, right = x.type.shape, y.type.shape
    shape = None if left is None or right is None else broadcast_shapes(left, right)
    return TensorType(shape, element or drop_ref(x.type).element)


def cannot_widen(other: Type, operand: Type) -> bool:
    """Whether broadcasting `operand` against `other` is sure to leave its shape as it is."""
    if other.shape == ():
        return True
    if other.shape is None or operand.shape is None or len(other.shape) > len(operand.shape):
        return False
    return all(size == 1 or size == own > 1 for size, own in zip(reversed(other.shape), reversed(operand.shape)))


def successor(
    build: Builder,
    op: Operation,
    name: str,
    operands: Iterable[Value],
    result_types: Sequence[Type] | None = None,
    /,
    **attributes: AttributeLike,
) -> Sequence[Value]:
    """Build an op that does the work of `op`, with its device and markers, and by default its result types."""
    types = op.result_types if result_types is None else result_types
    return build.op(name, operands, types, device_and_markers(op) | attributes).results


def absorb(build: Builder, *ops: Operation) -> None:
    """Give what is built from now on the locations of these ops too, whose work it takes over."""
    build.location = fuse([build.location, *[op.location for op in ops]])


def accepts(name: str, value: Value) -> bool:
    """Whether the op `name` takes `value` as its first operand."""
    return spec_for(name).operands[0].constraint.accepts(value.type)
