"""The ops that move elements about without reading them, and those that make or change sizes."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.hlo.ops.types import bounded, bounds_of
from tfx_opt.dialects.hlo.shapes.inference import rule
from tfx_opt.dialects.hlo.shapes.tensors import (
    Ints,
    Known,
    Ranked,
    check_axes,
    check_axis,
    check_lengths,
    one_element,
    sizes_agree,
    tensor,
)
from tfx_opt.dialects.quant.types import QuantizedType
from tfx_opt.ir import DYNAMIC, I32, Shape, Type
from tfx_opt.ir.types import INDEX, shapes_are_compatible
from tfx_opt.shapes.dims import MAX_RANK, concatenated, plus, require, same_shape, with_rank


def _element(operand: Type, result: Type | None) -> Type:
    """The axis of a quantized type moves with its dimension, so it is the result's that counts."""
    if result is not None and isinstance(operand.element, QuantizedType):
        one_element("all operands and results", operand, result)
        return result.element
    return operand.element


def shape_in(operand: Ranked, sizes: Sequence[int] | None, result: Type | None = None) -> Shape:
    """The shape that an operand holds, which are `sizes` if those are known, and which the result has."""
    require(operand.shape[0] <= MAX_RANK, f"no tensor has rank {operand.shape[0]}")
    require(min(sizes or (), default=0) >= 0, f"cannot make a tensor of the shape {sizes}")
    shape = same_shape(None if sizes is None else tuple(sizes), result.shape if result else None)
    return with_rank(shape, operand.shape[0])


def _check_vectors(rank: int, **vectors: Ranked) -> None:
    for name, vector in vectors.items():
        require(sizes_agree(vector.shape[0], rank), f"{name} must have {rank} elements, but is '{vector}'")
    require(len(set(vectors.values())) == 1, f"requires the same type for {', '.join(vectors)}")


@rule("broadcast")
def broadcast(operand: Ranked, *, broadcast_sizes: Ints) -> Type:
    require(min(broadcast_sizes, default=0) >= 0, "broadcast_sizes must not be negative")
    return tensor(broadcast_sizes + operand.shape, operand.element)


@rule("broadcast_in_dim")
def broadcast_in_dim(operand: Ranked, *, broadcast_dimensions: Ints, result: Type) -> Type:
    shape = result.shape
    require(shape is not None, "needs a ranked result")
    check_lengths(operand.rank, broadcast_dimensions=broadcast_dimensions)
    check_axes("broadcast_dimensions", broadcast_dimensions, len(shape or ()))
    for axis, (size, target) in enumerate(zip(operand.shape, broadcast_dimensions)):
        wanted = (shape or ())[target]
        require(size == 1 or sizes_agree(size, wanted), f"cannot broadcast dimension {axis} from {size} to {wanted}")
    return tensor(shape or (), _element(operand, result))


@rule("dynamic_broadcast_in_dim")
def dynamic_broadcast_in_dim(
    operand: Ranked,
    sizes: Ranked,
    *,
    broadcast_dimensions: Ints,
    known_expanding_dimensions: Ints = (),
    known_nonexpanding_dimensions: Ints = (),
    known: Known,
    result: Type | None = None,
) -> Type:
    check_axes("the known dimensions", known_expanding_dimensions + known_nonexpanding_dimensions, operand.rank)
    target = tensor(shape_in(sizes, known("output_dimensions"), result), _element(operand, result))
    return broadcast_in_dim(operand, broadcast_dimensions=broadcast_dimensions, result=target)


@rule("reshape")
def reshape(operand: Ranked, *, result: Type) -> Type:
    require(result.shape is not None, "needs a ranked result")
    require(
        None in (operand.size, result.size) or operand.size == result.size,
        f"cannot make {result.size} elements of {operand.size}",
    )
    return tensor(result.shape or (), _element(operand, result))


@rule("dynamic_reshape")
def dynamic_reshape(operand: Ranked, sizes: Ranked, *, known: Known, result: Type | None = None) -> Type:
    return reshape(operand, result=tensor(shape_in(sizes, known("output_shape"), result), _element(operand, result)))


@rule("transpose")
def transpose(operand: Ranked, *, permutation: Ints, result: Type | None = None) -> Type:
    check_lengths(operand.rank, permutation=permutation)
    check_axes("permutation", permutation, operand.rank)
    bounds = bounds_of(operand) or (DYNAMIC,) * operand.rank
    shape = tuple([operand.shape[axis] for axis in permutation])
    return bounded(shape, _element(operand, result), tuple([bounds[axis] for axis in permutation]))


@rule("reverse")
def reverse(operand: Ranked, *, dimensions: Ints) -> Type:
    check_axes("dimensions", dimensions, operand.rank)
    return operand


@rule("concatenate")
def concatenate(inputs: list[Ranked], *, dimension: int) -> Type:
    require(inputs, "expected 1 or more operands, but found 0")
    check_axis("dimension", dimension, inputs[0].rank)
    shape = concatenated([each.shape for each in inputs], dimension)
    return tensor(shape or (), one_element("all operands and results", *inputs))


