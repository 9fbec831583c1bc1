"""The constant that a value is, in any dialect. Nothing here looks through another op, or loads numpy."""

from __future__ import annotations

from tfx_opt.ir import Attribute, DenseElementsAttr, ElementsAttr, IntegerType, Value
from tfx_opt.ir.spec import CONSTANT

_MOST_INTS = 1 << 16


def constant_of(value: Value) -> Attribute | None:
    """The attribute that a constant op gives `value`."""
    op = value.op
    return op.attributes.get("value") if op is not None and CONSTANT in op.spec.traits else None


def constant_tensor(value: Value) -> ElementsAttr | None:
    """The same, if it is a tensor."""
    constant = constant_of(value)
    return constant if isinstance(constant, ElementsAttr) else None


def constant_ints(value: Value) -> list[int] | None:
    """The same as `small_ints`, such as a shape or a list of axes."""
    return small_ints(constant_of(value))


def small_ints(constant: Attribute | None, most: int = _MOST_INTS) -> list[int] | None:
    """The flat elements of a tensor of integers or booleans. The limit keeps a large splat from being expanded."""
    if isinstance(constant, DenseElementsAttr) and isinstance(constant.type.element, IntegerType):
        return constant.ints() if constant.size <= most else None
    return None
