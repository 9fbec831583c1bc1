"""Gather and scatter."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tfx_opt.dialects.hlo.kernels.bodies import Body
from tfx_opt.dialects.hlo.kernels.declaring import aligned, computable, op, other_axes, part_of
from tfx_opt.dialects.hlo.ops.attributes import GatherDimensions, ScatterDimensions
from tfx_opt.ir import Operation
from tfx_opt.kernels.evaluation import RegionFunction
from tfx_opt.kernels.operands import AnyArray
from tfx_opt.numerics.arrays import Array, Ints, check_size, writable, zeros
from tfx_opt.numerics.errors import require

_FAR = 1 << 62
"""Outside any tensor, and an offset can still be added to it."""


def _starts(
    rank: int, indices: Array, vector_axis: int, indexed: Ints, batched: Ints, index_batches: Ints
) -> tuple[Ints, list[Array]]:
    """The shape of the batch of slices, and for each axis of the operand where each slice starts."""
    vectors = indices[..., None] if vector_axis == indices.ndim else np.moveaxis(indices, vector_axis, -1)
    if vectors.dtype == np.uint64:
        vectors = np.minimum(vectors, np.uint64(_FAR))
    vectors, batch = np.clip(vectors.astype(np.int64), -_FAR, _FAR), vectors.shape[:-1]
    starts = [zeros((1,) * len(batch), vectors.dtype)] * rank
    for position, axis in enumerate(indexed):
        starts[axis] = vectors[..., position]
    for axis, index_axis in zip(batched, index_batches):
        own = index_axis - (index_axis > vector_axis)
        starts[axis] = aligned(np.arange(batch[own]), (own,), len(batch))
    return batch, starts


@op("gather")
def gather(x: Array, indices: AnyArray, *, dimension_numbers: GatherDimensions, slice_sizes: Ints) -> Array:
    return dynamic_gather(x, indices, slice_sizes, dimension_numbers=dimension_numbers)


@op("dynamic_gather")
def dynamic_gather(x: Array, indices: AnyArray, sizes: Ints, *, dimension_numbers: GatherDimensions) -> Array:
    """A slice that would reach outside is moved back in."""
    numbers = dimension_numbers
    fits = all(0 <= size <= extent for size, extent in zip(sizes, x.shape, strict=True))
    require(fits, f"cannot take slices of {list(sizes)} from {list(x.shape)}")
    batch, starts = _starts(
        x.ndim,
        indices,
        numbers.index_vector_dim,
        numbers.start_index_map,
        numbers.operand_batching_dims,
        numbers.start_indices_batching_dims,
    )
    kept = other_axes(x.ndim, *numbers.collapsed_slice_dims, *numbers.operand_batching_dims)
    shape = (*batch, *[sizes[axis] for axis in kept])
    check_size(shape)
    if 0 in sizes:
        slices = zeros(shape, x.dtype)
    else:
        clamped = [np.clip(start, 0, extent - size) for start, extent, size in zip(starts, x.shape, sizes)]
        slices = np.broadcast_to(part_of(sliding_window_view(x, sizes), clamped), (*batch, *sizes)).reshape(shape)
    return np.moveaxis(slices, range(len(batch), len(shape)), numbers.offset_dims)


@op("torch_index_select")
def torch_index_select(x: Array, indices: AnyArray, *, dim: int, batch_dims: int) -> Array:
    dim, batches = dim % x.ndim, tuple(range(batch_dims + indices.ndim if batch_dims < 0 else batch_dims))
    rank = x.ndim - 1 + indices.ndim - len(batches)
    offsets = other_axes(rank, *batches, *range(dim, dim + indices.ndim - len(batches)))
    sizes = tuple([min(size, 1) if axis in (dim, *batches) else size for axis, size in enumerate(x.shape)])
    numbers = GatherDimensions(offsets, (dim,), batches, batches, (dim,), indices.ndim)
    return dynamic_gather(x, indices, sizes, dimension_numbers=numbers)


@op("scatter")
def scatter(
    inputs: list[AnyArray],
    indices: AnyArray,
    updates: list[AnyArray],
    *,
    scatter_dimension_numbers: ScatterDimensions,
    update_computation: RegionFunction,
    node: Operation,
) -> list[Array]:
    """A window that does not lie wholly inside is left out, as in XLA."""
    numbers, body, shape = scatter_dimension_numbers, Body(update_computation), inputs[0].shape
    batch, starts = _starts(
        len(shape),
        indices,
        numbers.index_vector_dim,
        numbers.scatter_dims_to_operand_dims,
        numbers.input_batching_dims,
        numbers.scatter_indices_batching_dims,
    )
    order = (*other_axes(updates[0].ndim, *numbers.update_window_dims), *numbers.update_window_dims)
    updates = [each.transpose(order) for each in body.promoted(updates, node.operand_types[len(inputs) + 1 :])]
    require(updates[0].shape[: len(batch)] == batch, f"needs updates for indices of shape {list(indices.shape)}")
    window_axes = other_axes(len(shape), *numbers.inserted_window_dims, *numbers.input_batching_dims)
    sizes = dict(zip(window_axes, updates[0].shape[len(batch) :], strict=True))
    corners, offsets, is_inside = np.zeros(batch, np.int64), np.zeros((), np.int64), np.ones(batch, bool)
    for axis, (start, extent) in enumerate(zip(starts, shape)):
        is_inside = is_inside & (start >= 0) & (start + sizes.get(axis, 1) <= extent)
        corners = corners * extent + start
        offsets = np.add.outer(offsets * extent, np.arange(sizes[axis])) if axis in sizes else offsets * extent
    places = np.add.outer(corners[is_inside], offsets)
    inputs = body.promoted(inputs, node.operand_types)
    return combine_at(inputs, places, [each[is_inside] for each in updates], body)


def combine_at(inputs: Sequence[Array], places: Array, updates: Sequence[Array], body: Body) -> list[Array]:
    """Fold the updates, in order, into the elements at these row-major places. A negative place is none."""
    is_used = places >= 0
    places, updates = places[is_used], [each[is_used] for each in updates]
    if ufunc := body.ufunc():
        result = writable(computable(inputs[0]))
        ufunc.at(result.reshape(-1), places, computable(updates[0]))
        return [result]
    results = [writable(x) for x in inputs]
    flat = [result.reshape(-1) for result in results]
    only_replaces = list(body.yielded) == list(body.block.arguments[len(inputs) :])
    for turn in _last_of_each(places) if only_replaces else _turns(places):
        at = places[turn]
        for result, value in zip(flat, body(*[each[at] for each in flat], *[each[turn] for each in updates])):
            result[at] = value
    return results


def _last_of_each(places: Array) -> list[Array]:
    return [len(places) - 1 - np.unique(places[::-1], return_index=True)[1]]


def _turns(places: Array) -> list[Array]:
    """The first update of each place, then the second of those that have one, and so on."""
    order = np.argsort(places, kind="stable")
    ordered = places[order]
    turn = np.arange(len(places)) - np.searchsorted(ordered, ordered)
    return np.split(order[np.argsort(turn, kind="stable")], np.cumsum(np.bincount(turn))[:-1])
