"""Follows a constant to the ops whose weights it is."""

from __future__ import annotations

from collections.abc import Iterator

from tfx_opt.analysis.calls import call_arguments, invoked_functions
from tfx_opt.analysis.forwarding import origin_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.quant.marks import ANY_STATS
from tfx_opt.dialects.tf.transforms.quantization.spots import KINDS
from tfx_opt.ir import FloatType, Operation, SymbolTables, Value
from tfx_opt.support.walks import reachable

_WEIGHTS = {
    **{name: kind.weights for name, kind in KINDS.items()},
    **dict.fromkeys(("tf.BatchMatMul", "tf.BatchMatMulV3", "tf.XlaDotV2", "tf.XlaConvV2"), 1),
    **dict.fromkeys(("tf.Conv2DBackpropInput", "tf.Conv3DBackpropInputV2"), 1),
    **dict.fromkeys(("tf.Gather", "tf.XlaGather"), 0),
}
"""Which operand they are."""
_MOVERS = ("tf.Identity", "tf.Cast", "tf.Reshape", "tf.ExpandDims", "tf.Squeeze", "tf.Transpose", "tf.XlaSharding")


def layers_using(constant: Value, symbols: SymbolTables) -> list[Operation]:
    def successors(value: Value) -> list[Value]:
        return [each for user, index in value.uses for each in _passed_on(user, index, symbols)]

    values = reachable([constant], successors)
    return [user for value in values for user, index in value.uses if _WEIGHTS.get(user.name) == index]


def _passed_on(user: Operation, index: int, symbols: SymbolTables) -> Iterator[Value]:
    if user.name in (*_MOVERS, *ANY_STATS) and index == 0 and isinstance(user.result.type.element, FloatType):
        yield user.result
    elif user.name == "tf.While":
        body = symbols.resolve(user, user.attributes.get("body"))
        if isinstance(body, Func) and not body.is_declaration:
            argument = body.arguments[index]
            if all(_before_moves(end.operands[index]) is argument for end in body.returns):
                yield argument
    elif user.name == "tf.WhileRegion":
        body_block = user.regions[1].entry
        if origin_of(body_block.terminator.operands[index]) is body_block.arguments[index]:
            yield body_block.arguments[index]
    else:
        for callee in invoked_functions(user, symbols):
            passed = zip(call_arguments(user), callee.arguments)
            yield from (argument for value, argument in passed if value is user.operands[index])


def _before_moves(value: Value) -> Value:
    while note := (value := origin_of(value)).defined_by(*ANY_STATS):
        value = note.operands[0]
    return value


def channel_axes(layer: Operation, constant: Value) -> tuple[int, ...]:
    """The axes of the constant that the layer's outputs lie along, counted from the end; none if that is not known."""
    if layer.operands[_WEIGHTS[layer.name]] is not constant:
        return ()
    if layer.name == "tf.DepthwiseConv2dNative":
        return (-2, -1)
    if layer.name in ("tf.Conv2D", "tf.Conv3D"):
        return (-1,)
    if "MatMul" in layer.name:
        return (-2,) if layer.get_flag("transpose_b") or layer.get_flag("adj_y") else (-1,)
    return (-2,) if "Backprop" in layer.name else ()
