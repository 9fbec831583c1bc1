from __future__ import annotations

from collections.abc import Mapping

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.hlo.transforms.call_module import CALL_MODULE
from tfx_opt.dialects.hlo.transforms.quantization.casts import erase_unused
from tfx_opt.dialects.hlo.transforms.quantization.target import Lifted
from tfx_opt.dialects.quant import statistics
from tfx_opt.dialects.quant.lifting import COMPOSITE, is_quantizable_call
from tfx_opt.dialects.quant.marks import ANY_STATS
from tfx_opt.dialects.quant.parameters import Scheme
from tfx_opt.dialects.quant.propagation import Settings, propagate, quantizable_ops
from tfx_opt.dialects.quant.target import VOLATILE, Quantization, is_real
from tfx_opt.ir import Builder, Operation
from tfx_opt.pipeline import module_pass


@module_pass("tf-stablehlo-prepare-quantize")
def prepare_quantize(module: Module, *, enable_per_channel_quantized_weight: bool = True, bit_width: int = 8) -> None:
    """Choose a quantized type for each float value of StableHLO, and state it as a pair of `quantization` casts.

    An activation gets a type of `bit-width` bits from its `quantization.stats`, a constant one of 8 bits from its
    values, and a bias the product of two scales. Ops that only move elements have one scale on all sides. With
    `enable-per-channel-quantized-weight`, the weights of a lifted `dot_general` have a scale for each channel, and so
    have those whose call's method has `dimension_specs`.
    """
    if bit_width not in (4, 8, 16):
        raise module.plain_error(f"bit-width must be 4, 8 or 16, not {bit_width}")
    target, settings = Lifted(), Settings(per_channel=enable_per_channel_quantized_weight)
    lifted = {target.callee_of(call) for call in module.walk(CALL_MODULE) if is_quantizable_call(call)}
    for function in functions_in(module):
        if not (function in lifted or function.is_declaration or COMPOSITE in function.attributes):
            _prepare(function, target, Scheme(bit_width), settings)


def _prepare(function: Func, target: Lifted, scheme: Scheme, settings: Settings) -> None:
    _convert_constants(function)
    erase_unused(function)
    statistics.drop_useless_statistics(function)
    statistics.prefer_casts_to_statistics(function, target)
    ops = quantizable_ops(function, target)
    _drop_redundant_statistics(ops, target)
    notes = [op for op in function.walk() if op.name in ANY_STATS]
    statistics.statistics_to_casts({note: statistics.type_for_statistics(note, scheme) for note in notes}, target)
    propagate(ops, target, settings)
    _merge_casts(function, ops, target)
    _move_casts_of_biases(ops, target)
    for constant in reversed([op for op in function.body if op.name == "stablehlo.constant"]):
        if constant is not function.body.first:  # They keep their order, which `erase_unused` would reverse.
            function.body.insert(constant, function.body.first)
    erase_unused(function)


def _convert_constants(function: Func) -> None:
    for constant in function.walk("tf.Const"):
        is_for_hlo = all(user.name == CALL_MODULE or user.spec.dialect == "stablehlo" for user in constant.users)
        if is_for_hlo and is_real(constant.result) and constant.result.type.has_static_shape:
            value = constant.attributes["value"]
            constant.replace_with(Builder.before(constant)("stablehlo.constant", like=constant, value=value))


def _drop_redundant_statistics(ops: Mapping[Operation, Quantization], target: Lifted) -> None:
    """What is only moved keeps the type that it had."""
    typed = set()
    for op, how in ops.items():
        reals = list(filter(is_real, op.operands))
        if not how.same_scale or len(reals) != 1:
            continue
        if reals[0].op in typed or reals[0].defined_by(*ANY_STATS) or target.source_of(reals[0]):
            typed.add(op)
            if note := statistics.statistics_of(op.result):
                note.replace_with(op.result)


def _merge_casts(function: Func, ops: Mapping[Operation, Quantization], target: Lifted) -> None:
    """A float is rounded once, not to one type and then to another. An op that will write integers keeps one cast."""
    for cast in function.walk(target.quantize):
        first = cast.operands[0].defined_by(target.quantize)
        if first and VOLATILE in first.attributes and first.operands[0].op not in ops:
            cast.set_operand(0, first.operands[0])
            cast.move_after(first)


def _move_casts_of_biases(ops: Mapping[Operation, Quantization], target: Lifted) -> None:
    """They go after those of the factors from which they have their scale."""
    for op, how in ops.items():
        for bias in op.operands[how.bias.operand :][:1] if how.bias and op.block else ():
            stored = target.source_of(bias)
            if bias.op and stored and stored.defined_by(target.quantize) and bias.use_count == stored.use_count == 1:
                assert stored.op is not None
                stored.op.move_before(op)
                bias.op.move_before(op)
