"""The ops that choose elements by their indices or by their order."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.hlo.ops.attributes import GatherDimensions, ScatterDimensions
from tfx_opt.dialects.hlo.shapes.inference import rule
from tfx_opt.dialects.hlo.shapes.tensors import (
    Ints,
    Known,
    Ranked,
    check_axes,
    check_axis,
    check_lengths,
    one_shape,
    others,
    sizes_agree,
    tensor,
)
from tfx_opt.dialects.hlo.shapes.windows import reduced_elements
from tfx_opt.ir import DYNAMIC, I32, Shape, TensorType, Type
from tfx_opt.shapes.dims import axis_in, gathered, require, same_shape, with_rank


def _check_indices(
    operand: Shape, indices: Shape, vector_axis: int, index_map: Ints, dropped: Ints, batching: tuple[Ints, Ints]
) -> None:
    """What a gather and a scatter share. `dropped` are the operand's dimensions that a window does not have."""
    in_operand, in_indices = batching
    check_axis("index_vector_dim", vector_axis, len(indices) + 1)
    length = indices[vector_axis] if vector_axis < len(indices) else 1
    require(sizes_agree(length, len(index_map)), f"an index has {length} elements, but {len(index_map)} are mapped")
    check_axes("the operand's batching dimensions", in_operand, len(operand), ascending=True)
    check_axes("the dimensions that a window lacks", dropped, len(operand), ascending=True)
    check_axes("the dimensions that a window lacks, and the batching ones", dropped + in_operand, len(operand))
    check_axes("the indexed dimensions, and the batching ones", index_map + in_operand, len(operand))
    check_axes("the batching dimensions of the indices", in_indices, len(indices))
    require(vector_axis not in in_indices, "index_vector_dim cannot be a batching dimension")
    require(
        len(in_operand) == len(in_indices), "the operand and the indices must have equally many batching dimensions"
    )
    for left, right in zip(in_operand, in_indices):
        require(
            sizes_agree(operand[left], indices[right]), f"the batching dimensions {left} and {right} differ in size"
        )


def _gathered(operand: Ranked, indices: Ranked, numbers: GatherDimensions, sizes: Sequence[int]) -> Type:
    collapsed, batching = numbers.collapsed_slice_dims, numbers.operand_batching_dims
    pairs = batching, numbers.start_indices_batching_dims
    _check_indices(operand.shape, indices.shape, numbers.index_vector_dim, numbers.start_index_map, collapsed, pairs)
    check_lengths(operand.rank, slice_sizes=sizes)
    for axis, (size, limit) in enumerate(zip(sizes, operand.shape)):
        require(limit == DYNAMIC or size <= limit, f"a slice of {size} does not fit dimension {axis} of '{operand}'")
        require(
            size <= 1 or axis not in collapsed + batching,
            f"the slice's dimension {axis} is dropped, but has size {size}",
        )
    window, batch = others(tuple(sizes), *collapsed, *batching), others(indices.shape, numbers.index_vector_dim)
    check_lengths(len(window), offset_dims=numbers.offset_dims)
    rank = len(window) + len(batch)
    check_axes("offset_dims", numbers.offset_dims, rank, ascending=True)
    in_window, in_batch = iter(window), iter(batch)
    return tensor(
        [next(in_window if axis in numbers.offset_dims else in_batch) for axis in range(rank)], operand.element
    )


@rule("gather")
def gather(operand: Ranked, indices: Ranked, *, dimension_numbers: GatherDimensions, slice_sizes: Ints) -> Type:
    require(min(slice_sizes, default=0) >= 0, "slice_sizes must not be negative")
    return _gathered(operand, indices, dimension_numbers, slice_sizes)


@rule("dynamic_gather")
def dynamic_gather(
    operand: Ranked, indices: Ranked, sizes: Ranked, *, dimension_numbers: GatherDimensions, known: Known
) -> Type:
    require(sizes.shape == (operand.rank,), f"slice_sizes must have {operand.rank} elements, but is '{sizes}'")
    if (constant := known("slice_sizes")) is not None:
        return gather(operand, indices, dimension_numbers=dimension_numbers, slice_sizes=constant)
    return _gathered(operand, indices, dimension_numbers, (DYNAMIC,) * operand.rank)


@rule("scatter")
def scatter(
    inputs: list[Ranked],
    indices: Ranked,
    updates: list[Ranked],
    *,
    scatter_dimension_numbers: ScatterDimensions,
    results: list[Type] | None = None,
    yielded: list[list[Type]] | None = None,
) -> list[Type]:
    require(inputs and len(inputs) == len(updates), "needs an update for each input, and at least one input")
    numbers = scatter_dimension_numbers
    shape = one_shape(inputs, I32).shape or ()
    update = one_shape(updates, I32).shape or ()
    inserted, batching = numbers.inserted_window_dims, numbers.input_batching_dims
    pairs = batching, numbers.scatter_indices_batching_dims
    _check_indices(
        shape, indices.shape, numbers.index_vector_dim, numbers.scatter_dims_to_operand_dims, inserted, pairs
    )
    limits, batch = others(shape, *inserted, *batching), others(indices.shape, numbers.index_vector_dim)
    check_lengths(len(limits), update_window_dims=numbers.update_window_dims)
    with_rank(update, len(limits) + len(batch))
    check_axes("update_window_dims", numbers.update_window_dims, len(update), ascending=True)
    for axis, limit in zip(numbers.update_window_dims, limits):
        require(limit == DYNAMIC or update[axis] <= limit, f"dimension {axis} of the updates does not fit the inputs")
    same_shape(others(update, *numbers.update_window_dims), batch)
    return [tensor(shape, element) for element in reduced_elements(inputs, results, yielded)]


@rule("torch_index_select")
def torch_index_select(operand: Ranked, index: Ranked, *, dim: int, batch_dims: int) -> Type:
    return TensorType(gathered(operand.shape, index.shape, dim, batch_dims), operand.element)


@rule("sort")
def sort(inputs: list[Ranked], *, dimension: int) -> list[Type]:
    require(inputs, "expected 1 or more operands, but found 0")
    axis_in(inputs[0].rank, dimension)
    return [one_shape(inputs, each.element) for each in inputs]


@rule("mhlo.topk chlo.top_k")
def top_k(operand: Type, *, k: int) -> list[Type]:
    shape = operand.shape
    require(shape != (), "cannot take from a scalar")
    require(k >= 0 and (not shape or shape[-1] == DYNAMIC or k <= shape[-1]), f"cannot take {k} of '{operand}'")
    taken = (*shape[:-1], k) if shape else None
    return [TensorType(taken, operand.element), TensorType(taken, I32)]
