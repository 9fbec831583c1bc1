"""Reading and making constants, without numpy."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.ir import I32, Builder, DenseElementsAttr, ElementsAttr, IntegerType, TensorType, Type, Value

_MOST_INTS = 1 << 16


def constant_attr(value: Value) -> ElementsAttr | None:
    """The tensor that a `tf.Const` or an `arith.constant` gives `value`."""
    op = value.defined_by("tf.Const", "arith.constant")
    return op.get_attr("value", ElementsAttr) if op else None


def constant_ints(value: Value) -> list[int] | None:
    """The flat elements of an integer or boolean constant that is small enough to be a shape or a list of axes."""
    attribute = constant_attr(value)
    if isinstance(attribute, DenseElementsAttr) and isinstance(attribute.type.element, IntegerType):
        return attribute.ints() if attribute.size <= _MOST_INTS else None
    return None


def build_constant(build: Builder, value: ElementsAttr | complex | Sequence[complex], element: Type = I32) -> Value:
    """A `tf.Const` of an attribute, or of a Python number or list of numbers with the type `element`."""
    if isinstance(value, Sequence):
        value = DenseElementsAttr.of(TensorType((len(value),), element), value)
    elif not isinstance(value, ElementsAttr):
        value = DenseElementsAttr.of(TensorType((), element), [value])
    return build("tf.Const", type=value.type, value=value)
