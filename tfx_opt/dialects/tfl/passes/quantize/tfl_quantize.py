from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.quant.target import is_real, uniform_type_of
from tfx_opt.dialects.tfl.rules.dynamic_range import add_dynamic_range_rules
from tfx_opt.dialects.tfl.transforms.quantization.constants import restore_float_constants, store_constants
from tfx_opt.dialects.tfl.transforms.quantization.static_range import Verification, blocked_by, quantize_ops
from tfx_opt.dialects.tfl.transforms.quantization.target import LITE, QUANTIZED_CONSTANT
from tfx_opt.ir import Operation
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.ir.types import I8
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet


@function_pass("tfl-quantize")
def quantize(
    function: Func,
    *,
    numeric_verify: bool = False,
    error_tolerance: float = 5.0,
    whole_model_verify: bool = False,
    log_if_failed: bool = False,
    enable_dynamic_range_quantization: bool = False,
    enable_weight_only_quantization: bool = False,
    legacy_quantize: bool = False,
    ops_blocklist: Sequence[str] = (),
    locs_blocklist: Sequence[str] = (),
    enable_custom_op_weight_only: str = "",
    enable_float16_quantization: bool = False,
    qdq_conversion_mode: Literal["", "None", "Static", "Dynamic", "Strict"] = "",
) -> None:
    """Make each op quantized whose operands all come from a `tfl.dequantize` and whose results go to a `tfl.quantize`.

    An op stays in floating point, with its weights, if TFLite's kernel would refuse those types or scales, if it is in
    `ops-blocklist`, or if its node is in `locs-blocklist`. So does arithmetic on sizes, and all that decides when a
    loop ends unless integers also do. A `qdq-conversion-mode` keeps quantized the weights that the model itself casts.
    `legacy-quantize` divides constants by their scales as float32.

    With `enable-dynamic-range-quantization`, only weights are quantized, and an op with a hybrid kernel takes them as
    they are stored, as it also does in the mode `Dynamic`. It does not with `enable-weight-only-quantization` or
    `enable-float16-quantization`, and a custom op does only if `enable-custom-op-weight-only` has `Code=false`.

    `numeric-verify` keeps each float op beside the quantized one, with a `tfl.NumericVerify` of their results, which
    allows `error-tolerance` steps. With `whole-model-verify`, the float ops form a model of their own.
    """
    is_blocked = blocked_by(ops_blocklist, locs_blocklist)
    if enable_dynamic_range_quantization:
        store_constants(function, float_scales=legacy_quantize)
    else:
        verification = Verification(error_tolerance, log_if_failed, whole_model_verify) if numeric_verify else None
        quantize_ops(function, is_blocked, verification)
        restore_float_constants(function, keep_authored=qdq_conversion_mode not in ("", "None"))
        store_constants(function, float_scales=legacy_quantize)
        _make_transposed_convolutions_hybrid(function, is_blocked)
    rules = RuleSet()
    if enable_dynamic_range_quantization or qdq_conversion_mode == "Dynamic":
        add_dynamic_range_rules(
            rules,
            weight_only=enable_weight_only_quantization or enable_float16_quantization,
            custom_weight_only=enable_custom_op_weight_only,
            is_blocked=is_blocked,
        )
    apply_rules(function, rules)


def _make_transposed_convolutions_hybrid(function: Func, is_blocked: Callable[[Operation], bool]) -> None:
    """One in floating point can take stored weights as they are, if they are symmetric."""
    for op in function.walk("tfl.transpose_conv"):
        stored = LITE.source_of(op.operands[1])
        type = uniform_type_of(stored) if stored and stored.defined_by(QUANTIZED_CONSTANT) else None
        if stored is None or type is None or not is_real(op.operands[2]) or is_blocked(op):
            continue
        is_taken = type.storage is I8 and type.axis == 0 and not any(type.zero_points)
        if is_taken or take_hazard(op, "a float convolution gets quantized weights that TFLite cannot read"):
            op.set_operand(1, stored)
