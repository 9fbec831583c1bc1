"""Sorting, which is always stable here."""

from collections.abc import Iterator, Sequence

import numpy as np

from tfx_opt.dialects.hlo.kernels.arithmetic import order_key
from tfx_opt.dialects.hlo.kernels.bodies import Body
from tfx_opt.dialects.hlo.kernels.declaring import computable, op
from tfx_opt.dialects.hlo.ops.table import short_name
from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.kernels.evaluation import RegionFunction
from tfx_opt.kernels.operands import AnyArray
from tfx_opt.numerics.arrays import Array, writable
from tfx_opt.numerics.errors import require


@op("sort")
def sort(inputs: list[AnyArray], *, dimension: int = -1, comparator: RegionFunction) -> list[Array]:
    rows, precedes = [np.moveaxis(x, dimension, -1) for x in inputs], Body(comparator)
    order = _order_by_key(rows, precedes)
    if order is None:
        order = _order_by_network(rows, precedes)
    return [np.moveaxis(np.take_along_axis(row, order, -1), -1, dimension) for row in rows]


@op("chlo.top_k mhlo.topk")
def top_k(x: Array, *, k: int, largest: bool = True) -> tuple[Array, Array]:
    require(0 <= k <= x.shape[-1], f"cannot take {k} of {x.shape[-1]} elements")
    order = _order(order_key(computable(x), "TOTALORDER"), descending=largest)[..., :k]
    return np.take_along_axis(x, order, -1), order


def _order(keys: Array, descending: bool) -> Array:
    if not descending:
        return np.argsort(keys, kind="stable")
    return keys.shape[-1] - 1 - np.argsort(keys[..., ::-1], kind="stable")[..., ::-1]


def _order_by_key(rows: Sequence[Array], precedes: Body) -> Array | None:
    """None unless the region only compares the two elements of one input."""
    compare = precedes.only_op()
    if compare is None or short_name(compare) != "compare":
        return None
    left, right = [operand.index for operand in compare.operands]
    direction = value_of(compare, "comparison_direction")
    if left ^ 1 != right or direction not in ("LT", "GT"):
        return None
    keys = order_key(computable(rows[left // 2]), value_of(compare, "compare_type"))
    return _order(keys, descending=(direction == "GT") == (left < right))


def _order_by_network(rows: Sequence[Array], precedes: Body) -> Array:
    count = rows[0].shape[-1]
    order = writable(np.broadcast_to(np.arange(count), rows[0].shape))
    for low, high in _exchanges(count):
        first, second = order[..., low], order[..., high]
        pairs = [[np.take_along_axis(row, each, -1) for each in (first, second)] for row in rows]
        (is_before,) = precedes(*[each for pair in pairs for each in pair])
        (is_after,) = precedes(*[each for pair in pairs for each in reversed(pair)])
        swaps = np.where(is_before == is_after, second < first, is_after)
        order[..., low], order[..., high] = np.where(swaps, second, first), np.where(swaps, first, second)
    return order


def _exchanges(count: int) -> Iterator[tuple[Array, Array]]:
    """Batcher's merge exchange: rounds of pairs of places that sort any row, whatever its elements are."""
    places, top = np.arange(count), 1 << max(count - 1, 0).bit_length() >> 1
    bit = top
    while bit:
        span, wanted, distance = top, 0, bit
        while distance > 0:
            low = places[(places & bit == wanted) & (places + distance < count)]
            yield low, low + distance
            span, wanted, distance = span >> 1, bit, span - bit
        bit >>= 1
