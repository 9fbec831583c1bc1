"""Constant factors and terms, one for each channel, go into the weights and the bias of the op before them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.quant.constants import real_constant
from tfx_opt.dialects.quant.lifting import before_notes, sole_producer
from tfx_opt.dialects.quant.marks import is_kept_float
from tfx_opt.dialects.quant.target import is_real, uniform_type_of, with_element
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.rules.building import successor
from tfx_opt.dialects.tf.transforms.linear import describe
from tfx_opt.dialects.tf.transforms.quantization.spots import GATHER, KINDS, is_channels_last
from tfx_opt.dialects.tf.transforms.substitution import can_take_type
from tfx_opt.dialects.tf.transforms.weights import SMALL_BYTES, stored_bytes
from tfx_opt.ir import F32, Operation, Value
from tfx_opt.numerics.arrays import Array, compact
from tfx_opt.numerics.constants import to_constant
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.worklist import Rewriter

CHANNELS = RuleSet()
_LAYERS = [name for name, kind in KINDS.items() if kind is not GATHER]


class _ByChannel(NamedTuple):
    """The operands of a sum or a product: a tensor, and a number for each index of its last axis."""

    tensor: Value
    vector: Array


def _by_channel(op: Operation) -> _ByChannel | None:
    """The constant may be a scalar, or have leading axes of size 1, as Keras gives a bias."""
    if is_kept_float(op) or not is_channels_last(op):
        return None
    for tensor, other in [op.operands] if op.name == "tf.BiasAdd" else [op.operands, op.operands[::-1]]:
        shape, numbers = tensor.type.shape or (), real_constant(other)
        if numbers is None or not is_real(tensor) or len(shape) < max(2, numbers.ndim) or shape[-1] <= 0:
            continue
        if numbers.size == 1 or numbers.size == numbers.shape[-1] == shape[-1]:
            return _ByChannel(tensor, np.broadcast_to(numbers.reshape(-1), shape[-1]))
    return None


def _biased(tensor: Value) -> tuple[Operation, _ByChannel] | None:
    """The addition of a constant bias that gives the tensor, and nothing else."""
    addition = sole_producer(tensor, "tf.BiasAdd")
    parts = addition and _by_channel(addition)
    return (addition, parts) if addition and parts else None


def _follows_layer(tensor: Value) -> bool:
    op = before_notes(tensor).op
    if op is not None and op.name == "tf.Reshape":
        op = before_notes(op.operands[0]).defined_by("tf.MatMul", "tf.BatchMatMulV2")
    return op is not None and op.name in _LAYERS and is_channels_last(op)


@CHANNELS("tf.AddV2")
def add_as_bias(op: Operation, build: Rewriter) -> Value | None:
    parts = _by_channel(op)
    if parts is None:
        return None
    tensor, vector = parts
    if (biased := _biased(tensor)) and _follows_layer(biased[1].tensor):
        total = _finite(np.add, biased[1].vector, vector)
        if total is None or not can_take_type(op.result, tensor.type):
            return None
        _set_constant(build, biased[0], total)
        return _without_notes(build, tensor)
    if not _follows_layer(tensor):
        return None
    bias = build_constant(build, to_constant(vector))
    return successor(build, op, "tf.BiasAdd", [tensor, bias], data_format="NHWC")[0]


@CHANNELS("tf.Mul")
def multiply_weights(op: Operation, build: Rewriter) -> Value | None:
    """(w x + b) s is (w s) x + b s."""
    parts = _by_channel(op)
    if parts is None or not can_take_type(op.result, parts.tensor.type):
        return None
    biased = _biased(parts.tensor)
    product = biased[1].tensor if biased else parts.tensor
    bias = _finite(np.multiply, biased[1].vector, parts.vector) if biased else None
    layer = sole_producer(product, *_LAYERS)
    if layer is None or (biased and bias is None) or not _scale_weights(build, layer, parts.vector):
        return None
    if biased and bias is not None:
        _set_constant(build, biased[0], bias)
        _without_notes(build, product)
    return _without_notes(build, parts.tensor)


def _scale_weights(build: Rewriter, layer: Operation, vector: Array) -> bool:
    """Weights that would overflow stay as they are, and so do large ones that would have to be copied."""
    if len(layer.operands) != 2:
        return False
    dequantize = layer.operands[1].defined_by("quantization.dcast")
    quantize = dequantize and dequantize.operands[0].defined_by("quantization.qcast")
    source = quantize.operands[0] if quantize else layer.operands[1]
    weights = real_constant(source)
    if weights is None or (source.use_count > 1 and stored_bytes(constant_of(source)) > SMALL_BYTES):
        return False
    linear = describe(layer, 1, weights.shape)
    if linear is None or (factor := linear.factor(vector, linear.outputs)) is None:
        return False
    if (scaled := _finite(np.multiply, compact(weights.reshape(linear.view)), factor)) is None:
        return False
    scaled = np.broadcast_to(scaled, linear.view).reshape(weights.shape)
    if not quantize:
        _set_constant(build, layer, scaled)
        return True
    type = uniform_type_of(quantize.result)
    if type is None or (type := _scaled(type, np.broadcast_to(factor, linear.view).reshape(weights.shape))) is None:
        return False
    build.move_to(layer)
    stored = build(quantize.name, build_constant(build, to_constant(scaled)), type=with_element(source.type, type))
    _set_second(build, layer, build("quantization.dcast", stored, type=source.type))
    return True


def _scaled(type: UniformType, factors: Array) -> UniformType | None:
    """The type that stores each weight times its factor as `type` stores the weight, but for its sign."""
    is_symmetric = not any(type.zero_points) and type.limits[0] == -type.limits[1]
    if (factors == 0).any() or ((factors < 0).any() and not is_symmetric):
        return None
    sizes = np.abs(factors)
    axes = {axis for axis in range(sizes.ndim) if (sizes != sizes.take([0], axis)).any()} | ({type.axis} - {None})
    if len(axes) > 1:
        return None
    axis = next(iter(axes), None)
    by_index = sizes.flat[:1] if axis is None else np.moveaxis(sizes, axis, 0).reshape(sizes.shape[axis], -1)[:, 0]
    scales = by_index.astype(np.float64) * type.scales
    if not (np.finfo(np.float32).tiny <= scales.min() and scales.max() <= np.finfo(np.float32).max):
        return None
    zero_points = np.broadcast_to(type.zero_points, scales.shape).tolist()
    return UniformType(type.storage, F32, tuple(scales.tolist()), tuple(zero_points), axis, type.limits)


def _finite(operation: np.ufunc, x: Array, y: Array) -> Array | None:
    with np.errstate(all="ignore"):
        result: Array = operation(x, y)
    return result if np.isfinite(result).all() else None


def _set_constant(build: Rewriter, op: Operation, numbers: Array) -> None:
    """As the second operand, which is the weights or the bias."""
    build.move_to(op)
    _set_second(build, op, build_constant(build, to_constant(numbers)))


def _set_second(build: Rewriter, op: Operation, value: Value) -> None:
    old = op.operands[1]
    op.set_operand(1, value)
    build.changed(op)
    build.released(op.parent, [old])


def _without_notes(build: Rewriter, value: Value) -> Value:
    """The ranges that were noted on the value no longer hold."""
    source = before_notes(value)
    while value is not source and (note := value.op):
        value = note.operands[0]
        build.replace(note, [value])
    return source
