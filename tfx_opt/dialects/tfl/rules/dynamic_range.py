"""Hands quantized weights straight to the ops that have a hybrid kernel, which quantizes its input as it runs."""

from __future__ import annotations

from collections.abc import Callable

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.quant.marks import is_kept_float
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.dialects.tfl.ops.table import TABLE
from tfx_opt.dialects.tfl.transforms.hybrid_ops import (
    custom_op_settings,
    hybrid_of,
    mixes_up_batches,
    needs_scale_for_each_channel,
)
from tfx_opt.ir import F32, Operation, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.worklist import Rewriter

_NEVER_WEIGHT_ONLY = ("tfl.transpose_conv",)


def add_dynamic_range_rules(
    rules: RuleSet,
    *,
    weight_only: bool = False,
    custom_weight_only: str = "",
    is_blocked: Callable[[Operation], bool] = lambda op: False,
) -> None:
    """With `weight_only`, and at a blocked op, weights stay behind their `tfl.dequantize`.

    So do those of a custom op, unless `custom_weight_only` has `Code=false`.
    """
    hybrid_codes = [code for code, setting in custom_op_settings(custom_weight_only).items() if setting == "false"]

    def use_hybrid_kernel(op: Operation, rewriter: Rewriter) -> bool:
        if is_blocked(op) or is_kept_float(op) or (weight_only and op.name not in _NEVER_WEIGHT_ONLY):
            return False
        hybrid = hybrid_of(op.name)
        if hybrid is None or op.results[0].type.element is not F32 or mixes_up_batches(op):
            return False
        weights = {at: _quantized_weights(op.operands[at]) for at in hybrid.positions_in(op)}
        if not all(each and _suits(each, hybrid.axis) for each in weights.values()):
            return False
        lacks_scales = needs_scale_for_each_channel(op) and not all(map(_has_axis, weights.values()))
        if lacks_scales and not take_hazard(op, "this op gets one scale, where TFLite reads one for each channel"):
            return False
        return _take(op, weights, rewriter)

    def use_custom_kernel(op: Operation, rewriter: Rewriter) -> bool:
        if op.get_str("custom_code") not in hybrid_codes or is_blocked(op) or is_kept_float(op):
            return False
        return _take(op, dict(enumerate(map(_quantized_weights, op.operands))), rewriter)

    for name in TABLE.names():
        if (hybrid := hybrid_of(name)) and hybrid.has_kernel:
            rules.add(name, use_hybrid_kernel)
    rules.add("tfl.custom", use_custom_kernel)


def _quantized_weights(operand: Value) -> Value | None:
    """The quantized constant that the operand is dequantized from."""
    if not (dequantize := operand.defined_by("tfl.dequantize")):
        return None
    source = dequantize.operands[0]
    quantize = source.defined_by("tfl.quantize")
    is_constant = source.defined_by("tfl.pseudo_qconst") or (quantize and constant_of(quantize.operands[0]))
    return source if is_constant else None


def _suits(weights: Value, axis: int | None) -> bool:
    """A hybrid kernel reads signed bytes, and no zero point."""
    type = weights.type.element
    if not isinstance(type, UniformType) or type.storage.is_unsigned or type.storage.width != 8:
        return False
    return not any(type.zero_points) and type.axis in (None, axis)


def _has_axis(weights: Value | None) -> bool:
    return weights is not None and isinstance(type := weights.type.element, UniformType) and type.axis is not None


def _take(op: Operation, weights: dict[int, Value | None], rewriter: Rewriter) -> bool:
    found = {position: value for position, value in weights.items() if value}
    for position, value in found.items():
        dequantize = op.operands[position].op
        assert dequantize is not None
        op.set_operand(position, value)
        rewriter.changed(dequantize)
    return bool(found)
