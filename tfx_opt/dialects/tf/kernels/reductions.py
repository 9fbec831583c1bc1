"""Reductions over axes and over segments, and running totals."""

import dataclasses
import math
from functools import reduce

import numpy as np

from tfx_opt.kernels.operands import Indices
from tfx_opt.kernels.registry import Folds, kernel
from tfx_opt.kernels.values import RunValue, TensorList, dereference
from tfx_opt.numerics.arrays import Array, check_shape, check_size
from tfx_opt.numerics.dtypes import Kind, kind_of
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.reductions import (
    divide_by_count,
    reduce_all,
    reduce_any,
    reduce_max,
    reduce_mean,
    reduce_min,
    reduce_product,
    reduce_sum,
    running_sum,
    scan,
    segment_max,
    segment_min,
    segment_product,
    segment_sum,
    sorted_segment_sum,
    sorted_segments,
)

kernel("tf.Sum", takes=Kind.NUMBER)(reduce_sum)
kernel("tf.Prod", takes=Kind.NUMBER)(reduce_product)
kernel("tf.Max", takes=Kind.REAL)(reduce_max)
kernel("tf.Min", takes=Kind.REAL)(reduce_min)
kernel("tf.All", takes=Kind.BOOL)(reduce_all)
kernel("tf.Any", takes=Kind.BOOL)(reduce_any)
kernel("tf.Mean", takes=Kind.NUMBER)(reduce_mean)
kernel("tf.Cumsum", takes=Kind.NUMBER)(running_sum)
kernel("tf.UnsortedSegmentSum", "tf.SegmentSumV2", takes=Kind.NUMBER)(segment_sum)
kernel("tf.UnsortedSegmentProd", "tf.SegmentProdV2", takes=Kind.NUMBER)(segment_product)
kernel("tf.UnsortedSegmentMax", "tf.SegmentMaxV2", takes=Kind.REAL)(segment_max)
kernel("tf.UnsortedSegmentMin", "tf.SegmentMinV2", takes=Kind.REAL)(segment_min)
kernel("tf.SegmentSum", takes=Kind.NUMBER)(sorted_segment_sum)


@kernel("tf.EuclideanNorm", takes=Kind.INEXACT)
def euclidean_norm(x: Array, axes: Indices, *, keep_dims: bool = False) -> Array:
    return np.sqrt(reduce_sum(np.asarray(x * x.conj()), axes, keep_dims=keep_dims))


@kernel("tf.L2Loss", takes=Kind.FLOAT)
def l2_loss(x: Array) -> Array:
    return np.asarray((x * x).sum() / 2)


@kernel("tf.AddN", "tf.AccumulateNV2")
def add_n(terms: list[RunValue]) -> RunValue:
    terms = [dereference(term) for term in terms]
    tensors = [term for term in terms if isinstance(term, np.ndarray)]
    lists = [term for term in terms if isinstance(term, TensorList)]
    require(terms and len(terms) in (len(tensors), len(lists)), "needs tensors or tensor lists")
    return _add_tensors(tensors) if tensors else reduce(_add_lists, lists)


def _add_tensors(terms: list[Array]) -> Array:
    check_size(terms[0].shape)
    for term in terms:
        check_shape(term, terms[0].shape, "an operand")
        require(term.dtype == terms[0].dtype and kind_of(term.dtype) in Kind.NUMBER, "needs numbers of one type")
    # TensorFlow adds in groups of eight after the odd ones out, and the grouping shows in the last bit.
    first = (len(terms) - 2) % 8 + 2
    groups = [terms[:first], *[terms[start : start + 8] for start in range(first, len(terms), 8)]]
    return np.asarray(reduce(np.add, [reduce(np.add, group) for group in groups]), terms[0].dtype)


def _add_lists(left: TensorList, right: TensorList) -> TensorList:
    require(len(left.items) == len(right.items), "needs tensor lists of one length")
    pairs = zip(left.items, right.items)
    items = [b if a is None else a if b is None else _add_tensors([a, b]) for a, b in pairs]
    return dataclasses.replace(left, items=tuple(items))


@kernel("tf.Cumprod", takes=Kind.NUMBER)
def running_product(x: Array, axis: int, *, exclusive: bool = False, reverse: bool = False) -> Array:
    return scan(np.multiply, 1, x, axis, exclusive, reverse)


@kernel("tf.CumulativeLogsumexp", takes=Kind.FLOAT, folds=Folds.WITHOUT_NANS)
def running_log_sum_exp(x: Array, axis: int, *, exclusive: bool = False, reverse: bool = False) -> Array:
    return scan(np.logaddexp, -math.inf, x, axis, exclusive, reverse)


@kernel("tf.SegmentProd", takes=Kind.NUMBER)
def sorted_segment_product(x: Array, ids: Indices) -> Array:
    return sorted_segments(np.multiply, 1, x, ids)


@kernel("tf.SegmentMax", takes=Kind.REAL, folds=Folds.WITHOUT_NANS)
def sorted_segment_max(x: Array, ids: Indices) -> Array:
    return sorted_segments(np.maximum, 0, x, ids)


@kernel("tf.SegmentMin", takes=Kind.REAL, folds=Folds.WITHOUT_NANS)
def sorted_segment_min(x: Array, ids: Indices) -> Array:
    return sorted_segments(np.minimum, 0, x, ids)


@kernel("tf.SegmentMean", takes=Kind.NUMBER)
def sorted_segment_mean(x: Array, ids: Indices) -> Array:
    totals = sorted_segment_sum(x, ids)
    return divide_by_count(totals, np.bincount(ids).clip(min=1).reshape(-1, *[1] * (x.ndim - 1)))
