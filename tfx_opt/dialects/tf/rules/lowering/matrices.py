"""Batches of matrix products, as an einsum or one by one, and other ops on matrices."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.steps import (
    Steps,
    Term,
    cast,
    conjugate,
    is_complex,
    is_float,
    is_number_or_bool,
    lowers,
    ranked_shape,
    require,
    reshape,
    scalar,
    shape_of,
    shaped,
    static_shape,
    vector,
)
from tfx_opt.ir import DYNAMIC, F32, I32, I64, Operation, TensorType, Type, Value
from tfx_opt.ir.types import broadcast_shapes
from tfx_opt.rewrite.rule_set import RuleSet

BATCHES_TO_EINSUM = RuleSet()
UNROLL_BATCHES = RuleSet()
MATRICES = RuleSet()

MOST_UNROLLED = 1 << 14


def _factors(op: Operation, steps: Steps) -> list[Value]:
    """An adjoint is also a conjugate, which neither `tf.MatMul` nor `tf.Einsum` takes."""
    require(all(x.type.element is op.result.type.element for x in op.operands), "its element types differ")
    require(all(len(ranked_shape(x)) >= 2 for x in op.operands), "an operand is no matrix")
    return [steps(conjugate(x)) if op.get_flag(flag) else x for x, flag in zip(op.operands, ("adj_x", "adj_y"))]


@lowers(BATCHES_TO_EINSUM, "tf.BatchMatMul", "tf.BatchMatMulV2")
def batch_to_einsum(op: Operation, steps: Steps) -> Term:
    x, y = _factors(op, steps)
    require(is_float(x) or is_complex(x) or x.type.element in (I32, I64), "Einsum has no kernel for its type")
    left, right = "km" if op.get_flag("adj_x") else "mk", "nk" if op.get_flag("adj_y") else "kn"
    return tf.Einsum(x, y, equation=f"...{left},...{right}->...mn")


@lowers(UNROLL_BATCHES, "tf.BatchMatMul", "tf.BatchMatMulV2", "tf.BatchMatMulV3")
def unroll_batch(op: Operation, steps: Steps) -> Term:
    x, y = _factors(op, steps)
    flags = {
        "transpose_a": op.get_flag("adj_x"),
        "transpose_b": op.get_flag("adj_y"),
        "grad_a": op.get_flag("grad_x"),
        "grad_b": op.get_flag("grad_y"),
    }
    if x.type.rank == y.type.rank == 2:
        return tf.MatMul(x, y, **flags)
    x_batch, y_batch = static_shape(x)[:-2], static_shape(y)[:-2]
    batch = broadcast_shapes(x_batch, y_batch) or ()
    require(batch and 0 < math.prod(batch) <= MOST_UNROLLED, "the batch is empty, or too large")
    lefts, rights = _matrices(steps, x), _matrices(steps, y)
    products = [
        steps(tf.MatMul(lefts[_position(index, x_batch)], rights[_position(index, y_batch)], **flags))
        for index in itertools.product(*map(range, batch))
    ]
    return reshape(steps(tf.Pack(*products, axis=0)), [*batch, *ranked_shape(products[0])[-2:]])


def _matrices(steps: Steps, x: Value) -> list[Value]:
    *batch, rows, columns = static_shape(x)
    count = math.prod(batch)
    parts: Sequence[Value] = [x]
    if count > 1:
        stack = reshape(x, [count, rows, columns])
        parts = steps.results(tf.Split(scalar(0, I32), stack).typed(*[shaped([1, rows, columns], x)] * count))
    return [steps(reshape(part, [rows, columns])) for part in parts]


def _position(index: Sequence[int], batch: Sequence[int]) -> int:
    """Which matrix of an operand goes into the product at `index`, once it is broadcast."""
    position = 0
    for coordinate, size in zip(index[len(index) - len(batch) :], batch):
        position = position * size + coordinate % size
    return position


@lowers(MATRICES, "tf.SparseMatMul")
def sparse_product(op: Operation, steps: Steps) -> Term:
    """Its operands are dense: that they are mostly zeros is only a hint."""
    flags = {name: op.get_flag(name) for name in ("transpose_a", "transpose_b")}
    return tf.MatMul(*[cast(x, F32) for x in op.operands], **flags)


@lowers(MATRICES, "tf.MatrixBandPart")
def band_part(op: Operation, steps: Steps) -> Term:
    """Keep what is at most `lower` below the diagonal and `upper` above it. A negative bound is none."""
    x, lower, upper = op.operands
    require(is_number_or_bool(x) and (x.type.rank is None or x.type.rank >= 2), "it has no matrices of numbers")
    index = lower.type.element
    rows, columns = [steps(_size_from_end(x, axis, index)) for axis in (-2, -1)]
    below = tf.SelectV2(tf.Less(lower, 0), rows, lower)
    above = tf.SelectV2(tf.Less(upper, 0), columns, upper)
    depth = tf.Sub(tf.ExpandDims(tf.Range(0, rows, 1), scalar(-1, I32)), tf.Range(0, columns, 1))
    inside = tf.LogicalAnd(tf.LessEqual(depth, below), tf.GreaterEqual(depth, tf.Neg(above)))
    return tf.SelectV2(inside, x, tf.ZerosLike(x))


def _size_from_end(x: Value, axis: int, element: Type) -> Term:
    if x.type.shape is not None:
        if x.type.shape[axis] != DYNAMIC:
            return tf.Const(value=scalar(x.type.shape[axis], element))
        axis += len(x.type.shape)
    bounds = [vector([bound], I32) for bound in (axis, axis + 1, 1)]
    masks = {"begin_mask": 0, "ellipsis_mask": 0, "end_mask": 0, "new_axis_mask": 0, "shrink_axis_mask": 1}
    return tf.StridedSlice(shape_of(x, element), *bounds, **masks).typed(TensorType((), element))
