"""Shrinks a model to its structure."""

from __future__ import annotations

from tfx_opt.ir import DenseElementsAttr, FloatType, Operation
from tfx_opt.ir.elements import element_bytes


def splat_weights(root: Operation) -> None:
    """Fill each float constant with its first element. Integers stay, since they are shapes, axes and indices."""
    for op in root.walk("tf.Const"):
        value = op.get_attr("value", DenseElementsAttr)
        if value is not None and isinstance(value.type.element, FloatType):
            op.set_attr("value", DenseElementsAttr(value.type, value.data[: element_bytes(value.type.element)]))
