"""Reductions over axes and segments, searches, and the choice of boxes."""

import math
from collections.abc import Callable

import numpy as np

from tfx_opt.dialects.tfl.kernels.grids import grids_of, is_quantized
from tfx_opt.ir import Operation
from tfx_opt.kernels.operands import Indices, Real
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics import reductions, searching, suppression
from tfx_opt.numerics.arrays import Array, check_scalars, widen
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.fixed_point import Multiplier

kernel("tfl.cumsum", takes=Kind.REAL)(reductions.running_sum)
kernel("tfl.segment_sum", takes=Kind.REAL)(reductions.sorted_segment_sum)
kernel("tfl.unsorted_segment_sum", takes=Kind.REAL)(reductions.segment_sum)
kernel("tfl.unsorted_segment_prod", takes=Kind.REAL)(reductions.segment_product)
kernel("tfl.unsorted_segment_max", takes=Kind.REAL)(reductions.segment_max)
kernel("tfl.unsorted_segment_min", takes=Kind.REAL)(reductions.segment_min)
kernel("tfl.arg_max", takes=Kind.REAL | Kind.BOOL)(searching.arg_max)
kernel("tfl.arg_min", takes=Kind.REAL | Kind.BOOL)(searching.arg_min)
kernel("tfl.topk_v2", takes=Kind.REAL)(searching.top_k)
kernel("tfl.where", takes=Kind.REAL | Kind.BOOL)(searching.where)
kernel("tfl.unique", takes=Kind.REAL)(searching.unique)
kernel("tfl.bucketize", takes=Kind.REAL)(searching.bucketize)


def _distinct(x: Array, axes: Array) -> Array:
    """TFLite lets an axis be named twice."""
    return np.array(sorted(set(reductions.reduced_axes(x, axes))), np.int64)


def _quantized_sum(x: Array, axes: Array, keep_dims: bool, node: Operation, count: int) -> Array:
    operand, result = grids_of(node)
    sums = reductions.reduce_sum(operand.steps(x), axes, keep_dims=keep_dims)
    return result.store(Multiplier.of(float(operand.scale) / float(result.scale)).over(count).apply(sums))


@kernel("tfl.sum", takes=Kind.REAL)
def reduce_sum(x: Array, axes: Indices, *, keep_dims: bool, node: Operation) -> Array:
    if is_quantized(node):
        return _quantized_sum(x, _distinct(x, axes), keep_dims, node, 1)
    return reductions.reduce_sum(x, _distinct(x, axes), keep_dims=keep_dims)


@kernel("tfl.mean", takes=Kind.REAL)
def reduce_mean(x: Array, axes: Indices, *, keep_dims: bool, node: Operation) -> Array:
    axes = _distinct(x, axes)
    if is_quantized(node):
        return _quantized_sum(x, axes, keep_dims, node, math.prod([x.shape[axis] for axis in axes]) or 1)
    return reductions.reduce_mean(x, axes, keep_dims=keep_dims)


@kernel("tfl.reduce_prod")
def reduce_product(x: Real, axes: Indices, *, keep_dims: bool) -> Array:
    return reductions.reduce_product(widen(x), _distinct(x, axes), keep_dims=keep_dims)


def _define_reduction(name: str, reduce: Callable[..., Array], takes: Kind) -> None:
    @kernel(name, takes=takes)
    def apply(x: Array, axes: Indices, *, keep_dims: bool = False) -> Array:
        return reduce(x, _distinct(x, axes), keep_dims=keep_dims)


_define_reduction("tfl.reduce_max", reductions.reduce_max, Kind.REAL)
_define_reduction("tfl.reduce_min", reductions.reduce_min, Kind.REAL)
_define_reduction("tfl.reduce_all", reductions.reduce_all, Kind.BOOL)
_define_reduction("tfl.reduce_any", reductions.reduce_any, Kind.BOOL)


@kernel("tfl.non_max_suppression_v5", takes=Kind.FLOAT)
def suppress_and_score(
    boxes: Array, scores: Array, most: int, threshold: Array, least_score: Array, sigma: Array
) -> tuple[Array, Array, int]:
    """Unlike TensorFlow, TFLite drops a box whose overlap equals `threshold`, and does so whatever `sigma` is."""
    check_scalars(threshold, least_score, sigma)
    require(sigma >= 0 and most >= 0, "needs a sigma and a number of boxes that are not negative")
    overlaps = suppression.checked_overlaps(boxes, scores, threshold)
    if sigma:
        chosen, chosen_scores = suppression.suppress_softly(overlaps, scores, most, sigma, least_score, threshold)
    else:
        chosen = suppression.suppress_hard(overlaps, scores, most, np.nextafter(threshold, -1), least_score)
        chosen_scores = scores[chosen]
    return suppression.padded_to(chosen, most), suppression.padded_to(chosen_scores, most), len(chosen)


@kernel("tfl.non_max_suppression_v4", takes=Kind.FLOAT)
def suppress(boxes: Array, scores: Array, most: int, threshold: Array, least_score: Array) -> tuple[Array, int]:
    chosen, _, count = suppress_and_score(boxes, scores, most, threshold, least_score, np.zeros(()))
    return chosen, count
