"""Ops that make, move or pick elements. On quantized tensors they move what is stored."""

import numpy as np

from tfx_opt.dialects.tfl.kernels.grids import activate, grid_of, is_quantized
from tfx_opt.ir import Operation
from tfx_opt.ir.storage import quantization_of
from tfx_opt.kernels.operands import AnyArray, Indices, Ints
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics import creation, indexing, layout, reshaping, slicing, sparse
from tfx_opt.numerics.arrays import Array, check_rank, check_scalars, splat, writable, zeros
from tfx_opt.numerics.dtypes import DType, Kind, kind_of
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.quantization import dequantize

kernel("tfl.transpose", keeps_splats=True)(layout.transpose)
kernel("tfl.pack")(layout.pack)
kernel("tfl.tile", keeps_splats=True)(layout.tile)
kernel("tfl.reverse_v2", keeps_splats=True)(layout.reverse)
kernel("tfl.reverse_sequence")(layout.reverse_sequences)
kernel("tfl.mirror_pad")(layout.mirror_pad)
kernel("tfl.batch_to_space_nd")(layout.batch_to_space)
kernel("tfl.space_to_depth")(layout.space_to_depth)
kernel("tfl.depth_to_space")(layout.depth_to_space)
kernel("tfl.reshape", keeps_splats=True)(reshaping.reshape)
kernel("tfl.expand_dims", keeps_splats=True)(reshaping.expand_dimensions)
kernel("tfl.squeeze", keeps_splats=True)(reshaping.squeeze)
kernel("tfl.broadcast_to", keeps_splats=True)(reshaping.broadcast_to)
kernel("tfl.broadcast_args")(reshaping.broadcast_shape)
kernel("tfl.bitcast", keeps_splats=True)(reshaping.bitcast)
kernel("tfl.slice", keeps_splats=True)(slicing.take_slice)
kernel("tfl.split", keeps_splats=True)(slicing.split)
kernel("tfl.split_v", keeps_splats=True)(slicing.split_by_sizes)
kernel("tfl.unpack", keeps_splats=True)(slicing.unpack)
kernel("tfl.dynamic_update_slice")(slicing.update_dynamic_slice)
kernel("tfl.fill")(creation.fill)
kernel("tfl.range", takes=Kind.REAL)(creation.make_range)
kernel("tfl.one_hot")(creation.one_hot)


def _stored_zero(x: Array, node: Operation) -> Array:
    return np.array(grid_of(node.result).zero_point, x.dtype) if is_quantized(node) else zeros((), x.dtype)


@kernel("tfl.shape", keeps_splats=True)
def shape_of(x: Array) -> Array:
    return np.array(x.shape, np.int64)


@kernel("tfl.rank", keeps_splats=True)
def rank_of(x: Array) -> int:
    return x.ndim


@kernel("tfl.zeros_like", keeps_splats=True)
def zeros_like(x: Array, *, node: Operation) -> Array:
    return splat(_stored_zero(x, node), x.shape, x.dtype)


@kernel("tfl.concatenation")
def concatenate(values: list[Array], *, axis: int, fused_activation_function: str, node: Operation) -> Array:
    meanings = [quantization_of(operand.type) for operand in node.operands]
    if fused_activation_function != "NONE" or set(meanings) != {quantization_of(node.result.type)}:
        values = [x if meaning is None else dequantize(x, meaning) for x, meaning in zip(values, meanings)]
    return activate(layout.concatenate(values, axis), fused_activation_function)


@kernel("tfl.pad", "tfl.padv2")
def pad(x: Array, paddings: Indices, value: Array | None = None, *, node: Operation) -> Array:
    return layout.pad_with(x, paddings, _stored_zero(x, node) if value is None else value.reshape(()))


@kernel("tfl.space_to_batch_nd")
def space_to_batch(x: Array, block: Ints, paddings: Indices, *, node: Operation) -> Array:
    zero = _stored_zero(x, node)
    return layout.space_to_batch(x - zero, block, paddings) + zero  # Both wrap around, and so cancel.


@kernel("tfl.dilate")
def dilate(x: Array, dilations: Ints, value: Array) -> Array:
    check_scalars(value)
    require(len(dilations) == x.ndim and min(dilations, default=1) > 0, f"needs {x.ndim} positive dilations")
    shape = [max((size - 1) * dilation + 1, 0) for size, dilation in zip(x.shape, dilations)]
    result = writable(splat(value, shape, x.dtype))
    result[tuple([slice(None, None, dilation) for dilation in dilations]) or ...] = x
    return result


@kernel("tfl.strided_slice", keeps_splats=True, passes_to=slicing.subscript_of)
def strided_slice(x: Array, begin: Ints, end: Ints, strides: Ints, *, offset: bool = False, **masks: int) -> Array:
    """With `offset`, each end counts from its beginning."""
    if offset:
        end = tuple([start + length for start, length in zip(begin, end, strict=True)])
    return slicing.strided_slice(x, begin, end, strides, **masks)


@kernel("tfl.gather", keeps_splats=True)
def gather(x: Array, indices: Indices, *, axis: int, batch_dims: int = 0) -> Array:
    return indexing.gather(x, indices, axis, batch_dims)


@kernel("tfl.gather_nd")
def gather_slices(x: Array, indices: Indices) -> Array:
    return indexing.gather_nd(x, indices)


@kernel("tfl.embedding_lookup")
def look_up(indices: Indices, table: AnyArray, *, result_dtype: DType, node: Operation) -> Array:
    """For a result of floats, only the rows that are picked are dequantized."""
    check_rank(indices, 1, "indices")
    rows, meaning = indexing.gather(table, indices), quantization_of(node.operands[1].type)
    if meaning is None or kind_of(result_dtype) is not Kind.FLOAT:
        return rows
    if meaning.axis == 0:
        scale, zero_point = (np.take(each, indices).tolist() for each in (meaning.scale, meaning.zero_point))
        meaning = meaning._replace(scale=scale, zero_point=zero_point)
    return dequantize(rows, meaning)


@kernel("tfl.scatter_nd", takes=Kind.REAL | Kind.BOOL)
def scatter(indices: Indices, updates: Array, shape: Ints) -> Array:
    return indexing.scatter_nd(zeros(shape, updates.dtype), indices, updates, np.add)


@kernel("tfl.sparse_to_dense")
def to_dense(indices: Indices, shape: Ints, values: Array, default: Array) -> Array:
    return sparse.to_dense(indices, shape, values, default.reshape(()), validate_indices=False)
