"""Constants that are quantized or sparse, and the ops that change how numbers are stored."""

import numpy as np

from tfx_opt.dialects.tfl.kernels.grids import grids_of
from tfx_opt.dialects.tfl.ops.attributes import SparsityAttr
from tfx_opt.ir import Operation
from tfx_opt.ir.storage import quantization_of
from tfx_opt.kernels.operands import Real
from tfx_opt.kernels.registry import elementwise, kernel
from tfx_opt.numerics.arrays import Array, check_indices, check_size, widen
from tfx_opt.numerics.dtypes import DType, Kind, kind_of
from tfx_opt.numerics.errors import KernelError, require
from tfx_opt.numerics.fake_quantization import fake_quantize
from tfx_opt.numerics.fixed_point import rescale
from tfx_opt.numerics.quantization import quantize

kernel("tfl.fake_quant", takes=Kind.FLOAT)(fake_quantize)


@kernel("tfl.pseudo_qconst")
def quantized_constant(*, value: Array) -> Array:
    return value


@kernel("tfl.pseudo_sparse_const", "tfl.pseudo_sparse_qconst")
def sparse_constant(*, value: Array, s_param: SparsityAttr, compressed_data: Array) -> Array:
    """At run time it is dense already. Only the shape of `value` counts."""
    order, levels = s_param.traversal_order, s_param.dim_metadata
    fits = sorted(order) == list(range(len(levels))) and len(levels) == value.ndim + len(s_param.block_map)
    require(fits, "needs one level for each axis and each block dimension")
    check_size(value.shape)
    by_axis = dict(zip(order, _coordinates(s_param)))
    for block, axis in enumerate(s_param.block_map, value.ndim):
        by_axis[axis] = by_axis[axis] * levels[order.index(block)].dense_size + by_axis[block]
    for axis, size in enumerate(value.shape):
        check_indices(by_axis[axis], size)
    dense = np.zeros(value.shape, compressed_data.dtype)
    dense[tuple([by_axis[axis] for axis in range(value.ndim)])] = compressed_data.reshape(-1)
    return dense


def _coordinates(layout: SparsityAttr) -> list[Array]:
    """For each level, the index at it of every stored element."""
    found: list[Array] = []
    count = 1
    for level in layout.dim_metadata:
        if level.format == "DENSE":
            check_size([count, level.dense_size])
            children, indices = np.full(count, level.dense_size), np.tile(np.arange(level.dense_size), count)
        else:
            children, indices = np.diff(level.segments), np.array(level.indices, np.int64)
            require(len(children) == count and children.sum() == len(indices), "has segments that miss its indices")
        found = [*[np.repeat(each, children) for each in found], indices]
        count = len(indices)
    return found


@kernel("tfl.densify", keeps_splats=True)
def densify(x: Array) -> Array:
    return x


@kernel("tfl.dequantize")
def to_float(x: Real) -> Array:
    return x


@kernel("tfl.quantize")
def to_quantized(x: Array, *, node: Operation) -> Array:
    if quantization_of(node.operands[0].type):
        operand, result = grids_of(node)
        return result.store(rescale(operand.steps(x), float(operand.scale) / float(result.scale)))
    if (meaning := quantization_of(node.result.type)) is None:
        raise KernelError("needs a result of a quantized type")
    return quantize(widen(x), meaning, precision=np.float32)


@elementwise("tfl.cast", takes=Kind.NUMBER | Kind.BOOL)
def cast(x: Array, *, result_dtype: DType) -> Array:
    """TFLite saturates a float at the ends of some integer types. For the others, such a cast is not defined."""
    if x.dtype == np.float32 and result_dtype in (np.int32, np.int16, np.uint8):
        limits = np.iinfo(result_dtype)
        x = np.clip(x.astype(np.float64), limits.min, limits.max)
    return (x if kind_of(result_dtype) is Kind.COMPLEX else x.real).astype(result_dtype)
