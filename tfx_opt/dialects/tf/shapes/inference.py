"""Infers the result types of one op."""

from __future__ import annotations

from typing import cast

from tfx_opt.dialects.tf.shapes.known_values import KnownValues
from tfx_opt.dialects.tf.shapes.query import Query
from tfx_opt.dialects.tf.shapes.refinement import meet
from tfx_opt.dialects.tf.shapes.registry import Result, ShapeFunction, shape_function
from tfx_opt.ir import DYNAMIC, Operation, TensorType, Type
from tfx_opt.ir.types import UNINFERRED
from tfx_opt.shapes.dims import MAX_SIZE, ShapeError, require


def has_shape_function(op_name: str) -> bool:
    return shape_function(op_name) is not None


def infer_types(op: Operation, values: KnownValues | None = None) -> list[Type]:
    """The op's result types, with all that its operands and attributes add to them.

    Element types stay, and so does everything else if the op has no shape function or makes no sense.
    Share one `values` among the ops of a graph, so that each constant is worked out once.
    """
    if UNINFERRED in op.result_types:
        return _infer_from_nothing(op)
    try:
        return run_shape_function(op, values)
    except ShapeError:
        return op.result_types


def _infer_from_nothing(op: Operation) -> list[Type]:
    from tfx_opt.dialects.tf.shapes.new_ops import with_elements

    types = with_elements(op)
    if UNINFERRED in types:
        return types
    probe = Operation(op.spec, list(op.operands), types, op.attributes, op.location)
    try:
        return infer_types(probe)
    finally:
        probe.erase()


def refine_results(op: Operation, values: KnownValues | None = None) -> bool:
    """Give a new op, whose results nothing uses yet, the types of `infer_types`.

    True if any op with its attributes and types would get the same, whatever the values of its operands.
    """
    query = Query(op, values or KnownValues())
    is_bare = UNINFERRED in op.result_types
    try:
        types = _infer_from_nothing(op) if is_bare else answer(query)
    except ShapeError:
        return False
    for result, type in zip(op.results, types):
        result.set_type(type)
    return not (is_bare or query.has_read_values)


def run_shape_function(op: Operation, values: KnownValues | None = None) -> list[Type]:
    """Like `infer_types`, but an op that makes no sense raises `ShapeError`."""
    return answer(Query(op, values or KnownValues()))


def answer(query: Query) -> list[Type]:
    """The result types of the query's op. This may raise `ShapeError`."""
    types = query.op.result_types
    function = shape_function(query.op.name)
    if function is None:
        return types
    return list(map(meet, types, returned_types(function, query, types)))


def returned_types(function: ShapeFunction, query: Query, types: list[Type]) -> list[Type]:
    """What the function alone says of results that have the elements of `types`. This may raise `ShapeError`."""
    try:
        returned = function(query)
    except ShapeError:
        raise
    except (ValueError, IndexError, ArithmeticError) as error:  # Such as a list attribute of the wrong length.
        raise ShapeError("has operands or attributes that do not fit together") from error
    results = returned if isinstance(returned, list) else [cast(Result, returned)] * len(types)
    require(len(results) == len(types), f"must have {len(results)} results")
    return [_as_type(result, type.element) for type, result in zip(types, results)]


def _as_type(result: Result, element: Type) -> TensorType:
    if isinstance(result, TensorType):
        return result
    require(all(DYNAMIC <= size <= MAX_SIZE for size in result or ()), "a dimension is out of range")
    return TensorType(result, element)
