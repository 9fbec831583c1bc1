"""The `tfl.quantize` and `tfl.dequantize` for one fake quantization."""

from __future__ import annotations

import numpy as np

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.quant.parameters import Scheme, type_for_fake_quantization, type_for_range
from tfx_opt.dialects.quant.types import UniformType, full_range
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.transforms.quantization.trained_ranges import trained_range
from tfx_opt.ir import Builder, IntegerType, Operation, TensorType, Value
from tfx_opt.ir.hazards import is_safe, take_hazard
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.constants import to_constant


def add_pair(fake: Operation, *, use_num_bits: bool) -> None:
    """Put the pair behind `fake`, or with `--safe` in its place. A range that is no constant stops this."""
    scheme = Scheme(fake.get_int("num_bits") or 8, signed=False, narrow=fake.get_flag("narrow_range"))
    ends = trained_range(fake)
    if ends is None or not 2 <= scheme.bits <= 16:
        return
    low, high, axis = ends
    if is_safe():
        _replace_exactly(fake, low, high, scheme, axis)
        return
    type = type_for_fake_quantization(low, high, scheme, axis)
    if not use_num_bits:
        shift = np.clip(0, low, high).astype(np.float64)
        usual = type_for_range(low - shift, high - shift, scheme, axis)
        change = f"this fake quantization is followed by a real one of {scheme.storage.width} bits, with other levels"
        if (usual.limits, usual.zero_points) == (type.limits, type.zero_points) or take_hazard(fake, change):
            type = usual
    _round_behind(fake, fake.result, type)


def _replace_exactly(fake: Operation, low: Array, high: Array, scheme: Scheme, axis: int | None) -> None:
    """Use a type that TFLite's kernels take: they have 4 bits only for weights, and 16 only with no zero point."""
    x = fake.operands[0]
    are_weights = constant_of(x) is not None
    is_signed = scheme.bits > 8 or (scheme.bits <= 4 and are_weights)
    type = type_for_fake_quantization(low, high, scheme._replace(signed=is_signed), axis)
    if scheme.bits > 8 and (any(type.zero_points) or axis is not None):
        return
    if are_weights:
        _round_behind(fake, fake.result, type)  # The fake op folds, and so settles ties as in training.
        return
    if scheme.bits <= 4:
        type = UniformType(IntegerType(8, "ui"), type.expressed, type.scales, type.zero_points, axis, type.limits)
    _round_behind(fake, _clamped(Builder.before(fake), x, type), type)
    fake.erase()


def _clamped(build: Builder, x: Value, type: UniformType) -> Value:
    """TFLite's kernel heeds only the limits of the storage."""
    for name, limit, storable in zip(("tf.Maximum", "tf.Minimum"), type.limits, full_range(type.storage)):
        if limit != storable:
            bound = ((limit - np.array(type.zero_points)) * type.scales).astype(np.float32)
            x = build(name, x, build_constant(build, to_constant(bound.reshape(()) if type.axis is None else bound)))
    return x


def _round_behind(fake: Operation, x: Value, element: UniformType) -> None:
    build, type = Builder.after(fake), TensorType(fake.result.type.shape, element)
    stored = build("tfl.quantize", x, type=type, qtype=type)
    real = build("tfl.dequantize", stored, type=fake.result.type)
    fake.result.replace_uses(real, where=lambda user: user is not stored.op)
