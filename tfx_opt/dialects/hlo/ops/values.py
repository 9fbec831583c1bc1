"""An op's attributes as Python values, which are the same whichever of the twins it belongs to."""

from __future__ import annotations

from typing import Any

from tfx_opt.ir import Attribute, DenseElementsAttr, Operation
from tfx_opt.ir.dialect import spec_for
from tfx_opt.numerics.attributes import python_value


def value_of(op: Operation, name: str) -> Any:
    """An attribute or its default, or None. An enum is its word, and a structured attribute is StableHLO's.

    Integers are a tuple, or a tuple of rows, whether they are written `array<...>` or `dense<...>`. The `value` of a
    constant stays an attribute.
    """
    attribute = op.get_attr(name, Attribute)
    if attribute is None or name == "value":
        return attribute
    if not isinstance(attribute, DenseElementsAttr):
        return python_value(attribute, lambda own: own.for_kernels())
    numbers, shape = tuple(attribute.ints()), attribute.type.shape or ()
    return (
        tuple([numbers[row * shape[1] : (row + 1) * shape[1]] for row in range(shape[0])])
        if len(shape) == 2
        else numbers
    )


def attribute_for(op_name: str, name: str, value: Any) -> Attribute:
    """The inverse of `value_of`: what an op of this name holds for a list of numbers, a word, or either twin."""
    make = spec_for(op_name).attributes[name].constraint.make
    made = make(value) if make else None
    if made is None and not isinstance(value, Attribute):
        raise TypeError(f"{value!r} cannot be the attribute '{name}' of '{op_name}'")
    return made or value
