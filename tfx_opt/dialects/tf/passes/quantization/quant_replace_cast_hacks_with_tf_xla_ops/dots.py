"""Matrix products of int8 as `tf.XlaDotV2`. Each is an einsum: its operands' axes have labels."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.einsum import Label, labels_of
from tfx_opt.dialects.tf.rules.lowering.steps import (
    Steps,
    Term,
    cast,
    ranked_shape,
    require,
    shape_of,
    shaped,
    transpose,
    vector,
)
from tfx_opt.dialects.tf.transforms.quantization.xla_numbers import dot_numbers
from tfx_opt.ir import DYNAMIC, I32, I64, Operation, TensorType, Value
from tfx_opt.ir.types import broadcast_shapes

from .factors import Factor, factor_of

Labels = Sequence[Label]


def matmul(op: Operation, steps: Steps) -> Value:
    x, y = [factor_of(operand, keeps_identity=True) for operand in op.operands]
    left, right = "km" if op.get_flag("transpose_a") else "mk", "nk" if op.get_flag("transpose_b") else "kn"
    return _dot(steps, x, labels_of(left, _rank(x)), y, labels_of(right, _rank(y)), "mn")


def batch_matmul(op: Operation, steps: Steps) -> Value:
    x, y = map(factor_of, op.operands)
    require(min(_rank(x), _rank(y)) >= 2, "an operand is no matrix")
    if _rank(y) > 2:
        x, y = _with_one_batch(steps, x, y)
    left, right = "...km" if op.get_flag("adj_x") else "...mk", "...nk" if op.get_flag("adj_y") else "...kn"
    return _dot(steps, x, labels_of(left, _rank(x)), y, labels_of(right, _rank(y)), labels_of("...mn", _rank(x)))


def einsum(op: Operation, steps: Steps) -> Value:
    x, y = map(factor_of, op.operands)
    inputs, arrow, output = (op.get_str("equation") or "").replace(" ", "").partition("->")
    left, comma, right = inputs.partition(",")
    require(arrow and comma and not ("." in left and "." in right), "the operands may broadcast")
    labels = labels_of(left, _rank(x)), labels_of(right, _rank(y))
    unnamed = sum(isinstance(label, int) for each in labels for label in each)
    return _dot(steps, x, labels[0], y, labels[1], labels_of(output, len(output.replace("...", "")) + unnamed))


def _dot(steps: Steps, x: Factor, left: Labels, y: Factor, right: Labels, output: Labels) -> Value:
    """(x - a)(y - b) is xy - (bx + ay - ab), each summed over the same axes."""
    require(all(len(set(each)) == len(each) for each in (left, right, output)), "a label is repeated")
    batched = [label for label in left if label in right and label in output]
    summed = [label for label in left if label in right and label not in output]
    order = [*batched, *[label for label in (*left, *right) if (label in left) != (label in right)]]
    require(set(order) == set(output), "an axis is summed in one operand alone")
    sizes = dict(zip(left, ranked_shape(x.stored))) | dict(zip(right, ranked_shape(y.stored)))
    axes = [[[each.index(label) for label in group] for each in (left, right)] for group in (batched, summed)]
    product = tf.XlaDotV2(x.stored, y.stored, dimension_numbers=dot_numbers(*axes), precision_config="")
    result = steps(product.typed(TensorType(tuple([sizes[label] for label in order]), I32)))

    terms = [
        steps(tf.Mul(_arranged(steps, own.sums(steps, its_axes), labels, order), other.zero_point_as(steps, I32)))
        for own, labels, its_axes, other in ((x, left, axes[1][0], y), (y, right, axes[1][1], x))
        if not other.is_centred
    ]
    if len(terms) == 2:
        both = tf.Mul(x.zero_point_as(steps, I32), y.zero_point_as(steps, I32))
        terms = [steps(tf.Sub(tf.AddV2(*terms), tf.Mul(_count(steps, y.stored, axes[1][1]), both)))]
    result = steps(tf.Sub(result, terms[0])) if terms else result
    return result if order == list(output) else steps(transpose(result, [order.index(label) for label in output]))


def _arranged(steps: Steps, sums: Value, labels: Labels, order: Labels) -> Value:
    """So that they broadcast against a tensor with the axes `order`. Their other axes have size 1."""
    kept = [labels.index(label) for label in order if label in labels]
    shape = [ranked_shape(sums)[labels.index(label)] if label in labels else 1 for label in order]
    if kept != sorted(kept):
        moved = [*kept, *[axis for axis in range(len(labels)) if axis not in kept]]
        sums, labels = steps(transpose(sums, moved)), [labels[axis] for axis in moved]
    if DYNAMIC not in shape:
        return steps(tf.Reshape(sums, vector(shape)).typed(shaped(shape, sums)))
    if gone := [axis for axis, label in enumerate(labels) if label not in order]:
        sums = steps(tf.Squeeze(sums, squeeze_dims=gone))
    for axis, label in enumerate(order):
        sums = sums if label in labels else steps(tf.ExpandDims(sums, axis))
    return sums


def _count(steps: Steps, tensor: Value, axes: Sequence[int]) -> Term:
    """Of the elements along these axes."""
    shape = ranked_shape(tensor)
    count: Term = tf.Const(value=I32.wrap(prod(shape[axis] for axis in axes if shape[axis] != DYNAMIC)))
    for axis in axes:
        if shape[axis] == DYNAMIC:
            ends = [vector([each]) for each in (axis, axis + 1, 1)]
            count = tf.Mul(cast(steps(tf.StridedSlice(shape_of(tensor, I64), *ends, shrink_axis_mask=1)), I32), count)
    return count


def _with_one_batch(steps: Steps, x: Factor, y: Factor) -> tuple[Factor, Factor]:
    shapes = [ranked_shape(each.stored) for each in (x, y)]
    batch = broadcast_shapes(shapes[0][:-2], shapes[1][:-2])
    require(batch is not None, "the batches do not broadcast")
    assert batch is not None
    is_known = all(DYNAMIC not in shape[:-2] for shape in shapes)
    sizes: Term = tf.Const(value=vector(batch))
    if not is_known:
        parts = [_sizes(each.stored, 0, _rank(each) - 2) for each in (x, y)]
        sizes = tf.BroadcastArgs(*parts).typed(TensorType((len(batch),), I64))

    def broadcast(factor: Factor, shape: tuple[int, ...]) -> Factor:
        if is_known and shape[:-2] == batch:
            return factor
        whole = (*batch, *shape[-2:])
        matrix = _sizes(factor.stored, len(shape) - 2, 2)
        target = vector(whole) if DYNAMIC not in whole else tf.ConcatV2(sizes, matrix, 0)
        return factor._replace(stored=steps(tf.BroadcastTo(factor.stored, target).typed(shaped(whole, factor.stored))))

    return broadcast(x, shapes[0]), broadcast(y, shapes[1])


def _sizes(tensor: Value, start: int, count: int) -> Term:
    return tf.Slice(shape_of(tensor, I64), vector([start]), vector([count])).typed(TensorType((count,), I64))


def _rank(factor: Factor) -> int:
    return len(ranked_shape(factor.stored))
