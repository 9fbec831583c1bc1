"""Finds an op's shape function."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

from tfx_opt.dialects.tf.ops.table import facts_of
from tfx_opt.dialects.tf.shapes.query import Query
from tfx_opt.ir import TensorType
from tfx_opt.ir.dialect import spec_for
from tfx_opt.shapes.dims import Dims
from tfx_opt.support.registry import Registry

Result = Dims | TensorType
"""A result's shape, or its whole type where it is a handle whose contents are known."""
ShapeFunction = Callable[[Query], Result | Sequence[Result]]
"""Returns a list with one entry for each result, or one entry that holds for all results."""
F = TypeVar("F", bound=ShapeFunction)

_BY_TRAIT = {
    "SameOperandsAndResultTypeResolveRef": "Abs",
    "SameOperandsAndResultShape": "Cast",
    "ResultsBroadcastableShape": "AddV2",
}
"""An op with one of these traits, and no function of its own, shares that of a typical op."""

SHAPE_FUNCTIONS = Registry[ShapeFunction]("tf-shape")


def shape_of(names: str) -> Callable[[F], F]:
    """Register the shape function of the `tf` ops named, with spaces between them."""
    return SHAPE_FUNCTIONS(*[f"tf.{name}" for name in names.split()])


@cache
def shape_function(op_name: str) -> ShapeFunction | None:
    if not op_name.startswith("tf.") or not facts_of(op_name):
        return None
    traits = spec_for(op_name).traits
    typical = next((f"tf.{typical}" for trait, typical in _BY_TRAIT.items() if trait in traits), op_name)
    return SHAPE_FUNCTIONS.get(op_name) or SHAPE_FUNCTIONS.get(typical)
