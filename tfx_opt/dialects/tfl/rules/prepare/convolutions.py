"""Convolutions of images. TFLite's take their filters in another order, and always have a bias."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.rules.building import splat
from tfx_opt.dialects.tf.transforms.reshaping import build_shape
from tfx_opt.dialects.tfl.rules.prepare.constants import free_if_unused, transposed_weights
from tfx_opt.ir import (
    DYNAMIC,
    I32,
    AttributeLike,
    Builder,
    DenseElementsAttr,
    IntegerAttr,
    Operation,
    TensorType,
    Type,
    Value,
)
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.worklist import Rewriter

_OUTPUTS_FIRST = (3, 0, 1, 2)


class _Geometry(NamedTuple):
    strides: list[int]
    dilations: list[int]
    padding: str
    explicit_paddings: list[int]

    @property
    def attributes(self) -> dict[str, AttributeLike]:
        return {
            "stride_h": IntegerAttr(self.strides[1], I32),
            "stride_w": IntegerAttr(self.strides[2], I32),
            "dilation_h_factor": IntegerAttr(self.dilations[1], I32),
            "dilation_w_factor": IntegerAttr(self.dilations[2], I32),
            "padding": "SAME" if self.padding == "SAME" else "VALID",
            "fused_activation_function": "NONE",
        }


def convolution_rules(elements: Collection[Type]) -> RuleSet:
    """The rules for images of these element types."""
    rules = RuleSet()

    @rules("tf.Conv2D", "tf.DepthwiseConv2dNative")
    def convolve(op: Operation, build: Rewriter) -> bool:
        image, filter = op.operands
        geometry = _geometry_of(op)
        if geometry is None or image.type.element not in elements or not _has_known_channels(op):
            return False
        if geometry.padding == "EXPLICIT":
            amounts = DenseElementsAttr.of(TensorType((4, 2), I32), geometry.explicit_paddings)
            image = build("tf.Pad", image, build_constant(build, amounts), type=TensorType(None, image.type.element))
        lower = _dense if op.name == "tf.Conv2D" else _depthwise
        build.replace(op, [lower(build, op, image, geometry)])
        free_if_unused(build, filter)
        return True

    return rules


def _geometry_of(op: Operation) -> _Geometry | None:
    """None unless the channels come last, and the window moves over height and width alone."""
    strides, dilations = op.get_ints("strides") or [], op.get_ints("dilations") or [1] * 4
    padding, amounts = op.get_str("padding") or "", op.get_ints("explicit_paddings") or []
    if op.get_str("data_format") != "NHWC":
        return None
    for steps in (strides, dilations):
        if len(steps) != 4 or steps[0] != 1 or steps[3] != 1 or not all(0 < step < 2**31 for step in steps):
            return None
    if padding == "EXPLICIT" and (len(amounts) != 8 or not all(0 <= amount < 2**31 for amount in amounts)):
        return None
    return _Geometry(strides, dilations, padding, amounts)


def _has_known_channels(op: Operation) -> bool:
    """The bias needs the filter's shape. A dense convolution is one of groups if its image has more channels."""
    image, filter = (value.type.shape for value in op.operands)
    if filter is None or len(filter) != 4 or min(filter) < 1:
        return False
    if op.name != "tf.Conv2D":
        return True
    return image is not None and len(image) == 4 and image[3] != DYNAMIC and image[3] % filter[2] == 0


def _dense(build: Builder, op: Operation, image: Value, geometry: _Geometry) -> Value:
    filter = op.operands[1]
    height, width, inputs, outputs = filter.type.shape or ()
    bias = _zeros(build, outputs, op.result.type.element)
    moved = transposed_weights(build, filter, _OUTPUTS_FIRST)
    if moved is None:
        type = TensorType((outputs, height, width, inputs), filter.type.element)
        moved = build("tf.Transpose", filter, build_constant(build, _OUTPUTS_FIRST), type=type)
    return build.op("tfl.conv_2d", [image, moved, bias], op.result_types, geometry.attributes).result


def _depthwise(build: Builder, op: Operation, image: Value, geometry: _Geometry) -> Value:
    filter = op.operands[1]
    height, width, inputs, multiplier = filter.type.shape or ()
    bias = _zeros(build, inputs * multiplier, op.result.type.element)
    shape = (1, height, width, inputs * multiplier)
    merged = build("tf.Reshape", filter, build_shape(build, shape), type=TensorType(shape, filter.type.element))
    attributes = geometry.attributes | {"depth_multiplier": IntegerAttr(multiplier, I32)}
    return build.op("tfl.depthwise_conv_2d", [image, merged, bias], op.result_types, attributes).result


def _zeros(build: Builder, count: int, element: Type) -> Value:
    return build_constant(build, splat(TensorType((count,), element), 0))
