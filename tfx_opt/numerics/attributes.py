"""Attributes as the Python values that kernels, patterns and conversion rules see. Only a tensor loads numpy."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfx_opt.ir.attributes import (
    UNIT,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    TypeAttr,
)
from tfx_opt.ir.elements import ElementsAttr
from tfx_opt.ir.types import I1, FloatType


def python_value(attribute: Attribute, otherwise: Callable[[Attribute], object]) -> Any:
    """A number, a string, a type, a tuple or an array. `otherwise` gives the value of a dialect's own attribute."""
    match attribute:
        case IntegerAttr():
            return bool(attribute.value) if attribute.type is I1 else attribute.value
        case StringAttr() | FloatAttr() | TypeAttr():
            return attribute.value
        case ArrayAttr():
            return tuple([python_value(element, otherwise) for element in attribute])
        case DenseArrayAttr(element=FloatType() as element):
            return tuple(map(element.format.decode, attribute.values))
        case DenseArrayAttr():
            return attribute.values
        case ElementsAttr():
            from tfx_opt.numerics.constants import to_array

            return to_array(attribute)
    return True if attribute is UNIT else otherwise(attribute)
