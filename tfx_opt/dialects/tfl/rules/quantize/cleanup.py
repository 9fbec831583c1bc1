"""Rules for what quantizing leaves behind: casts that nothing absorbed, and rearranged constants."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.quant.target import VOLATILE, uniform_type_of
from tfx_opt.dialects.tfl.transforms.quantization.target import DEQUANTIZE, QUANTIZE, QUANTIZED_CONSTANT
from tfx_opt.ir import Builder, DenseElementsAttr, Operation, Value
from tfx_opt.numerics.constants import to_array, to_constant
from tfx_opt.rewrite.rule_set import RuleSet

inner_cleanup = RuleSet()
"""Leaves the casts at a function's arguments and results, from which `tfl-modify-io-nodes` takes their types."""
all_round_trips = RuleSet()


@all_round_trips(DEQUANTIZE)
def skip_round_trip(back: Operation, build: Builder) -> Value | None:
    """An op in floating point need not read a value that was rounded for nothing."""
    cast = back.operands[0].defined_by(QUANTIZE)
    if cast is None or VOLATILE not in cast.attributes:
        return None
    source = cast.operands[0]
    if uniform_type_of(source):
        return build(DEQUANTIZE, source, like=back)
    return source if source.type is back.result.type else None


@inner_cleanup(DEQUANTIZE)
def skip_inner_round_trip(back: Operation, build: Builder) -> Value | None:
    cast = back.operands[0].defined_by(QUANTIZE)
    source = cast.operands[0] if cast else None
    is_argument = source and source.op is None and source.block and isinstance(source.block.parent, Func)
    is_result = back.result.use_count == 1 and back.users[0].name == "func.return"
    return None if is_argument or is_result else skip_round_trip(back, build)


@inner_cleanup("tfl.transpose", "tfl.reshape")
def rearrange_constant(op: Operation, build: Builder) -> Value | None:
    constant, type = op.operands[0].defined_by(QUANTIZED_CONSTANT), op.result.type
    stored = constant.get_attr("value", DenseElementsAttr) if constant else None
    if stored is None or not type.has_static_shape or stored.size != type.size or not uniform_type_of(op.result):
        return None
    values = to_array(stored)
    if op.name == "tfl.transpose":
        order = [axis % values.ndim for axis in constant_ints(op.operands[1]) or () if values.ndim]
        if sorted(order) != list(range(values.ndim)):
            return None
        values = values.transpose(order)
    value = to_constant(values.reshape(type.shape or ()), stored.type.element)
    return build(QUANTIZED_CONSTANT, like=op, qtype=type, value=value)
