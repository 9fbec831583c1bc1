"""Making constants, without numpy."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.ir import I32, Builder, DenseElementsAttr, ElementsAttr, TensorType, Type, Value


def build_constant(build: Builder, value: ElementsAttr | complex | Sequence[complex], element: Type = I32) -> Value:
    """A `tf.Const` of an attribute, or of a Python number or list of numbers with the type `element`."""
    if isinstance(value, Sequence):
        value = DenseElementsAttr.of(TensorType((len(value),), element), value)
    elif not isinstance(value, ElementsAttr):
        value = DenseElementsAttr.of(TensorType((), element), [value])
    return build("tf.Const", type=value.type, value=value)