@rule("slice")
def static_slice(operand: Ranked, *, start_indices: Ints, limit_indices: Ints, strides: Ints) -> Type:
    check_lengths(operand.rank, start_indices=start_indices, limit_indices=limit_indices, strides=strides)
    shape = []
    for axis, (size, start, limit, stride) in enumerate(zip(operand.shape, start_indices, limit_indices, strides)):
        is_inside = 0 <= start <= limit and (size == DYNAMIC or limit <= size)
        require(is_inside, f"cannot take {start}:{limit} of dimension {axis} of '{operand}'")
        require(stride > 0, f"strides must be positive, but one is {stride}")
        shape.append(-(-(limit - start) // stride))
    return tensor(shape, operand.element)


@rule("real_dynamic_slice")
def real_dynamic_slice(operand: Ranked, starts: Ranked, limits: Ranked, steps: Ranked, *, known: Known) -> Type:
    _check_vectors(operand.rank, start_indices=starts, limit_indices=limits, strides=steps)
    ranges = {name: known(name) for name in ("start_indices", "limit_indices", "strides")}
    if None in ranges.values():
        return tensor((DYNAMIC,) * operand.rank, operand.element)
    return static_slice(operand, **ranges)


def _check_window(operand: Ranked, starts: list[Ranked], sizes: Sequence[int]) -> None:
    check_lengths(operand.rank, start_indices=starts)
    require(len(set(starts)) <= 1, "requires the same type for all start_indices")
    for axis, (size, limit) in enumerate(zip(sizes, operand.shape)):
        require(limit == DYNAMIC or size <= limit, f"a slice of {size} does not fit dimension {axis} of '{operand}'")


@rule("dynamic_slice")
def dynamic_slice(operand: Ranked, starts: list[Ranked], *, slice_sizes: Ints) -> Type:
    check_lengths(operand.rank, slice_sizes=slice_sizes)
    require(min(slice_sizes, default=0) >= 0, "slice_sizes must not be negative")
    _check_window(operand, starts, slice_sizes)
    return tensor(slice_sizes, operand.element)


@rule("dynamic_update_slice")
def dynamic_update_slice(operand: Ranked, update: Ranked, starts: list[Ranked]) -> Type:
    one_element("the operand and the update", operand, update)
    require(update.rank == operand.rank, "requires the same rank for the operand and the update")
    _check_window(operand, starts, update.shape)
    return operand


@rule("pad")
def pad(
    operand: Ranked, filler: Type, *, edge_padding_low: Ints, edge_padding_high: Ints, interior_padding: Ints
) -> Type:
    lows, highs, gaps = edge_padding_low, edge_padding_high, interior_padding
    check_lengths(operand.rank, edge_padding_low=lows, edge_padding_high=highs, interior_padding=gaps)
    require(min(gaps, default=0) >= 0, "interior_padding must not be negative")
    shape = [
        plus(size, low + high + max(size - 1, 0) * gap)
        for size, low, high, gap in zip(operand.shape, lows, highs, gaps)
    ]
    return tensor(shape, one_element("the operand and the padding", operand, filler))


@rule("dynamic_pad")
def dynamic_pad(operand: Ranked, filler: Type, lows: Ranked, highs: Ranked, gaps: Ranked, *, known: Known) -> Type:
    _check_vectors(operand.rank, edge_padding_low=lows, edge_padding_high=highs, interior_padding=gaps)
    amounts = {name: known(name) for name in ("edge_padding_low", "edge_padding_high", "interior_padding")}
    if None in amounts.values():
        return tensor((DYNAMIC,) * operand.rank, one_element("the operand and the padding", operand, filler))
    return pad(operand, filler, **amounts)


@rule("iota")
def iota(*, iota_dimension: int, result: Type) -> Type:
    check_axis("iota_dimension", iota_dimension, result.rank or 0)
    return result


@rule("dynamic_iota")
def dynamic_iota(sizes: Ranked, *, iota_dimension: int, known: Known, result: Type) -> Type:
    shape = shape_in(sizes, known("output_shape"), result)
    return iota(iota_dimension=iota_dimension, result=tensor(shape, result.element))


@rule("get_dimension_size")
def get_dimension_size(operand: Ranked, *, dimension: int) -> Type:
    check_axis("dimension", dimension, operand.rank)
    return tensor((), I32)


@rule("set_dimension_size")
def set_dimension_size(operand: Ranked, size: Ranked, *, dimension: int) -> Type:
    """The old size becomes the bound."""
    check_axis("dimension", dimension, operand.rank)
    require(shapes_are_compatible(size.shape, ()), "the size must be a scalar")
    shape, bounds = list(operand.shape), list(bounds_of(operand) or (DYNAMIC,) * operand.rank)
    if shape[dimension] != DYNAMIC:
        shape[dimension], bounds[dimension] = DYNAMIC, shape[dimension]
    return bounded(tuple(shape), operand.element, tuple(bounds))


@rule("mhlo.minimum_broadcast_shapes")
def minimum_broadcast_shapes(shapes: list[Type]) -> list[Type]:
    require(len(shapes) >= 2, "needs at least two shapes")
    return [tensor((DYNAMIC,), INDEX)] * len(shapes)
