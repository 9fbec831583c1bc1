"""The ops that are a few StableHLO ops, with no approximation."""

from __future__ import annotations

import math
from collections.abc import Sequence

from tfx_opt.dialects.hlo.ops.attributes import DotDimensions
from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.dialects.hlo.rules.building import (
    add,
    body,
    broadcast,
    compare,
    conjugate,
    full_like,
    hlo,
    iota,
    is_complex,
    is_float,
    rank_of,
    reduce_window,
    select,
    shape_of,
    sizes_of,
    slice_along,
    static_shape,
    subtract,
    tensor,
    transpose,
)
from tfx_opt.dialects.hlo.rules.chlo.conversion import lowers_chlo
from tfx_opt.ir import FloatType, IntegerType, Operation, Type, Value


@lowers_chlo("tan")
def tan(x: Value) -> Value:
    return hlo.tan(x)


@lowers_chlo("conj")
def conj(x: Value) -> Value:
    return conjugate(x)


@lowers_chlo("square")
def square(x: Value) -> Value:
    if not is_complex(x):
        return hlo.multiply(x, x)
    real, imaginary = hlo.real(x), hlo.imag(x)  # A difference of squares would cancel, and overflow sooner.
    product = hlo.multiply(real, imaginary)
    return hlo.complex(hlo.multiply(hlo.subtract(real, imaginary), hlo.add(real, imaginary)), hlo.add(product, product))


def _is_infinity(x: Value, infinity: float) -> Value:
    element = x.type.element
    if isinstance(element, FloatType) and element.format.specials != "ieee":
        return compare("LT", x, x)  # The type has none.
    return compare("EQ", x, infinity)


@lowers_chlo("is_inf")
def is_inf(x: Value) -> Value:
    return _is_infinity(hlo.abs(x), math.inf)


@lowers_chlo("is_pos_inf")
def is_pos_inf(x: Value) -> Value:
    return _is_infinity(x, math.inf)


@lowers_chlo("is_neg_inf")
def is_neg_inf(x: Value) -> Value:
    return _is_infinity(x, -math.inf)


@lowers_chlo("next_after")
def next_after(x: Value, y: Value) -> Value:
    """Sizes are compared by their bits, since hardware may take a subnormal number for zero."""
    element = x.type.element
    assert isinstance(element, FloatType)
    unsigned, sign_bit = IntegerType(element.width, "ui"), 1 << element.width - 1
    bits, goal = [hlo.bitcast_convert(each, type=tensor(shape_of(each), unsigned)) for each in (x, y)]
    signs = full_like(bits, sign_bit)
    own_sign, goal_sign = hlo.and_(bits, signs), hlo.and_(goal, signs)
    size, goal_size = hlo.xor(bits, own_sign), hlo.xor(goal, goal_sign)
    shrinks = hlo.or_(compare("NE", own_sign, goal_sign), compare("GT", size, goal_size))
    moved = select(compare("EQ", size, 0), add(goal_sign, 1), select(shrinks, subtract(bits, 1), add(bits, 1)))
    has_arrived = hlo.or_(compare("EQ", bits, goal), compare("EQ", hlo.or_(size, goal_size), 0))
    result = hlo.bitcast_convert(select(has_arrived, goal, moved), type=x.type)
    return select(hlo.or_(compare("NE", x, x), compare("NE", y, y)), math.nan, result)


@lowers_chlo("top_k")
def top_k(x: Value, *, k: int) -> list[Value]:
    last = rank_of(x) - 1
    places = iota(sizes_of(x), last)
    order = {"compare_type": "TOTALORDER"} if is_float(x) else {}
    scalars = [tensor((), each.type.element) for each in (x, x, places, places)]
    precedes = body(scalars, lambda a, b, *_: hlo.compare(a, b, comparison_direction="GT", **order))
    ordered = hlo.results(
        "sort", [x, places], dimension=last, is_stable=True, regions=[precedes], types=[x.type, places.type]
    )
    return [slice_along(each, last, 0, k) for each in ordered]


@lowers_chlo("ragged_dot")
def ragged_dot(lhs: Value, rhs: Value, group_sizes: Value, *, node: Operation, result_types: Sequence[Type]) -> Value:
    """`lhs` gets a last axis for the groups, and zeros outside each. That axis is summed over, or leads the result."""
    numbers, type = value_of(node, "ragged_dot_dimension_numbers"), result_types[0]
    batched, summed, (axis,) = (
        numbers.lhs_batching_dimensions,
        numbers.lhs_contracting_dimensions,
        numbers.lhs_ragged_dimensions,
    )
    precisions = value_of(node, "precision_config")

    def product(left: Value, also_summed: Sequence[int], result: Type) -> Value:
        right_summed = (*numbers.rhs_contracting_dimensions, *numbers.rhs_group_dimensions)
        dimensions = DotDimensions(batched, numbers.rhs_batching_dimensions, (*summed, *also_summed), right_summed)
        options = {"precision_config": list(precisions)} if precisions else {}
        return hlo.dot_general(left, rhs, dot_dimension_numbers=dimensions, type=result, **options)

    if axis in batched:
        return product(lhs, (), type)
    rank = rank_of(lhs)
    peers = list(summed) if axis in summed else [each for each in range(rank) if each not in (*batched, *summed)]
    leading = [*batched, *peers[: peers.index(axis)]] if rank_of(group_sizes) > 1 else []
    grouped = _by_group(lhs, axis, group_sizes, leading)
    if axis not in summed:
        return product(grouped, [rank], type)
    groups, *rest = type.shape or ()
    place = rank - len(summed)
    result = product(grouped, (), tensor([*rest[:place], groups, *rest[place:]], type.element))
    return transpose(result, [place, *range(place), *range(place + 1, len(rest) + 1)])


def _by_group(x: Value, axis: int, group_sizes: Value, leading: Sequence[int]) -> Value:
    *outer, count = static_shape(group_sizes)
    padding = [*[(0, 0)] * len(outer), (count - 1, 0)]
    ends = reduce_window("add", group_sizes, [*[1] * len(outer), count], padding=padding)
    sizes, axes = [*sizes_of(x), count], [*leading, rank_of(x)]
    places = iota(sizes, axis, group_sizes.type.element)
    start, end = [broadcast(each, sizes, axes) for each in (subtract(ends, group_sizes), ends)]
    is_inside = hlo.and_(compare("GE", places, start), compare("LT", places, end))
    return select(is_inside, broadcast(x, sizes, range(rank_of(x))), 0)
