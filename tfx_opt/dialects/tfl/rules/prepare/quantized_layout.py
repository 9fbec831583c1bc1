"""Transposes and reshapes move in front of a quantization, where those of weights fold."""

from __future__ import annotations

import math

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.dialects.tf.rules.building import successor
from tfx_opt.dialects.tf.transforms.reshaping import permutation_of
from tfx_opt.dialects.tfl.rules.prepare.fake_quantization import PER_TENSOR
from tfx_opt.ir import Builder, Operation, Shape, TensorType, Value
from tfx_opt.rewrite.rule_set import RuleSet

QUANTIZED_LAYOUT = RuleSet()


@QUANTIZED_LAYOUT("tf.Reshape", "tf.Transpose")
def move_before_fake_quantization(op: Operation, build: Builder) -> Value | None:
    fake = op.operands[0].defined_by(PER_TENSOR)
    if fake is None or fake.result.use_count != 1:
        return None
    moved = successor(build, op, op.name, [fake.operands[0], op.operands[1]])
    return build.op(fake.name, [*moved, *fake.operands[1:]], op.result_types, fake.attributes).result


@QUANTIZED_LAYOUT("tf.Reshape", "tf.Transpose", "tf.ExpandDims", "tf.Squeeze")
def move_before_quantization(op: Operation, build: Builder) -> Value | None:
    real = op.operands[0].defined_by("tfl.dequantize")
    stored = real.operands[0].defined_by("tfl.quantize") if real else None
    if real is None or stored is None or op.result.type.shape is None:
        return None
    x, element = stored.operands[0], stored.result.type.element
    is_shared = real.result.use_count > 1 or stored.result.use_count > 1
    if not isinstance(element, UniformType) or x.type.element is not op.result.type.element:
        return None
    if (is_shared or op.name not in ("tf.Reshape", "tf.Transpose")) and constant_of(x) is None:
        return None
    moved_element = _element_after(op, element)
    if moved_element is None:
        return None
    type = TensorType(op.result.type.shape, moved_element)
    moved = build.op(op.name, [x, *op.operands[1:]], op.result_types, op.attributes).results
    return build("tfl.dequantize", build("tfl.quantize", *moved, type=type, qtype=type), like=op)


def _element_after(op: Operation, element: UniformType) -> UniformType | None:
    """The type that gives each element the scale that it had, if there is one."""
    if element.axis is None:
        return element
    old, new = op.operands[0].type, op.result.type
    if op.name == "tf.Transpose":
        order = permutation_of(op) or []
        picks = list(range(len(element.scales)))
        return _along(element, order.index(element.axis), picks) if element.axis in order else None
    if not old.size or not new.size:
        return None
    return _reshaped(element, element.axis, old.shape or (), new.shape or ())


def _reshaped(element: UniformType, old_axis: int, old: Shape, new: Shape) -> UniformType | None:
    """The old axis must lie within one new axis, along which its scales then repeat."""
    stride, span = math.prod(old[old_axis + 1 :]), math.prod(old[old_axis:])
    for axis in reversed(range(len(new))):
        new_stride = math.prod(new[axis + 1 :])
        if stride % new_stride == 0 and new_stride * new[axis] % span == 0:
            return _along(element, axis, [index * new_stride % span // stride for index in range(new[axis])])
    return None


def _along(element: UniformType, axis: int, picks: list[int]) -> UniformType:
    scales = tuple(element.scales[pick] for pick in picks)
    zero_points = tuple(element.zero_points[pick] for pick in picks)
    return UniformType(element.storage, element.expressed, scales, zero_points, axis, element.limits)
