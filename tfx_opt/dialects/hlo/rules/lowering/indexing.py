"""Ops that pick or place elements by index. An index out of range is clamped in a gather, and dropped in a scatter."""

from __future__ import annotations

from tfx_opt.dialects.hlo.rules.building import require
from tfx_opt.dialects.hlo.rules.lowering.primitives import (
    Combine,
    concatenate,
    expanded,
    extreme,
    gather,
    least,
    pad,
    scatter,
    take,
    widened,
    with_known,
)
from tfx_opt.dialects.hlo.rules.lowering.table import lowers
from tfx_opt.dialects.hlo.rules.lowering.tensors import (
    Tensor,
    constant,
    full,
    iota,
    is_static,
    product,
    vector,
    where,
)
from tfx_opt.ir import I1, I32, FloatType, Operation, Type


def _overwrite(old: Tensor, new: Tensor) -> Tensor:
    return new


COMBINERS: dict[str, Combine] = {
    "Update": _overwrite,
    "Add": Tensor.__add__,
    "Sum": Tensor.__add__,
    "Sub": Tensor.__sub__,
    "Prod": Tensor.__mul__,
    "Max": Tensor.at_least,
    "Min": Tensor.at_most,
}
"""By the last word of an op's name."""


def _indices(x: Tensor) -> Tensor:
    return x.astype(I32) if getattr(x.element, "width", 32) < 32 else x


@lowers("GatherV2")
def gather_along(x: Tensor, indices: Tensor, axis: Tensor, *, batch_dims: int = 0) -> Tensor:
    batch = batch_dims + indices.rank if batch_dims < 0 else batch_dims
    require(0 <= batch <= min(x.axis(axis.as_int()), indices.rank), "its batch_dims do not fit")
    return take(x, _indices(indices), axis.as_int(), batch)


@lowers("Gather")
def gather_rows(x: Tensor, indices: Tensor, *, validate_indices: bool = True) -> Tensor:
    return take(x, indices, 0)


@lowers("GatherNd")
def gather_at(x: Tensor, indices: Tensor, *, bad_indices_policy: str = "") -> Tensor:
    depth = indices.static_size(-1)
    require(depth <= x.rank, "its indices are longer than the rank")
    if not depth:
        return x.broadcast([*indices.shape[:-1], *x.shape])
    indices = _indices(indices)
    found = gather(x, indices, range(depth))
    if bad_indices_policy != "IGNORE":
        return found
    is_inside = least((indices >= 0) & (indices < vector(x.shape[:depth]).astype(indices.element)), -1)
    return where(is_inside.broadcast(found.shape, range(is_inside.rank)), found, 0)


def _as_vectors(indices: Tensor, updates: Tensor, rank: int) -> Tensor:
    """Indices of rank 1 hold either one index for each update, or those of a single update."""
    is_one_each = indices.rank == 1 and updates.rank == rank and updates.rank > 0
    return _indices(expanded(indices, -1) if is_one_each else indices)


@lowers("TensorScatterUpdate TensorScatterAdd TensorScatterSub TensorScatterMax TensorScatterMin")
def scatter_into(x: Tensor, indices: Tensor, updates: Tensor, *, node: Operation) -> Tensor:
    combine = COMBINERS[node.name.removeprefix("tf.TensorScatter")]
    return scatter(x, _as_vectors(indices, updates, x.rank), updates, combine)


@lowers("ScatterNd")
def scatter_into_zeros(indices: Tensor, updates: Tensor, shape: Tensor, *, node: Operation) -> Tensor:
    zeros = full(with_known(node.result.type, shape.sizes()), 0, updates.element)
    return scatter(zeros, _as_vectors(indices, updates, zeros.rank), updates, Tensor.__add__)


@lowers("InplaceUpdate InplaceAdd InplaceSub")
def change_rows(x: Tensor, rows: Tensor, updates: Tensor, *, node: Operation) -> Tensor:
    rows = (rows % x.shape[0] + x.shape[0]) % x.shape[0]
    return scatter(x, expanded(rows, -1), updates, COMBINERS[node.name.removeprefix("tf.Inplace")])


