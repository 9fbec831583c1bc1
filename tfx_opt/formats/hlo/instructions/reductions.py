"""Ops that apply a region to elements: reductions, windows, sorts and maps. Also batch normalization."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle

from tfx_opt.dialects.hlo.ops.table import short_name
from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.formats.hlo import fields
from tfx_opt.formats.hlo.builder import Builder, exports
from tfx_opt.formats.hlo.program import Field, Instruction
from tfx_opt.formats.hlo.shapes import NotHloError, Shape, shape_of
from tfx_opt.ir import (
    Operation,
    Value,
)


def promoted(hlo: Builder, op: Operation, values: Sequence[Value]) -> list[Instruction]:
    """StableHLO may accumulate in a wider type than its operands have. HLO needs them in the results' types."""
    elements = cycle([shape_of(result.type).element for result in op.results])
    return [hlo.convert(hlo.value(value), element) for value, element in zip(values, elements)]


def reducer(hlo: Builder, op: Operation) -> Field:
    return fields.calls(to_apply=hlo.region(op.regions[0], "reducer"))


def sum_of(hlo: Builder, element: str) -> Field:
    """A reducer for ops that have no region."""
    inner, scalar = Builder(hlo.parts), Shape(element)
    total = inner.add("or" if element == "pred" else "add", scalar, [inner.parameter(scalar), inner.parameter(scalar)])
    return fields.calls(to_apply=inner.finish("sum", total))


@exports("reduce")
def _reduce(hlo: Builder, op: Operation) -> Instruction:
    axes = fields.dimensions(value_of(op, "dimensions"))
    return hlo.add("reduce", hlo.result_shape(op), promoted(hlo, op, op.operands), axes, reducer(hlo, op))


@exports("reduce_window")
def _reduce_window(hlo: Builder, op: Operation) -> Instruction:
    names = ("window_dimensions", "window_strides", "padding", "base_dilations", "window_dilations")
    window = fields.window(*[value_of(op, name) for name in names])
    return hlo.add("reduce-window", hlo.result_shape(op), promoted(hlo, op, op.operands), window, reducer(hlo, op))


@exports("select_and_scatter")
def _select_and_scatter(hlo: Builder, op: Operation) -> Instruction:
    shape = hlo.result_shape(op)
    if op.result.type.element is not op.operands[0].type.element:
        raise NotHloError("selects and scatters in different types, which HLO cannot", "convert its operands first")
    sizes = value_of(op, "window_dimensions") or [1] * shape.rank
    window = fields.window(sizes, value_of(op, "window_strides"), value_of(op, "padding"))
    regions = fields.calls(select=hlo.region(op.regions[0], "select"), scatter=hlo.region(op.regions[1], "scatter"))
    return hlo.like(op, "select-and-scatter", window, regions)


@exports("map")
def _map(hlo: Builder, op: Operation) -> Instruction:
    mapped = fields.calls(to_apply=hlo.region(op.regions[0], "mapped"))
    return hlo.like(op, "map", fields.dimensions(value_of(op, "dimensions")), mapped)


@exports("sort")
def _sort(hlo: Builder, op: Operation) -> Instruction:
    axis = fields.dimensions([value_of(op, "dimension") % hlo.value(op.operands[0]).shape.rank])
    comparator = fields.calls(to_apply=hlo.region(op.regions[0], "comparator"))
    return hlo.like(op, "sort", axis, fields.flag("is_stable", op.get_flag("is_stable")), comparator)


@exports("mhlo.topk")
def _top_k(hlo: Builder, op: Operation) -> Instruction:
    is_largest = value_of(op, "largest")
    order = Field(f"largest={str(is_largest).lower()}", {"largest": is_largest})
    return hlo.like(op, "topk", fields.plain("k", value_of(op, "k")), order)


@exports("batch_norm_inference batch_norm_training batch_norm_grad")
def _batch_norm(hlo: Builder, op: Operation) -> Instruction:
    given = [fields.plain(name, value_of(op, name)) for name in ("epsilon", "feature_index")]
    return hlo.like(op, short_name(op).replace("_", "-"), *given)
