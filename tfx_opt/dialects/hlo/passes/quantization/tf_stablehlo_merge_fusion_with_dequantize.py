from __future__ import annotations

import math
from collections import Counter

import numpy as np

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.transforms.quantization.composites import clips_to
from tfx_opt.dialects.hlo.transforms.quantization.spots import RELU, RELU6
from tfx_opt.dialects.hlo.transforms.quantization.target import DEQUANTIZE, PROGRAM, QUANTIZE
from tfx_opt.dialects.quant.parameters import range_of
from tfx_opt.dialects.quant.target import is_real, uniform_type_of
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.ir import Builder, Operation, SymbolTable, Value
from tfx_opt.ir.hazards import is_safe, take_hazard
from tfx_opt.ir.symbols import in_same_scope, symbol_uses
from tfx_opt.numerics.constants import to_constant
from tfx_opt.pipeline import module_pass

_ACTIVATIONS = {"relu": RELU, "relu6": RELU6}


@module_pass("tf-stablehlo-merge-fusion-with-dequantize")
def merge_fusion_with_dequantize(module: Module) -> None:
    """Make a `quantized_*` function return floats, if its one caller only dequantizes the result.

    Its sums are then not rounded to 8 bits. The activation that its name has is applied to the floats; with `--safe`,
    they are clipped to the range of the type that they had.
    """
    table = SymbolTable(module)
    uses = Counter(reference.name for _, reference in symbol_uses(module))
    for call in [op for op in in_same_scope(module) if op.name == "func.call" and len(op.results) == 1]:
        callee, users = table.get(call.get_symbol("callee")), call.users
        if not isinstance(callee, Func) or not callee.symbol.startswith("quantized_") or callee.is_public:
            continue
        is_dequantized = users and all(user.name == DEQUANTIZE and is_real(user.result) for user in users)
        if is_dequantized and uses[callee.symbol] == 1 and _return_floats(callee):
            call.result.set_type(callee.type.results[0])
            for user in users:
                if user.result.type is call.result.type:
                    user.replace_with(call.result)
                else:
                    user.replace_with(Builder.before(user)("stablehlo.convert", call.result, like=user))


def _return_floats(function: Func) -> bool:
    if len(function.returns) != 1:
        return False
    (end,) = function.returns
    cast = end.operands[0].defined_by(QUANTIZE)
    type = uniform_type_of(end.operands[0])
    if cast is None or type is None or type.axis is not None or not uniform_type_of(cast.operands[0]):
        return False
    real = PROGRAM.build_dequantize(Builder.before(end), cast.operands[0])
    if bounds := _bounds(function, type):
        real = _clip(end, real, *bounds)
    end.set_operand(0, real)
    if not cast.is_used:
        cast.erase()
    function.update_type()
    return True


def _bounds(function: Func, type: UniformType) -> tuple[float, float] | None:
    named = next((_ACTIVATIONS[word] for word in function.symbol.split("_") if word in _ACTIVATIONS), None)
    change = "a function is given the activation in its name, which its result's type did not apply"
    if is_safe() or (named and not clips_to(type, named) and not take_hazard(function, change)):
        return range_of(type)
    return named


def _clip(end: Operation, x: Value, low: float, high: float) -> Value:
    assert end.block is not None
    top, build = Builder(end.block, end.block.first, end.location), Builder.before(end)

    def constant(number: float) -> Value:
        value = to_constant(np.array(number, np.float32))
        return top("stablehlo.constant", type=value.type, value=value)

    if math.isinf(high):
        return build("chlo.broadcast_maximum", x, constant(low))
    return build("stablehlo.clamp", constant(low), x, constant(high), type=x.type)
