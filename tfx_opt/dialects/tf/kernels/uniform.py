"""The ops that take the scales and zero points of their quantized operands, rounded as TensorFlow's CPU rounds."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tfx_opt.dialects.tf.kernels.xla_products import layouts_of, read_numbers
from tfx_opt.ir import Operation, StringAttr
from tfx_opt.kernels.operands import AnyArray
from tfx_opt.kernels.registry import Folds, kernel
from tfx_opt.numerics.arrays import Array, check_rank, normalize_axis, round_half_away
from tfx_opt.numerics.dtypes import DType
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.fixed_point import Multiplier
from tfx_opt.numerics.general_products import Layouts, general_convolution
from tfx_opt.numerics.matrices import batch_matmul


class _Grid(NamedTuple):
    """The scales and the zero points broadcast against their tensor."""

    scale: Array
    zero_point: Array
    least: int
    greatest: int

    def steps(self, stored: Array) -> Array:
        require(stored.dtype.kind in "iu", "needs a quantized operand")
        return np.asarray(stored.astype(np.int32) - self.zero_point)

    def store(self, steps: Array, dtype: DType) -> Array:
        return np.asarray(np.clip(steps + self.zero_point, self.least, self.greatest)).astype(dtype)

    def rescale(self, steps: Array, scale: Array) -> Array:
        """From steps of `scale` to its own."""
        return Multiplier.of(scale.astype(np.float64) / self.scale).apply_once(steps.astype(np.int64))


def _grid(node: Operation, prefix: str, parameters: Sequence[Array], shape: tuple[int, ...]) -> _Grid:
    require([each.dtype for each in parameters] == [np.float32, np.int32], "needs f32 scales and i32 zero points")
    scales, zero_points = parameters
    axis, least, greatest = [node.get_int(f"{prefix}quantization_{name}") for name in ("axis", "min_val", "max_val")]
    require(least is not None and greatest is not None, f"needs the least and the greatest {prefix}quantized value")
    require(scales.shape == zero_points.shape and (scales > 0).all(), "needs a positive scale for each zero point")
    sizes = [1] * len(shape)
    if axis not in (None, -1):
        sizes[axis] = shape[normalize_axis(axis or 0, len(shape))]
    expected = () if axis in (None, -1) else (sizes[axis],)
    require(scales.shape == expected, f"needs {prefix}scales of shape {list(expected)}, but got {list(scales.shape)}")
    return _Grid(scales.reshape(sizes), zero_points.reshape(sizes), least or 0, greatest or 0)


@kernel("tf.UniformQuantize", folds=Folds.WITHOUT_NANS)
def quantize(x: AnyArray, scales: AnyArray, zero_points: AnyArray, *, node: Operation, result_dtype: DType) -> Array:
    require(x.dtype == np.float32, "needs an operand of f32")
    grid = _grid(node, "", (scales, zero_points), x.shape)
    return grid.store(np.nan_to_num(np.floor(x * (1 / grid.scale) + np.float32(0.5))).astype(np.float64), result_dtype)


@kernel("tf.UniformDequantize")
def dequantize(x: AnyArray, scales: AnyArray, zero_points: AnyArray, *, node: Operation) -> Array:
    grid = _grid(node, "", (scales, zero_points), x.shape)
    return np.asarray(grid.steps(x).astype(np.float32) * grid.scale)


@kernel("tf.UniformRequantize")
def requantize(x: AnyArray, *parameters: AnyArray, node: Operation, result_dtype: DType) -> Array:
    old, new = _grid(node, "input_", parameters[:2], x.shape), _grid(node, "output_", parameters[2:], x.shape)
    return new.store(new.rescale(old.steps(x), old.scale), result_dtype)


@kernel("tf.UniformQuantizedAdd")
def add(lhs: AnyArray, rhs: AnyArray, *parameters: AnyArray, node: Operation) -> Array:
    left, right = _grid(node, "lhs_", parameters[:2], lhs.shape), _grid(node, "rhs_", parameters[2:4], rhs.shape)
    output = _grid(node, "output_", parameters[4:], np.broadcast_shapes(lhs.shape, rhs.shape))
    total = output.rescale(left.steps(lhs), left.scale) + output.rescale(right.steps(rhs), right.scale)
    return output.store(total, lhs.dtype)


@kernel("tf.UniformQuantizedClipByValue")
def clip(
    x: AnyArray, low: AnyArray, high: AnyArray, scales: AnyArray, zero_points: AnyArray, *, node: Operation
) -> Array:
    require(x.dtype == low.dtype == high.dtype == np.int32, "needs operands of qint32")
    shape = _grid(node, "", (scales, zero_points), x.shape).scale.shape
    return np.asarray(np.minimum(np.maximum(x, low.reshape(shape)), high.reshape(shape)))


@kernel("tf.UniformQuantizedDot", "tf.UniformQuantizedConvolution")
def product(lhs: AnyArray, rhs: AnyArray, *parameters: AnyArray, node: Operation, result_dtype: DType) -> Array:
    left, right = _grid(node, "lhs_", parameters[:2], lhs.shape), _grid(node, "rhs_", parameters[2:4], rhs.shape)
    require(left.scale.size == 1, "needs one scale for its left operand")
    sums, scale = _multiply(node, left.steps(lhs), rhs, right)
    output = _grid(node, "output_", parameters[4:], sums.shape)
    return output.store(output.rescale(sums, scale.astype(np.float64) * left.scale.item()), result_dtype)


@kernel("tf.UniformQuantizedDotHybrid", "tf.UniformQuantizedConvolutionHybrid", folds=Folds.WITHOUT_NANS)
def hybrid_product(lhs: AnyArray, rhs: AnyArray, scales: AnyArray, zero_points: AnyArray, *, node: Operation) -> Array:
    """Each item of the batch is quantized by its own extremes."""
    require(lhs.dtype == np.float32, "needs a left operand of f32")
    (batch, *others), _, (result_batch, *_) = _layouts(node, lhs.ndim)
    low, high = [reduce(lhs, tuple(others), keepdims=True, initial=0).astype(np.float64) for reduce in (np.min, np.max)]
    width = np.where(high > low, high - low, 255)
    scale, inverse = (width / 255).astype(np.float32), (255 / width).astype(np.float32)
    zero_point = np.clip(round_half_away(-128 - low / scale), -128, 127)
    stored = np.clip(np.floor(lhs * inverse + np.float32(0.5)) + zero_point, -128, 127)
    steps = np.nan_to_num(stored - zero_point).astype(np.int32)
    sums, weights_scale = _multiply(node, steps, rhs, _grid(node, "rhs_", (scales, zero_points), rhs.shape))
    return np.asarray(sums.astype(np.float32) * np.moveaxis(scale, batch, result_batch) * weights_scale)


def _multiply(node: Operation, steps: Array, rhs: Array, grid: _Grid) -> tuple[Array, Array]:
    """The sums, and the scales of the weights along the result's channels."""
    layouts = _, (_, outputs, *taps), (_, channels, *_) = _layouts(node, steps.ndim)
    check_rank(rhs, steps.ndim, "weights")
    require(grid.scale.size == grid.scale.shape[outputs], "needs weights whose scales go by the result's channels")
    scale = np.moveaxis(grid.scale, outputs, channels)
    if "Dot" in node.name:
        return batch_matmul(steps, grid.steps(rhs)), scale
    ones = (1,) * len(taps)
    geometry: dict[str, Any] = {name: node.get_ints(name) or ones for name in ("lhs_dilation", "rhs_dilation")}
    geometry["strides"] = node.get_ints("window_strides") or ones
    padding = np.array(node.get_ints("explicit_padding") or (0, 0) * len(taps))
    if node.get_str("padding") == "SAME":
        sizes, windows = np.take(steps.shape, layouts[0][2:]), np.take(rhs.shape, taps)
        spans, extents = (windows - 1) * geometry["rhs_dilation"] + 1, (sizes - 1) * geometry["lhs_dilation"] + 1
        totals = np.maximum(spans - 1 - (extents - 1) % geometry["strides"], 0)
        padding = np.stack([totals // 2, totals - totals // 2], axis=-1)
    geometry |= {f"{name}_groups": node.get_int(f"{name}_group_count") or 1 for name in ("feature", "batch")}
    return general_convolution(steps, grid.steps(rhs), layouts, padding=padding, **geometry), scale


def _layouts(node: Operation, rank: int) -> Layouts:
    """By default, channels come before space. A matrix product is as a convolution with no spatial axes."""
    if "Dot" in node.name:
        require(rank == 2, f"needs matrices, but got a rank of {rank}")
        return (0, 1), (0, 1), (0, 1)
    if (numbers := node.get_attr("dimension_numbers", StringAttr)) and numbers.data:
        return layouts_of(read_numbers("UniformQuantizedConvolutionDimensionNumbersAttr", node))
    return tuple(range(rank)), (1, 0, *range(2, rank)), tuple(range(rank))
