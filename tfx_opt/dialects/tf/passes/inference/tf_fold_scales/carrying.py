"""Moving a scale or a shift to the other side of an op. Each function gives None where that is not the same."""

from __future__ import annotations

import math

import numpy as np

from tfx_opt.dialects.tf.passes.inference.tf_fold_scales.affine import Affine
from tfx_opt.dialects.tf.transforms.linear import channel_axis
from tfx_opt.dialects.tf.transforms.reshaping import RESHAPES, paddings_of, permutation_of, without_ones
from tfx_opt.ir import DYNAMIC, Operation, Shape, Value
from tfx_opt.numerics.arrays import Array

_MOST_ELEMENTS = 1 << 22
_POOLS = ("tf.AvgPool", "tf.AvgPool3D", "tf.MaxPool", "tf.MaxPool3D")


def before(op: Operation, constant: Array) -> Array | None:
    """A scale or a shift of the op's result, as one of its first operand."""
    source, result = op.operands[0].type.shape, op.result.type.shape
    if op.name in RESHAPES:
        return _reshaped(op, constant, result, source)
    if op.name == "tf.Transpose" and (order := permutation_of(op)) is not None:
        return _transposed(constant, np.argsort(order).tolist())
    if op.name == "tf.BatchToSpaceND" and source is not None and (blocked := op.operands[1].type.size) is not None:
        return constant if _trimmed(constant).ndim < len(source) - blocked else None
    return None


def after(op: Operation, operand: Value, affine: Affine) -> Affine | None:
    """The scale and the shift of one of the op's operands, as those of its result."""
    if op.name == "tf.Mul":
        return affine if not affine.shifts and _trimmed(affine.scale).shape == () else None
    if operand is not op.operands[0]:
        return None
    if op.name in _POOLS:
        keeps_order = op.name.startswith("tf.Avg") or (affine.scale > 0).all()
        return affine if keeps_order and all(_is_unpooled(op, constant) for constant in affine) else None
    if op.name == "tf.Pad" and affine.shifts:
        return None
    scale, shift = [_constant_after(op, constant) for constant in affine]
    return None if scale is None or shift is None else Affine(scale, shift)


def _constant_after(op: Operation, constant: Array) -> Array | None:
    if op.name in RESHAPES:
        return _reshaped(op, constant, op.operands[0].type.shape, op.result.type.shape)
    if op.name == "tf.Transpose" and (order := permutation_of(op)) is not None:
        return _transposed(constant, order)
    if op.name in ("tf.Pad", "tf.MirrorPad") and (paddings := paddings_of(op)) is not None:
        pairs = zip(reversed(constant.shape), reversed(paddings))
        return constant if all(size == 1 or not any(amounts) for size, amounts in pairs) else None
    return None


def _is_unpooled(pool: Operation, constant: Array) -> bool:
    """Whether each window lies where the constant has one value."""
    sizes, strides = pool.get_ints("ksize") or [], pool.get_ints("strides") or []
    axis = channel_axis(pool, len(sizes))
    if axis is None or not 0 < len(sizes) == len(strides) or pool.get_str("padding") not in ("SAME", "VALID"):
        return False
    varying = [at for at, size in enumerate(constant.shape, -constant.ndim) if size != 1]
    return not varying or (varying == [axis] and sizes[axis] == strides[axis] == 1)


def _trimmed(constant: Array) -> Array:
    """Without its leading axes of size 1."""
    leading = next((axis for axis, size in enumerate(constant.shape) if size != 1), constant.ndim)
    return constant.reshape(constant.shape[leading:])


def _transposed(constant: Array, order: list[int]) -> Array:
    return constant.reshape((1,) * (len(order) - constant.ndim) + constant.shape).transpose(order)


def _reshaped(op: Operation, constant: Array, source: Shape | None, target: Shape | None) -> Array | None:
    constant = _trimmed(constant)
    if constant.shape == ():
        return constant
    if source is None or target is None or 0 in source or 0 in target or constant.ndim > len(source):
        return None
    if any(own not in (1, size) for own, size in zip(reversed(constant.shape), reversed(source))):
        return None
    if without_ones(source) == without_ones(target) and (op.name != "tf.Reshape" or source.count(DYNAMIC) < 2):
        padded = (1,) * (len(source) - constant.ndim) + constant.shape
        sizes = iter([own for own, size in zip(padded, source) if size != 1])
        return constant.reshape([1 if size == 1 else next(sizes) for size in target])
    block = source[-constant.ndim :]
    return None if DYNAMIC in block else _repeated(constant, block, target)


def _repeated(constant: Array, block: Shape, target: Shape) -> Array | None:
    """In memory the constant repeats with each `block`. So it does with the fewest last axes that hold whole blocks."""
    period = math.prod(block)
    for rank in range(1, len(target) + 1):
        shape = target[-rank:]
        if DYNAMIC in shape or math.prod(shape) > _MOST_ELEMENTS:
            break
        if math.prod(shape) % period == 0:
            repeats = math.prod(shape) // period
            return _collapsed(np.broadcast_to(constant, (repeats, *block)).reshape(shape))
    return None


def _collapsed(constant: Array) -> Array:
    """With size 1 on each axis along which it does not vary."""
    for axis in range(constant.ndim):
        if ((first := constant.take([0], axis)) == constant).all():
            constant = first
    return constant
