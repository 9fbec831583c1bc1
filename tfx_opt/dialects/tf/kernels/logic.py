"""Comparisons, boolean and bitwise logic, and selection."""

import numpy as np

from tfx_opt.ir import Operation
from tfx_opt.ir.types import broadcast_shapes
from tfx_opt.kernels.registry import elementwise, kernel
from tfx_opt.kernels.values import RunValue, dereference
from tfx_opt.numerics.arrays import Array, check_size, compact
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.elementary import select, select_rows, shift_distance, shift_right
from tfx_opt.numerics.errors import KernelError, require

elementwise("tf.RightShift", takes=Kind.INTEGER)(shift_right)
elementwise("tf.SelectV2")(select)
kernel("tf.Select")(select_rows)


def _compare(comparison: np.ufunc, x: Array, y: Array, if_incompatible: bool | None) -> Array:
    shape = broadcast_shapes(x.shape, y.shape)
    if shape is None:
        require(if_incompatible is not None, f"cannot broadcast shapes {list(x.shape)} and {list(y.shape)}")
        return np.asarray(if_incompatible)
    x, y = compact(x), compact(y)
    check_size(np.broadcast_shapes(x.shape, y.shape))
    return np.broadcast_to(comparison(x, y), shape)


@kernel("tf.Equal", takes=Kind.ANY, keeps_splats=True)
def equal(x: Array, y: Array, *, incompatible_shape_error: bool = True) -> Array:
    return _compare(np.equal, x, y, None if incompatible_shape_error else False)


@kernel("tf.NotEqual", takes=Kind.ANY, keeps_splats=True)
def not_equal(x: Array, y: Array, *, incompatible_shape_error: bool = True) -> Array:
    return _compare(np.not_equal, x, y, None if incompatible_shape_error else True)


@elementwise("tf.ApproximateEqual", takes=Kind.FLOAT)
def approximately_equal(x: Array, y: Array, *, tolerance: float = 1e-5) -> Array:
    return np.abs(x - y) <= x.dtype.type(tolerance)


@elementwise("tf.Less", takes=Kind.REAL)
def less(x: Array, y: Array) -> Array:
    return x < y


@elementwise("tf.LessEqual", takes=Kind.REAL)
def less_or_equal(x: Array, y: Array) -> Array:
    return x <= y


@elementwise("tf.Greater", takes=Kind.REAL)
def greater(x: Array, y: Array) -> Array:
    return x > y


@elementwise("tf.GreaterEqual", takes=Kind.REAL)
def greater_or_equal(x: Array, y: Array) -> Array:
    return x >= y


@elementwise("tf.IsNan", takes=Kind.FLOAT)
def is_nan(x: Array) -> Array:
    return np.isnan(x)


@elementwise("tf.IsInf", takes=Kind.FLOAT)
def is_infinite(x: Array) -> Array:
    return np.isinf(x)


@elementwise("tf.IsFinite", takes=Kind.FLOAT)
def is_finite(x: Array) -> Array:
    return np.isfinite(x)


@elementwise("tf.LogicalAnd", takes=Kind.BOOL)
@elementwise("tf.BitwiseAnd", takes=Kind.INTEGER)
def bitwise_and(x: Array, y: Array) -> Array:
    return x & y


@elementwise("tf.LogicalOr", takes=Kind.BOOL)
@elementwise("tf.BitwiseOr", takes=Kind.INTEGER)
def bitwise_or(x: Array, y: Array) -> Array:
    return x | y


@elementwise("tf.BitwiseXor", takes=Kind.INTEGER)
def bitwise_xor(x: Array, y: Array) -> Array:
    return x ^ y


@elementwise("tf.LogicalNot", takes=Kind.BOOL)
@elementwise("tf.Invert", takes=Kind.INTEGER)
def invert(x: Array) -> Array:
    return ~x


@elementwise("tf.LeftShift", takes=Kind.INTEGER)
def shift_left(x: Array, y: Array) -> Array:
    return x << shift_distance(y)


@elementwise("tf.PopulationCount", takes=Kind.INTEGER)
def count_bits(x: Array) -> Array:
    return np.unpackbits(x[..., None].copy().view(np.uint8), axis=-1).sum(axis=-1)


@kernel("tf.ToBool", keeps_splats=True)
def to_bool(value: RunValue, *, node: Operation) -> bool:
    tensor = dereference(value)
    if not isinstance(tensor, np.ndarray):
        raise KernelError("needs a tensor as a condition, but got a handle")
    return node.spec.owner.is_true(tensor)