@lowers("UnsortedSegmentSum UnsortedSegmentProd UnsortedSegmentMax UnsortedSegmentMin")
@lowers("SegmentSumV2 SegmentProdV2 SegmentMaxV2 SegmentMinV2")
def reduce_segments(x: Tensor, segments: Tensor, count: Tensor, *, node: Operation) -> Tensor:
    kind = node.name.removesuffix("V2").partition("Segment")[2]
    start = {"Sum": 0, "Prod": 1}.get(kind, 0.0)
    if kind in ("Max", "Min"):
        start = _finite_extreme(x.element, -1 if kind == "Max" else 1)
    x = widened(x)
    empty = full(with_known(node.result.type, [*count.sizes(), *x.shape[segments.rank :]]), start, x.element)
    return scatter(empty, expanded(_indices(segments), -1), x, COMBINERS[kind]).astype(node.result.type.element)


@lowers("SegmentSum SegmentProd SegmentMax SegmentMin SegmentMean")
def reduce_sorted_segments(x: Tensor, segments: Tensor, *, node: Operation) -> Tensor:
    """Their number comes from the data, unless they are constant. An empty one is 0, or in a product 1."""
    import numpy as np

    kind, ids = node.name.removeprefix("tf.Segment"), segments.ints()
    require(ids == sorted(ids) and min(ids, default=0) >= 0, "its segments are not sorted, or are negative")
    x, sizes = widened(x), np.bincount(np.array(ids, np.int64))
    start = extreme(x.element, -1 if kind == "Max" else 1) if kind in ("Max", "Min") else int(kind == "Prod")
    empty = full([len(sizes), *x.shape[1:]], start, x.element)
    reduced = scatter(empty, expanded(segments, -1), x, COMBINERS.get(kind, Tensor.__add__))
    if kind == "Mean":
        return reduced / constant(sizes.clip(1), x.element).broadcast(reduced.shape, [0])
    return where(constant(sizes > 0, I1).broadcast(reduced.shape, [0]), reduced, int(kind == "Prod"))


def _finite_extreme(element: Type, sign: int) -> float:
    from tfx_opt.numerics.dtypes import dtype_of, finite_range

    if not isinstance(element, FloatType):
        return extreme(element, sign)
    lowest, highest = finite_range(dtype_of(element))
    return float(highest if sign > 0 else lowest)


@lowers("InvertPermutation")
def invert_permutation(order: Tensor) -> Tensor:
    return scatter(order, expanded(order, -1), iota(order.shape, 0, order.element), _overwrite)


@lowers("DynamicStitch ParallelDynamicStitch")
def stitch(*operands: Tensor) -> Tensor:
    import numpy as np

    indices, parts = operands[: len(operands) // 2], operands[len(operands) // 2 :]
    places = np.array([place for each in indices for place in each.ints()], np.int64)
    require(places.min(initial=0) >= 0, "an index is negative")
    row = parts[0].shape[indices[0].rank :]
    rows = [part.reshape([product(each.dims), *row]) for each, part in zip(indices, parts)]
    sources = np.full(places.max(initial=-1) + 1, len(places))  # A row that nothing names is zeros.
    sources[places] = np.arange(len(places))
    return take(concatenate([*rows, full([1, *row], 0, parts[0].element)], 0), constant(sources, I32), 0)


@lowers("SparseToDense")
def sparse_to_dense(indices: Tensor, shape: Tensor, values: Tensor, default: Tensor, *, node: Operation) -> Tensor:
    dense = default.broadcast(with_known(node.result.type, shape.sizes()))
    return scatter(dense, indices if indices.rank == 2 else expanded(indices, -1), values, _overwrite)


@lowers("Bincount DenseBincount")
def count_in_bins(
    bins: Tensor, size: Tensor, weights: Tensor, *, node: Operation, binary_output: bool = False
) -> Tensor:
    places = expanded(bins, -1)
    is_batched = node.name == "tf.DenseBincount" and bins.rank == 2
    if is_batched:
        places = concatenate([iota(places.shape, 0, bins.element), places], -1)
    zeros = full([*bins.shape[:is_batched], *size.sizes()], 0, weights.element)
    if binary_output or 0 in weights.dims:
        weights = full((), 1, weights.element)
    elif not is_static(weights.shape):  # They may yet be empty, and then each counts as 1.
        given = product(weights.shape)
        weights = pad(weights.reshape([given]), [0], [product(bins.shape) - given], fill=1).reshape(bins.shape)
    return scatter(zeros, places, weights, _overwrite if binary_output else Tensor.__add__)
