"""Finds an op's shape function, loading families of them until one has it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from typing import TypeVar

from tfx_opt.dialects.tf.ops.table import facts_of
from tfx_opt.dialects.tf.shapes.query import Query
from tfx_opt.ir import TensorType
from tfx_opt.ir.spec import spec_for
from tfx_opt.shapes.dims import Dims

Result = Dims | TensorType
"""A result's shape, or its whole type where it is a handle whose contents are known."""
ShapeFunction = Callable[[Query], Result | Sequence[Result]]
"""Returns a list with one entry for each result, or one entry that holds for all results."""
F = TypeVar("F", bound=ShapeFunction)

FAMILIES = (
    "elementwise", "layout", "reductions", "slicing", "state", "matrices", "neural", "creation", "gather_scatter",
    "tensor_lists", "signals", "data", "distributed", "xla",
)  # fmt: skip
"""The modules of `ops`, the most used first."""

_BY_TRAIT = {
    "SameOperandsAndResultTypeResolveRef": "Abs",
    "SameOperandsAndResultShape": "Cast",
    "ResultsBroadcastableShape": "AddV2",
}
"""An op with one of these traits, and no function of its own, shares that of a typical op."""

_functions: dict[str, ShapeFunction] = {}


def shape_of(names: str) -> Callable[[F], F]:
    """Register the shape function of the `tf` ops named, with spaces between them."""

    def register(function: F) -> F:
        for name in names.split():
            assert name not in _functions, f"{name} has two shape functions"
            _functions[name] = function
        return function

    return register


@cache
def shape_function(op_name: str) -> ShapeFunction | None:
    if not op_name.startswith("tf.") or not facts_of(op_name):
        return None
    name, traits = op_name.removeprefix("tf."), spec_for(op_name).traits
    for family in FAMILIES:
        import_module(f"{__package__}.ops.{family}")
        if name in _functions:
            return _functions[name]
        # The first family holds the typical ops, and every exception to a trait.
        if typical := next((typical for trait, typical in _BY_TRAIT.items() if trait in traits), None):
            return _functions[typical]
    return None
