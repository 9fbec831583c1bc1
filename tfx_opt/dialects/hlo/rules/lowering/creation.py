"""Ops that make tensors from numbers and from shapes."""

from __future__ import annotations

from tfx_opt.dialects.hlo.rules.building import require, static_shape
from tfx_opt.dialects.hlo.rules.lowering.primitives import take, widened, with_known
from tfx_opt.dialects.hlo.rules.lowering.table import lowers
from tfx_opt.dialects.hlo.rules.lowering.tensors import (
    Size,
    Tensor,
    full,
    iota,
    larger,
    product,
    vector,
    where,
)
from tfx_opt.ir import I32, FloatType, Operation, Type


@lowers("Fill")
def fill(shape: Tensor, value: Tensor, *, result_types: list[Type]) -> Tensor:
    return value.reshape(()).broadcast(with_known(result_types[0], shape.sizes()))


@lowers("Empty")
def empty(shape: Tensor, *, result_types: list[Type], init: bool = False) -> Tensor:
    return full(with_known(result_types[0], shape.sizes()), 0, result_types[0].element)


@lowers("FakeParam")
def unused_parameter(*, node: Operation) -> Tensor:
    return full(static_shape(node.result), 0, node.result.type.element)


@lowers("Range")
def numbers_in_range(start: Tensor, limit: Tensor, delta: Tensor, *, result_types: list[Type]) -> Tensor:
    count: Size | None = result_types[0].size
    if count is None:
        if isinstance(start.element, FloatType):
            steps = ((limit - start) / delta).apply("ceil")
        else:
            steps = (limit - start + where(delta > 0, delta - 1, delta + 1)) // delta
        count = steps.astype(I32).at_least(0)
    first = widened(start)
    return (first + iota([count], 0, first.element) * widened(delta)).astype(start.element)


@lowers("LinSpace")
def evenly_spaced(start: Tensor, stop: Tensor, number: Tensor) -> Tensor:
    (count,) = number.sizes()
    gaps, first, last = larger(count - 1, 1), widened(start), widened(stop)
    index = iota([count], 0)
    points = first + index.astype(first.element) * ((last - first) / full((), gaps, first.element))
    return where(index.equals(gaps), last, points).astype(start.element)


@lowers("Size")
def count_elements(x: Tensor, *, result_types: list[Type]) -> Tensor:
    return full((), product(x.shape), result_types[0].element)


@lowers("Rank")
def count_axes(x: Tensor) -> Tensor:
    return full((), x.rank, I32)


@lowers("BroadcastArgs")
def broadcast_shapes(first: Tensor, second: Tensor) -> Tensor:
    a, b = first.sizes(), second.sizes()
    a, b = [1] * (len(b) - len(a)) + a, [1] * (len(a) - len(b)) + b
    require(a, "both shapes are a scalar's")
    sizes = [where(x.equals(1) if isinstance(x, Tensor) else x == 1, y, x) for x, y in zip(a, b)]
    return vector(sizes).astype(first.element)


@lowers("ConcatOffset")
def offsets_of_parts(axis: Tensor, shapes: list[Tensor]) -> list[Tensor]:
    rank = shapes[0].static_size(0)
    is_along = iota([rank], 0).equals(axis.as_int() % rank)
    offsets = [full([rank], 0, shapes[0].element)]
    for shape in shapes[:-1]:
        offsets.append(offsets[-1] + where(is_along, shape, 0))
    return offsets


def _axis_names(source: str, destination: str, count: int) -> tuple[str, str]:
    """A vector of the spatial sizes alone has neither batch nor channels."""
    require(sorted(source) == sorted(destination), "its formats have different axes")
    if count == len(source):
        return source, destination
    return source.replace("N", "").replace("C", ""), destination.replace("N", "").replace("C", "")


@lowers("DataFormatVecPermute")
def reorder_sizes(x: Tensor, *, src_format: str, dst_format: str) -> Tensor:
    source, destination = _axis_names(src_format, dst_format, x.static_size(0))
    return take(x, vector([source.index(name) for name in destination]), 0)


@lowers("DataFormatDimMap")
def renumber_axes(x: Tensor, *, src_format: str, dst_format: str) -> Tensor:
    source, destination = _axis_names(src_format, dst_format, len(src_format))
    return take(vector([destination.index(name) for name in source]), (x + len(source)) % len(source), 0)
