from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.hlo.transforms.call_module import CALL_MODULE
from tfx_opt.dialects.hlo.transforms.quantization.casts import erase_unused
from tfx_opt.dialects.hlo.transforms.quantization.composites import with_quantized_types, with_quantized_weights
from tfx_opt.dialects.hlo.transforms.quantization.fusing import quantize_neighbours
from tfx_opt.dialects.hlo.transforms.quantization.methods import METHOD, STATIC_RANGE, WEIGHT_ONLY, method_of
from tfx_opt.dialects.hlo.transforms.quantization.target import Lifted
from tfx_opt.dialects.quant.fusion import cancel_casts, put_in_place
from tfx_opt.dialects.quant.lifting import is_quantizable_call
from tfx_opt.dialects.quant.marks import is_kept_float
from tfx_opt.dialects.quant.target import is_real, uniform_type_of
from tfx_opt.ir import Operation, SymbolRefAttr, Value
from tfx_opt.ir.symbols import set_visibility, symbol_uses
from tfx_opt.pipeline import module_pass


@module_pass("tf-stablehlo-quantize")
def quantize(module: Module, *, enable_per_channel_quantized_weight: bool = True) -> None:
    """Turn each lifted call with casts around it into a `func.call` of a `quantized_*` function.

    With the method `static_range_ptq`, a product and its bias are summed in 32 bits and then rescaled. An activation
    goes if the result's type clips as it does. Ops that only move elements are quantized if they are connected to such
    a call. With `weight_only_ptq`, a float product takes quantized weights.

    `enable-per-channel-quantized-weight` changes nothing: the sums have as many scales as the weights.
    """
    target = Lifted()
    replaced: dict[Func, None] = {}
    for function in functions_in(module):
        cancel_casts(function, target)
        static_calls = []
        for call in function.walk(CALL_MODULE):
            callee, kind = target.callee_of(call), method_of(call).kind
            if callee and _fits(call, callee) and (twin := _quantize_call(call, callee, target)):
                replaced[callee] = None
                static_calls += [twin] if kind == STATIC_RANGE else []
        quantize_neighbours(static_calls, target)
        erase_unused(function)
    used = {reference.name for _, reference in symbol_uses(module)}
    for callee in replaced:
        if callee.symbol not in used and not callee.is_public:
            callee.erase()


def _fits(call: Operation, callee: Func) -> bool:
    is_wanted = is_quantizable_call(call) and not is_kept_float(call) and len(call.results) == 1
    return is_wanted and (callee.type.inputs, callee.type.results) == (tuple(call.operand_types), (call.result.type,))


def _quantize_call(call: Operation, callee: Func, target: Lifted) -> Operation | None:
    found = _quantized_callee(call, callee, target)
    if found is None or callee.parent is None:
        return None
    function, operands = found
    function.set_attr("sym_name", "quantized_" + callee.symbol.removeprefix("composite_"))
    set_visibility(function, "private")
    name = target.symbols.of(callee.parent).insert(function, callee)
    attributes = {"callee": SymbolRefAttr(name), METHOD: call.attributes[METHOD]}
    twin = Operation.create("func.call", operands, function.type.results, attributes, location=call.location)
    put_in_place(twin, call, target)
    call.erase()
    return twin


def _quantized_callee(call: Operation, callee: Func, target: Lifted) -> tuple[Func, list[Value]] | None:
    """And what it is to be called on."""
    kind, function = method_of(call).kind, None
    operands = [target.source_of(each) or each for each in call.operands]
    if any(new.type.shape != old.type.shape for new, old in zip(operands, call.operands)):
        return None
    if kind == WEIGHT_ONLY and len(operands) > 1:
        operands = [call.operands[0], operands[1], *call.operands[2:]]
        function = with_quantized_weights(callee, operands[1].type)
    elif kind == STATIC_RANGE and not any(map(is_real, operands)):
        sink = target.sink_of(call.result)
        if sink and sink.type.shape == call.result.type.shape and (output := uniform_type_of(sink)):
            function = with_quantized_types(callee, [each.type for each in operands], output)
    return (function, operands) if function else None
