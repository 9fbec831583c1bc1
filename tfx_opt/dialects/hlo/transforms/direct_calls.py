"""Calls the StableHLO of a `tf.XlaCallModule` as any other function."""

from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.transforms.call_module import convention_of
from tfx_opt.ir import Builder, DenseElementsAttr, IntegerType, Operation, SymbolRefAttr, TensorType, Type, Value
from tfx_opt.ir.types import shapes_are_compatible


def call_directly(call: Operation, entry: Func) -> Operation:
    """Replace the op with a `func.call` of its entry function, which must be in the module. Return that call."""
    build, convention, inputs = Builder.before(call), convention_of(call, entry), entry.type.inputs
    arguments = []
    if convention.platform is not None:
        if inputs[0].shape != () or not isinstance(inputs[0].element, IntegerType):
            raise call.error("is for several platforms, so its module must first take the index of one")
        index = DenseElementsAttr.of(TensorType((), inputs[0].element), [convention.platform])
        arguments.append(build("stablehlo.constant", type=inputs[0], value=index))
    arguments += [build("stablehlo.create_token", type=type) for type in entry.type.results[: convention.tokens]]
    arguments += [_cast(call, *pair) for pair in zip(call.operands, inputs[convention.hidden_arguments :])]
    direct = build.op("func.call", arguments, entry.type.results, {"callee": SymbolRefAttr(entry.symbol)})
    call.replace_with([_cast(call, *pair) for pair in zip(direct.results[convention.tokens :], call.result_types)])
    return direct


def _cast(call: Operation, value: Value, type: Type) -> Value:
    if value.type is type:
        return value
    if value.type.element is not type.element or not shapes_are_compatible(value.type.shape, type.shape):
        raise call.error(f"passes a '{value.type}' where a '{type}' is needed")
    return Builder.before(call)("tf.Cast", value, type=type, Truncate=False)
