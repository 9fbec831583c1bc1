from __future__ import annotations

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.quant.parameters import Scheme, type_for_range
from tfx_opt.dialects.quant.propagation import Settings, propagate, quantizable_ops
from tfx_opt.dialects.quant.target import build_after, is_real
from tfx_opt.dialects.tfl.transforms.quantization.target import LITE
from tfx_opt.ir import F32, Value
from tfx_opt.pipeline import function_pass


@function_pass("tfl-default-quant")
def default_quant(
    function: Func, *, default_min: float = -1.0, default_max: float = 1.0, is_signed: bool = False
) -> None:
    """Give the range from `default-min` to `default-max` to each value of a quantizable op that has no type yet.

    That shows how large and how fast a quantized model would be, but not what it would compute. Constants, biases and
    results whose scale a kernel dictates get their types as in `tfl-prepare-quantize`.
    """
    _, largest = F32.format.positive_range
    if not -largest <= default_min < default_max <= largest:
        raise function.plain_error(f"default-min and default-max must be a range, not {default_min} to {default_max}")
    scheme = Scheme(signed=is_signed)
    default = type_for_range(default_min, default_max, scheme)
    ops = quantizable_ops(function, LITE)
    touched: dict[Value, None] = {}
    dictated: set[Value] = set()
    for op, how in ops.items():
        touched |= dict.fromkeys([*op.operands, *op.results])
        has_source = any(is_real(operand) and not constant_of(operand) for operand in op.operands)
        if how.fixed_result or (how.same_scale and has_source):
            dictated.update(op.results)
        if how.bias:
            dictated.update(op.operands[how.bias.operand : how.bias.operand + 1])
    for value in touched:
        if (
            is_real(value)
            and value.is_used
            and not (value in dictated or constant_of(value) or LITE.stated_type(value))
        ):
            LITE.annotate(build_after(value), value, default)
    propagate(ops, LITE, Settings(scheme))
