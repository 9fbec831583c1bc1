"""The ops that apply a region along axes, over windows, or to each element."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tfx_opt.dialects.hlo.kernels.bodies import Body
from tfx_opt.dialects.hlo.kernels.declaring import computable, op, other_axes, part_of
from tfx_opt.dialects.hlo.kernels.indexing import combine_at
from tfx_opt.ir import Operation
from tfx_opt.kernels.evaluation import RegionFunction
from tfx_opt.kernels.operands import AnyArray
from tfx_opt.numerics.arrays import MAX_ELEMENTS, Array, Ints, check_size, splat, total, zeros
from tfx_opt.numerics.errors import UnsupportedError, require
from tfx_opt.numerics.reductions import scan
from tfx_opt.numerics.spacing import pad_and_dilate

_MOST_OVERLAP = 64
"""Windows take no memory, but together they may not be more than so many times the largest tensor."""
_SHORT = 32
"""So few elements are folded in from left to right, for all results at once."""


@op("map")
def map_elements(inputs: list[AnyArray], *, computation: RegionFunction) -> list[Array]:
    return Body(computation)(*inputs)


@op("reduce")
def reduce(
    inputs: list[AnyArray], starts: list[AnyArray], *, dimensions: Ints, body: RegionFunction, node: Operation
) -> list[Array]:
    combine = Body(body)
    inputs, starts = combine.promoted(inputs, node.operand_types), _starts(combine, starts, node)
    order = (*other_axes(inputs[0].ndim, *dimensions), *sorted(dimensions))
    return _fold([x.transpose(order) for x in inputs], starts, len(dimensions), combine)


@op("reduce_window")
def reduce_window(
    inputs: list[AnyArray],
    starts: list[AnyArray],
    *,
    window_dimensions: Ints,
    window_strides: Ints = (),
    base_dilations: Ints = (),
    window_dilations: Ints = (),
    padding: Array | None = None,
    body: RegionFunction,
    node: Operation,
) -> list[Array]:
    combine = Body(body)
    inputs, starts = combine.promoted(inputs, node.operand_types), _starts(combine, starts, node)
    steps, ufunc = (*window_strides, *base_dilations, *window_dilations), combine.ufunc()
    if ufunc and padding is not None and set(steps) <= {1}:
        running = _running(ufunc, computable(inputs[0]), computable(starts[0]), window_dimensions, padding)
        if running is not None:
            return [running]
    padded = [pad_and_dilate(x, start, padding, base_dilations) for x, start in zip(inputs, starts)]
    windows = [_windows(x, window_dimensions, window_strides, window_dilations) for x in padded]
    return _fold(windows, starts, len(window_dimensions), combine)


def _running(ufunc: np.ufunc, x: Array, start: Array, sizes: Ints, padding: Array) -> Array | None:
    """In linear time, if the windows spell a running total along one axis, as `cumsum` is written."""
    axes = [axis for axis, size in enumerate(sizes) if size > 1]
    if len(axes) != 1 or np.count_nonzero(padding) != 1 or ufunc(start, start) != start:
        return None
    (axis,) = axes
    if sizes[axis] != x.shape[axis] or padding[axis].sum() != sizes[axis] - 1:
        return None
    return np.asarray(ufunc(start, scan(ufunc, 0, x, axis, exclusive=False, reverse=bool(padding[axis, 1]))))


@op("select_and_scatter")
def select_and_scatter(
    x: AnyArray,
    source: AnyArray,
    start: AnyArray,
    *,
    window_dimensions: Ints = (),
    window_strides: Ints = (),
    padding: Array | None = None,
    select: RegionFunction,
    scatter: RegionFunction,
    node: Operation,
) -> Array:
    keeps, combine, sizes = Body(select), Body(scatter), window_dimensions or (1,) * x.ndim
    values = _windows(pad_and_dilate(x, zeros((), x.dtype), padding), sizes, window_strides)
    numbered = pad_and_dilate(np.arange(x.size).reshape(x.shape), np.array(-1), padding)
    places = _windows(numbered, sizes, window_strides)
    require(source.shape == values.shape[: x.ndim], f"has a source of shape {list(source.shape)} for other windows")
    best, chosen = zeros(source.shape, x.dtype), splat(-1, source.shape, places.dtype)
    for tap in np.ndindex(sizes):
        value, place = values[..., *tap], places[..., *tap]
        is_better = (place >= 0) & ((chosen < 0) | ~keeps(best, value)[0])
        best, chosen = np.where(is_better, value, best), np.where(is_better, place, chosen)
    source, start = combine.promoted([source, start], node.operand_types[1:])
    return combine_at([np.broadcast_to(start, x.shape)], chosen, [source], combine)[0]


def _starts(body: Body, starts: Sequence[Array], node: Operation) -> list[Array]:
    return body.promoted(starts, node.operand_types[len(starts) :])


def _windows(x: Array, sizes: Ints, strides: Ints, dilations: Ints = ()) -> Array:
    """A view whose first axes choose a window, and whose last ones an element of it."""
    strides, dilations = strides or (1,) * x.ndim, dilations or (1,) * x.ndim
    spans = [(size - 1) * dilation + 1 for size, dilation in zip(sizes, dilations)]
    counts = [max((extent - span) // stride + 1, 0) for extent, span, stride in zip(x.shape, spans, strides)]
    if 0 in counts:
        return zeros((*counts, *sizes), x.dtype)
    return part_of(sliding_window_view(x, spans), [slice(None, None, step) for step in (*strides, *dilations)])


def _fold(inputs: Sequence[Array], starts: Sequence[Array], axes: int, body: Body) -> list[Array]:
    """Reduce the last `axes` axes."""
    rank = inputs[0].ndim - axes
    shape, folded = inputs[0].shape[:rank], inputs[0].shape[rank:]
    results = [np.broadcast_to(start, shape) for start in starts]
    if not inputs[0].size:
        return results
    if inputs[0].size > _MOST_OVERLAP * MAX_ELEMENTS.get():
        raise UnsupportedError(f"needs {inputs[0].size} steps: the limit is {_MOST_OVERLAP * MAX_ELEMENTS.get()}")
    if ufunc := body.ufunc():
        return [_fold_simply(ufunc, computable(inputs[0]), computable(results[0]), folded)]
    if math.prod(folded) > _SHORT:
        check_size(inputs[0].shape)
        inputs = [x.reshape(*shape, -1) for x in inputs]
        while inputs[0].shape[-1] > _SHORT:
            inputs = _combine_neighbours(inputs, body)
    for tap in np.ndindex(inputs[0].shape[rank:]):
        results = body(*results, *[x[..., *tap] for x in inputs])
    return results


def _combine_neighbours(inputs: Sequence[Array], body: Body) -> list[Array]:
    even = inputs[0].shape[-1] // 2 * 2
    pairs = body(*[x[..., 0:even:2] for x in inputs], *[x[..., 1:even:2] for x in inputs])
    return [np.concatenate([pair, x[..., even:]], axis=-1) for pair, x in zip(pairs, inputs)]


def _fold_simply(ufunc: np.ufunc, x: Array, result: Array, folded: Ints) -> Array:
    axes = tuple(range(result.ndim, x.ndim))
    if math.prod(folded) > _SHORT:
        return np.asarray(ufunc(result, total(x, axes) if ufunc is np.add else ufunc.reduce(x, axes, x.dtype)))
    for tap in np.ndindex(folded):  # numpy is slow along a short axis.
        result = ufunc(result, x[..., *tap])
    return np.asarray(result)
