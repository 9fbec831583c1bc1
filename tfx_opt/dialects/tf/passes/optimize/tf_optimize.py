from __future__ import annotations

import math

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.rules.building import absorb, broadcast_type
from tfx_opt.dialects.tf.rules.hazards import transform_real_signal
from tfx_opt.ir import DYNAMIC, F32, I64, Builder, DenseElementsAttr, Operation, TensorType, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.attribute_values import own_attributes
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.worklist import Rewriter

rule = RuleSet()
rule("tf.FFT")(transform_real_signal)


@function_pass("tf-optimize")
def optimize(function: Func) -> None:
    """Fuse constant scales into convolutions, and reshape before broadcasting rather than after.

    The filter, the bias and the scale must be `arith.constant`s of `f32`. Constants are folded and dead
    ops erased, as in `canonicalize`. As in TensorFlow, an FFT of real numbers becomes an RFFT, with a
    warning, because that gives only half the frequencies. `--safe` prevents it.
    """
    apply_rules(function, rule)


def _floats(value: Value) -> DenseElementsAttr | None:
    constant = value.defined_by("arith.constant")
    attribute = constant and constant.get_attr("value", DenseElementsAttr)
    return attribute if attribute and attribute.type.element is F32 else None


def _copy(build: Builder, constant: Value, *, in_place: bool = False) -> Value:
    assert constant.op is not None
    location = constant.op.location if in_place else None
    return build.op(
        "arith.constant", (), [constant.type], {"value": constant.op.attributes["value"]}, location=location
    ).result


def _multiply(build: Builder, x: Value, y: Value) -> Value:
    return build("tf.Mul", x, y, type=broadcast_type(x, y))


def _may_distribute(op: Operation, scale: Value) -> bool:
    """Ask before multiplying the terms of a sum in place of the sum. Infinite terms of both signs add up to NaN."""
    constant = _floats(scale)
    if constant is not None and any(math.isinf(value.real) for value in constant.stored_values()):
        return take_hazard(op, "this infinite scale moves into a sum, which may then be NaN")
    return True


@rule("tf.Mul")
def scale_filter(op: Operation, build: Builder) -> Value | None:
    """conv(x, w) * s is conv(x, w * s), if s is one number for each output channel."""
    product, scale = op.operands
    convolution = product.defined_by("tf.Conv2D")
    if not (convolution and product.use_count == 1 and _floats(scale) and _floats(convolution.operands[1])):
        return None
    x, weights = convolution.operands
    *leading, channels = scale.type.shape or (1,)
    if len(leading) > 3 or any(size != 1 for size in leading) or channels not in (1, *(weights.type.shape or ())[3:]):
        return None
    if convolution.get_str("data_format") != "NHWC" or not _may_distribute(op, scale):
        return None
    scaled = _multiply(build, _copy(build, weights, in_place=True), _copy(build, scale, in_place=True))
    attributes = own_attributes(convolution)
    return build.op("tf.Conv2D", [x, scaled], op.result_types, attributes, location=convolution.location).result


@rule("tf.Mul")
def scale_before_bias(op: Operation, build: Builder) -> Value | None:
    """(conv + b) * s is conv * s + b * s, which brings the scale next to the convolution."""
    total, scale = op.operands
    addition = total.defined_by("tf.AddV2", "tf.BiasAdd")
    if not (addition and total.use_count == 1 and _floats(scale) and _floats(addition.operands[1])):
        return None
    product, bias = addition.operands
    if not product.defined_by("tf.Conv2D") or addition.get_str("data_format") not in (None, "NHWC"):
        return None
    if not _may_distribute(op, scale):
        return None
    absorb(build, addition, *[constant.op for constant in (bias, scale) if constant.op])
    scaled = _multiply(build, product, _copy(build, scale))
    return build("tf.AddV2", scaled, _multiply(build, _copy(build, bias), _copy(build, scale)), type=op.result.type)


@rule("tf.BroadcastTo")
def reshape_before_broadcast(op: Operation, build: Rewriter) -> bool:
    """A reshape that only moves axes of size 1 can act on the smaller tensor."""
    x, broadcast = op.operands[0], op.result.type.shape
    reshape = op.users[0] if op.result.use_count == 1 else None
    if reshape is None or reshape.name != "tf.Reshape" or reshape.operands[0] is not op.result:
        return False
    source, target = x.type.shape, reshape.result.type.shape
    if source is None or broadcast is None or target is None or not len(target) <= len(source) <= len(broadcast):
        return False
    if DYNAMIC in target or [size for size in broadcast if size != 1] != [size for size in target if size != 1]:
        return False
    padded = (1,) * (len(broadcast) - len(source)) + source
    carried = iter([own for own, size in zip(padded, broadcast) if size != 1])
    shape = [1 if size == 1 else next(carried) for size in target]
    if shape.count(DYNAMIC) > 1:
        return False
    smaller = build("tf.Reshape", x, build_constant(build, shape, I64), type=TensorType(tuple(shape), x.type.element))
    build.replace(reshape, [build("tf.BroadcastTo", smaller, build_constant(build, target, I64), like=reshape)])
    return True
