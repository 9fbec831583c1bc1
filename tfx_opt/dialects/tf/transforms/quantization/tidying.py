"""Takes away the casts that no quantized op has taken over."""

from __future__ import annotations

from tfx_opt.dialects.quant.target import VOLATILE, is_real, with_element
from tfx_opt.dialects.tf.ops.tf_type import is_valid_element
from tfx_opt.dialects.tf.transforms.casts import cast_to
from tfx_opt.dialects.tf.transforms.quantization.target import DEQUANTIZE, QUANTIZE, REINTERPRET
from tfx_opt.ir import F32, Builder, DenseElementsAttr, Operation, TensorType, Value
from tfx_opt.rewrite.rule_set import RuleSet

CANCELLING = RuleSet()
TIDYING = RuleSet()


@CANCELLING(REINTERPRET, "tf.Bitcast")
@TIDYING(REINTERPRET)
def reinterpret_twice(cast: Operation, build: Builder) -> Value | None:
    first = cast.operands[0].defined_by(cast.name)
    return first.operands[0] if first and first.operands[0].type is cast.result.type else None


@CANCELLING(DEQUANTIZE)
@TIDYING(DEQUANTIZE)
def round_for_nothing(cast: Operation, build: Builder) -> Value | None:
    """An op that stayed in floating point reads the value as it was. Casts that the model itself has stay."""
    first = cast.operands[0].defined_by(QUANTIZE)
    if first and VOLATILE in first.attributes and is_real(first.operands[0]) and is_real(cast.result):
        return cast_to(build, first.operands[0], cast.result.type)
    return None


@TIDYING(DEQUANTIZE)
def dequantize_before_identity(cast: Operation, build: Builder) -> Value | None:
    """Then the call before it may give floats itself."""
    after = cast.operands[0].defined_by(REINTERPRET)
    identity = after and after.operands[0].defined_by("tf.Identity")
    before = identity and identity.operands[0].defined_by(REINTERPRET)
    if not (identity and before and is_real(cast.result)):
        return None
    source = before.operands[0]
    if source.type.element is not cast.operands[0].type.element:
        return None
    real = build(DEQUANTIZE, source, type=with_element(source.type, F32))
    return build.op("tf.Identity", [real], cast.result_types, identity.attributes, location=identity.location).result


@TIDYING("arith.constant")
def back_to_tf(constant: Operation, build: Builder) -> Value | None:
    value = constant.attributes["value"]
    is_tensor = isinstance(value, DenseElementsAttr) and isinstance(value.type, TensorType)
    return (
        build("tf.Const", like=constant, value=value)
        if is_tensor and is_valid_element(constant.result.type.element)
        else None
    )
