"""Products of matrices, and diagonals."""

import math

import numpy as np

from tfx_opt.dialects.tfl.kernels.grids import is_quantized
from tfx_opt.dialects.tfl.kernels.weights import Hybrid, Weights, dense_product, weigh
from tfx_opt.ir import Operation
from tfx_opt.kernels.operands import AnyArray
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics.arrays import Array, check_rank, check_shape, splat, writable
from tfx_opt.numerics.errors import UnsupportedError, require
from tfx_opt.numerics.matrices import batch_matmul, check_matrices


@kernel("tfl.fully_connected")
def fully_connected(
    x: AnyArray, filter: AnyArray, bias: AnyArray | None = None, *, fused_activation_function: str,
    weights_format: str, keep_num_dims: bool, asymmetric_quantize_inputs: bool = False, node: Operation,
) -> Array:  # fmt: skip
    if weights_format != "DEFAULT":
        raise UnsupportedError(f"cannot run with weights in the format '{weights_format}'")
    check_rank(filter, 2, "a filter")
    width = filter.shape[1]
    fits = x.shape[-1:] == (width,) if keep_num_dims or not width else x.size % width == 0
    require(fits, f"cannot apply a filter of shape {list(filter.shape)} to shape {list(x.shape)}")
    rows = x.size // width if width else math.prod(x.shape[:-1])
    return weigh(
        dense_product, x.reshape(rows, width),
        Weights.of(filter, node.operands[1], 0), bias,
        node=node, activation=fused_activation_function, hybrid=Hybrid(asymmetric_quantize_inputs), rounds_once=True,
    ).reshape(*(x.shape[:-1] if keep_num_dims else [rows]), len(filter))  # fmt: skip


@kernel("tfl.batch_matmul")
def multiply_batches(
    x: AnyArray, y: AnyArray, *, adj_x: bool = False, adj_y: bool = False, asymmetric_quantize_inputs: bool = False,
    node: Operation,
) -> Array:  # fmt: skip
    check_matrices(x)
    check_matrices(y)
    if not is_quantized(node) and x.dtype == y.dtype == np.int8:  # Plain bytes are summed in 32 bits.
        x, y = x.astype(np.int32), y.astype(np.int32)
    return weigh(
        lambda left, right: batch_matmul(left, right.astype(left.dtype, copy=False), adj_y=adj_y),
        x.swapaxes(-1, -2) if adj_x else x,
        Weights.of(y, node.operands[1], -2 if adj_y else -1), None,
        node=node, activation="NONE", hybrid=Hybrid(asymmetric_quantize_inputs),
    )  # fmt: skip


@kernel("tfl.matrix_set_diag")
def set_diagonal(x: Array, diagonal: Array) -> Array:
    check_matrices(x)
    places = np.arange(min(x.shape[-2:]))
    check_shape(diagonal, [*x.shape[:-2], len(places)], "a diagonal")
    result = writable(x)
    result[..., places, places] = diagonal
    return result


@kernel("tfl.matrix_diag")
def diagonal_matrix(diagonal: Array) -> Array:
    """TFLite stores 0 off the diagonal, whatever the zero point."""
    return set_diagonal(splat(0, (*diagonal.shape, diagonal.shape[-1]), diagonal.dtype), diagonal)
