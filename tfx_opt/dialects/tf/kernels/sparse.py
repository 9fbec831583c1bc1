"""Sparse tensors, each given as its indices, values and dense shape, and the embeddings that are looked up by them."""

import math
from functools import reduce
from itertools import product

import numpy as np

from tfx_opt.dialects.tf.kernels.hashing import fingerprint64, join_fingerprints
from tfx_opt.dialects.tf.kernels.row_partitions import rows_and_columns, splits_of, to_sparse
from tfx_opt.ir.types import Type
from tfx_opt.kernels.operands import AnyArray, Indices, Ints
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics.arrays import (
    Array,
    check_indices,
    check_rank,
    check_scalars,
    check_shape,
    check_size,
    normalize_axis,
    zeros,
)
from tfx_opt.numerics.dtypes import Kind, dtype_of
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.indexing import gather, scatter
from tfx_opt.numerics.sparse import check_sparse, row_major_order, to_dense

kernel("tf.SparseToDense")(to_dense)


@kernel("tf.SparseReshape")
def reshape(indices: Indices, shape: Ints, asked: Ints) -> tuple[Array, Array]:
    check_shape(indices, [len(indices), len(shape)], "indices")
    size, known = math.prod(shape), math.prod([extent for extent in asked if extent != -1])
    sizes = tuple([size // known if extent == -1 and known else extent for extent in asked])
    fits = asked.count(-1) <= 1 and min(*shape, *sizes, 0, 0) == 0 and math.prod(sizes) == size < 1 << 63
    require(fits, f"cannot reshape {list(shape)} to {list(asked)}")
    if sizes == shape:
        return indices, np.array(sizes, np.int64)
    require(size or not len(indices), "has indices into a tensor without elements")
    places = indices @ np.array([math.prod(shape[axis + 1 :]) for axis in range(len(shape))], np.int64)
    reshaped = np.empty([len(indices), len(sizes)], np.int64)
    for axis in range(len(sizes)):
        stride = math.prod(sizes[axis + 1 :])
        rest = np.fmod(places, stride)
        reshaped[:, axis], places = (places - rest) // stride, rest
    return reshaped, np.array(sizes, np.int64)


@kernel("tf.SparseFillEmptyRows")
def fill_empty_rows(indices: Indices, values: Array, shape: Ints, default: Array) -> tuple[Array, Array, Array, Array]:
    """The indices and values by row, which rows were empty, and where each given value went."""
    check_sparse(indices, values, shape)
    check_scalars(default)
    check_size([shape[0], len(shape)])
    check_indices(indices[:, 0], shape[0])
    is_empty = np.bincount(indices[:, 0], minlength=shape[0]) == 0
    added = np.zeros([np.count_nonzero(is_empty), len(shape)], np.int64)
    added[:, 0] = np.flatnonzero(is_empty)
    all_indices = np.concatenate([indices, added])
    all_values = np.concatenate([values, np.broadcast_to(default, len(added))])
    order = np.argsort(all_indices[:, 0], kind="stable")
    return all_indices[order], all_values[order], is_empty, np.argsort(order)[: len(values)]


@kernel("tf.SparseReorder")
def reorder(indices: Indices, values: Array, shape: Ints) -> tuple[Array, Array]:
    check_sparse(indices, values, shape)
    order = row_major_order(indices)
    return indices[order], values[order]


@kernel("tf.SparseSlice")
def cut(indices: Indices, values: Array, shape: Ints, starts: Ints, sizes: Ints) -> tuple[Array, Array, Array]:
    check_sparse(indices, values, shape)
    require(len(starts) == len(sizes) == len(shape), f"needs {len(shape)} starts and sizes")
    require(min(*starts, *sizes, 0, 0) == 0, "needs starts and sizes that are not negative")
    moved = indices - np.array(starts, np.int64)
    is_inside = ((moved >= 0) & (moved < sizes)).all(1)
    extents = [max(min(size, extent - start), 0) for extent, start, size in zip(shape, starts, sizes)]
    return moved[is_inside], values[is_inside], np.array(extents, np.int64)


@kernel("tf.SparseConcat")
def concatenate(
    indices: list[Indices], values: list[Array], shapes: list[Ints], *, concat_dim: int
) -> tuple[Array, Array, Array]:
    axis = normalize_axis(concat_dim, len(shapes[0]))
    require(len({shape[:axis] + shape[axis + 1 :] for shape in shapes}) == 1, "needs shapes that differ on one axis")
    moved, joined = [], np.array(shapes[0])
    joined[axis] = 0
    for places, part, shape in zip(indices, values, shapes):
        check_sparse(places, part, shape)
        moved.append(places + joined * (np.arange(len(shape)) == axis))
        joined[axis] += shape[axis]
    return *reorder(np.concatenate(moved), np.concatenate(values), tuple(joined)), joined


@kernel("tf.SparseTensorDenseMatMul", takes=Kind.NUMBER)
def multiply_by_dense(
    indices: Indices, values: Array, shape: Ints, b: Array, *, adjoint_a: bool = False, adjoint_b: bool = False
) -> Array:
    check_sparse(indices, values, shape)
    check_rank(b, 2, "a dense operand")
    if adjoint_a:
        indices, values, shape = indices[:, ::-1], values.conj(), shape[::-1]
    b = b.conj().T if adjoint_b else b
    require(shape[1:] == b.shape[:1], f"cannot multiply {list(shape)} by {list(b.shape)}")
    return scatter(
        zeros([shape[0], b.shape[1]], b.dtype), indices[:, 0], values[:, None] * gather(b, indices[:, 1]), np.add
    )


def _segment_sums(x: Array, indices: Array, ids: Array, count: list[int]) -> tuple[Array, Array]:
    """The sum of the chosen rows in each segment, and how many they are, or 1 if none."""
    check_rank(indices, 1, "indices")
    check_shape(ids, indices.shape, "segment ids")
    require((np.diff(ids) >= 0).all(), "needs segment ids that are sorted")
    start = zeros([count[0] if count else int(ids.max(initial=-1)) + 1, *x.shape[1:]], x.dtype)
    check_size(start.shape)
    check_indices(ids, len(start))
    sizes = np.bincount(ids, minlength=len(start))
    # TensorFlow adds in groups of eight after the odd ones out, and the grouping shows in the last bit.
    places = rows_and_columns(splits_of(sizes))[1]
    opens_group = (places == 0) | ((places >= 2) & ((sizes[ids] - places) % 8 == 0))
    groups = zeros([int(opens_group.sum()), *x.shape[1:]], x.dtype)
    groups = scatter(groups, np.cumsum(opens_group) - 1, gather(x, indices), np.add)
    return scatter(start, ids[opens_group], groups, np.add), sizes.clip(min=1).reshape(-1, *[1] * (x.ndim - 1))


def _divide(sums: Array, sizes: Array, divisors: Array) -> Array:
    """TensorFlow multiplies a short segment by the reciprocal."""
    divisors = divisors.astype(sums.dtype)
    return np.where(sizes < 10, sums * np.reciprocal(divisors), sums / divisors)


@kernel("tf.SparseSegmentSum", "tf.SparseSegmentSumWithNumSegments", takes=Kind.REAL)
def segment_sum(x: Array, indices: Indices, ids: Indices, count: list[int]) -> Array:
    return _segment_sums(x, indices, ids, count)[0]


@kernel("tf.SparseSegmentMean", "tf.SparseSegmentMeanWithNumSegments", takes=Kind.FLOAT)
def segment_mean(x: Array, indices: Indices, ids: Indices, count: list[int]) -> Array:
    sums, sizes = _segment_sums(x, indices, ids, count)
    return _divide(sums, sizes, sizes)


@kernel("tf.SparseSegmentSqrtN", "tf.SparseSegmentSqrtNWithNumSegments", takes=Kind.FLOAT)
def segment_sum_over_root(x: Array, indices: Indices, ids: Indices, count: list[int]) -> Array:
    sums, sizes = _segment_sums(x, indices, ids, count)
    return _divide(sums, sizes, np.sqrt(sizes))


def _feature_rows(operands: list[Array], sparse_count: int) -> list[list[list[int | bytes]]]:
    """The features of each column, by example. Sparse columns come as all indices, all values and all shapes."""
    indices, values, shapes = [operands[part * sparse_count :][:sparse_count] for part in range(3)]
    require(len(shapes) == sparse_count, f"needs {sparse_count} sparse columns")
    columns = []
    for places, features, shape in zip(indices, values, shapes):
        check_shape(shape, [2], "a dense shape")
        check_sparse(places, features, tuple(shape.tolist()))
        check_size([shape[0]])
        check_indices(places[:, 0], shape[0])
        require((np.diff(places[:, 0]) >= 0).all(), "needs features in the order of their rows")
        ends = np.cumsum(np.bincount(places[:, 0], minlength=shape[0]))
        columns.append([row.tolist() for row in np.split(features, ends)[:-1]])
    dense = operands[3 * sparse_count :]
    for features in dense:
        check_rank(features, 2, "a dense column")
    require(all(x.dtype in (object, np.int64) for x in values + dense), "needs features that are strings or i64")
    return columns + [features.tolist() for features in dense]


@kernel("tf.SparseCross")
def cross(
    operands: list[AnyArray], *, N: int, num_buckets: int, hash_key: int, out_type: Type
) -> tuple[Array, Array, Array]:
    """Every choice of one feature from each column, joined or hashed."""
    columns = _feature_rows(operands, N)
    require(len(set(map(len, columns))) == 1, "needs columns with one batch size")
    lengths = [math.prod(map(len, example)) for example in zip(*columns)]
    check_size([sum(lengths)])
    crosses = [features for example in zip(*columns) for features in product(*example)]
    indices, shape = to_sparse([splits_of(lengths)])
    if dtype_of(out_type).hasobject:
        texts = [b"_X_".join([x if isinstance(x, bytes) else b"%d" % x for x in features]) for features in crosses]
        return indices, np.array(texts, object), shape
    hashes = [[fingerprint64(x) if isinstance(x, bytes) else x for x in features] for features in crosses]
    buckets = [reduce(join_fingerprints, parts, hash_key) % (num_buckets or 2**63 - 1) for parts in hashes]
    return indices, np.array(buckets, np.int64), shape
