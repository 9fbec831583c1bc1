"""Reductions, and ops that search or sort."""

from __future__ import annotations

import math
from collections.abc import Callable

from tfx_opt.dialects.hlo.rules.building import require
from tfx_opt.dialects.hlo.rules.lowering.primitives import (
    expanded,
    extreme,
    greatest,
    least,
    on_scalars,
    part,
    reduce,
    replaced,
    sort,
    take,
    total,
    widened,
    with_known,
)
from tfx_opt.dialects.hlo.rules.lowering.table import lowers
from tfx_opt.dialects.hlo.rules.lowering.tensors import (
    Tensor,
    constant,
    emit,
    full,
    iota,
    larger,
    product,
    where,
)
from tfx_opt.ir import F32, I32, I64, FloatType, IntegerType, Operation, Type
from tfx_opt.rewrite.expressions import Decline


def _multiplied(x: Tensor, *axes: int) -> Tensor:
    return reduce("multiply", widened(x), axes)


def _mean(x: Tensor, *axes: int) -> Tensor:
    count = product([x.shape[axis] for axis in axes])
    if isinstance(x.element, IntegerType):
        x, count = x.astype(IntegerType(64, x.element.prefix)), larger(count, 1)
    summed = total(widened(x), *axes)
    return summed / full((), count, summed.element)


def _norm(x: Tensor, *axes: int) -> Tensor:
    require(not isinstance(x.element, IntegerType), "it has integers")
    size = widened(x.apply("abs"))
    return total(size * size, *axes).apply("sqrt")


_REDUCTIONS: dict[str, Callable[..., Tensor]] = {
    "Sum": total,
    "Prod": _multiplied,
    "Max": greatest,
    "Min": least,
    "Any": greatest,
    "All": least,
    "Mean": _mean,
    "EuclideanNorm": _norm,
}


@lowers(" ".join(_REDUCTIONS))
def reduce_axes(x: Tensor, axes: Tensor, *, node: Operation, keep_dims: bool = False) -> Tensor:
    chosen = sorted({x.axis(axis) for axis in axes.ints()})
    reduced = _REDUCTIONS[node.name.removeprefix("tf.")](x, *chosen).astype(x.element)
    if not (keep_dims and chosen):
        return reduced
    return reduced.reshape([1 if axis in chosen else size for axis, size in enumerate(x.shape)])


def _kept(reduced: Tensor, x: Tensor, axis: int) -> Tensor:
    """Spread again along the axis that it was reduced over."""
    return reduced.broadcast(x.shape, replaced(range(x.rank), x.axis(axis)))


@lowers("Softmax LogSoftmax")
def softmax(logits: Tensor, *, node: Operation) -> Tensor:
    shifted = logits - _kept(greatest(logits, -1), logits, -1)
    powers = shifted.apply("exponential")
    if node.name == "tf.Softmax":
        return powers / _kept(total(powers, -1), logits, -1)
    return shifted - _kept(total(powers, -1).apply("log"), logits, -1)


@lowers("CumulativeLogsumexp")
def running_log_sum(x: Tensor, axis: Tensor, *, exclusive: bool = False, reverse: bool = False) -> Tensor:
    def log_sum(a: Tensor, b: Tensor) -> Tensor:
        low, high = a.at_most(b), a.at_least(b)
        return where(high.apply("is_finite"), high + (low - high).apply("exponential").apply("log_plus_one"), high)

    x, along = widened(x), x.axis(axis.as_int())
    size = x.static_size(along)
    if not size:
        return x
    margins = (size, -1) if exclusive else (size - 1, 0)
    return emit(
        "reduce_window",
        x,
        full((), -math.inf, x.element),
        window_dimensions=replaced([1] * x.rank, along, size),
        padding=replaced([(0, 0)] * x.rank, along, margins[::-1] if reverse else margins),
        regions=[on_scalars(x.element, log_sum)],
    )


def first_best(x: Tensor, axis: int, sign: int) -> Tensor:
    """The index of the greatest element, or with a negative sign of the least. NaN never wins."""
    if isinstance(x.element, FloatType):
        x = where(x.equals(x), x, extreme(x.element, -sign))
    best = greatest(x, axis) if sign > 0 else least(x, axis)
    places = iota(x.shape, x.axis(axis))
    return least(where(x.equals(_kept(best, x, axis)), places, extreme(I32, 1)), axis)


@lowers("ArgMax ArgMin")
def place_of_best(x: Tensor, axis: Tensor, *, node: Operation) -> Tensor:
    return first_best(x, axis.as_int(), 1 if node.name == "tf.ArgMax" else -1)


def _first_sorted(x: Tensor, count: Tensor | int, axis: int, descending: bool) -> list[Tensor]:
    ordered = sort(x, iota(x.shape, x.axis(axis)), axis=axis, descending=descending)
    return [part(each, axis, 0, count) for each in ordered]


@lowers("TopKV2")
def top_k(x: Tensor, k: Tensor, *, result_types: list[Type], sorted: bool = True) -> list[Tensor]:
    return _first_sorted(x, with_known(result_types[0], [*x.shape[:-1], *k.sizes()])[-1], -1, descending=True)


@lowers("ApproxTopK")
def exact_top_k(
    x: Tensor, *, node: Operation, k: int, reduction_dimension: int = -1, is_max_k: bool = True
) -> list[Tensor]:
    require(node.get_flag("aggregate_to_topk"), "it does not aggregate")
    return _first_sorted(x, k, reduction_dimension, is_max_k)


@lowers("NthElement")
def nth_element(x: Tensor, n: Tensor, *, node: Operation, reverse: bool = False) -> Tensor:
    return take(sort(x, descending=reverse)[0], n, -1)


@lowers("Where Unique UniqueV2 UniqueWithCounts DynamicPartition ListDiff")
def sized_by_data(*operands: Tensor, node: Operation) -> Tensor:
    raise Decline("the size of its result depends on the data")


@lowers("InTopKV2")
def in_top_k(predictions: Tensor, targets: Tensor, k: Tensor) -> Tensor:
    require(predictions.rank == 2, "its predictions are no matrix")
    scores = take(predictions, targets, 1, batch=1)
    better = total((predictions > expanded(scores, 1)).astype(k.element), 1)
    is_class = (targets >= 0) & (targets.astype(I64) < full((), predictions.shape[1], I64))
    return is_class & least(predictions.apply("is_finite"), 1) & (better < k)


@lowers("LowerBound UpperBound")
def search_sorted(rows: Tensor, values: Tensor, *, node: Operation) -> Tensor:
    rows, values = expanded(rows, 1), expanded(values, 2)
    return total((rows < values if node.name == "tf.LowerBound" else ~(values < rows)).astype(I32), 2)


@lowers("Bucketize")
def bucketize(x: Tensor, *, boundaries: tuple[float, ...]) -> Tensor:
    import numpy as np

    x = x if isinstance(x.element, FloatType) else x.astype(F32)
    return total((~(expanded(x, -1) < constant(np.array(boundaries), x.element))).astype(I32), -1)
